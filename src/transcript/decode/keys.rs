//! A message's key, and the Codex turn that it was mirrored from.

use crate::transcript::form::Form;
use crate::transcript::mark::Mark;
use crate::transcript::message::{Message, Mirror, Role};
use crate::transcript::value::{Field, Value};

const MIRROR_KEY_PREFIX: &str = "codex-app-server:";
const LATE_MEDIA_SUFFIX: &str = ":late-media";

/// A mirrored message's key is `codex-app-server:<thread>:<identity>`, and its identity is `<turn>:<item>`.
pub fn read<'a, V: Value<'a>>(message: &mut Message, value: V, host: Option<V>) {
    let key = value.text_of(Field::Key);
    let key = key.as_deref();
    message.key = key.map(Mark::of);
    if let Some(request) = key.and_then(|key| key.strip_suffix(LATE_MEDIA_SUFFIX)) {
        message.form = Form::LateMedia;
        message.belongs_to = Some(Mark::of(request));
    }

    let keyed = key.and_then(|key| key.strip_prefix(MIRROR_KEY_PREFIX)?.split_once(':'));
    let stored_identity = host.and_then(|host| host.text_of(Field::MirrorIdentity));
    let Some(identity) = stored_identity.as_deref().or(keyed.map(|(_, identity)| identity)) else { return };
    let (turn, item) = identity.split_once(':').unwrap_or((identity, ""));
    message.mirror = Some(Mirror {
        thread: keyed.map(|(thread, _)| thread).filter(|thread| !is_redacted(thread)).map(Mark::of),
        turn: (!is_redacted(turn)).then(|| Mark::of(turn)),
        identity: Mark::of(identity),
    });
    match (message.role, item) {
        (Role::Assistant, "reasoning") => message.form = Form::Reasoning,
        (Role::Assistant, "plan") => message.form = Form::Plan,
        _ => {}
    }
}

/// OpenClaw redacts an id that looks like a secret. A message is then known by its other id, or by its words.
fn is_redacted(id: &str) -> bool {
    id.contains(['…', '*'])
}
