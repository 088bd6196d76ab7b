//! Before a thread is opened: may the bound one be resumed?

use serde::Serialize;

use super::binding::Binding;
use super::engine::{Engine, Mode};
use super::error::Error;
use super::locate::{Position, locate};
use super::tools::{Tools, means_no_tools};
use crate::transcript::{History, Transcript};

#[derive(Clone, Debug, Default)]
pub struct Circumstances {
    pub is_restricted: bool,
    /// A heartbeat or a scheduled wake.
    pub is_background: bool,
    /// The user has just attached the bound thread to this conversation.
    pub is_attached: bool,
    pub tools: Option<Tools>,
    pub engine: Option<Engine>,
    /// The pinned settings whose value is no longer the binding's.
    pub changed_settings: Vec<String>,
    pub must_keep_thread: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Decision {
    Resume { thread_id: String },
    Start { code: Cause, reason: String },
    Transient { code: Cause, reason: String },
}

/// Why the bound thread is not resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Restricted,
    ToolsUnavailable,
    Background,
    NoBinding,
    ToolsChanged,
    EngineChanged,
    EpochChanged,
    SettingChanged,
    Rewound,
}

/// A cause for a new thread, and the same in words.
type Change = (Cause, String);

pub fn decide_thread(
    binding: Option<&Binding>,
    now: &Circumstances,
    history: Option<History>,
) -> Result<Decision, Error> {
    let transient = |code, reason: &str| Ok(Decision::Transient { code, reason: reason.into() });
    if now.is_restricted {
        return transient(Cause::Restricted, "the turn is restricted: nativeToolSurface is false");
    }
    let Some(binding) = binding else {
        let reason = "the conversation has no binding to a thread".into();
        return Ok(Decision::Start { code: Cause::NoBinding, reason });
    };
    let resume = Ok(Decision::Resume { thread_id: binding.thread_id.clone() });
    if now.is_attached {
        return resume;
    }
    // This comes before any cause to start, so that a maintenance turn never takes the binding.
    if has_lost_its_tools(binding, now.tools.as_ref()) {
        let reason = "dynamic tools are unavailable this turn, and the bound thread has some";
        return transient(Cause::ToolsUnavailable, reason);
    }
    let change = tools_change(binding, now.tools.as_ref())
        .or_else(|| engine_change(binding, now.engine.as_ref()))
        .or_else(|| epoch_change(binding, now.engine.as_ref()?))
        .or_else(|| setting_change(&now.changed_settings))
        .or_else(|| rewind(binding, history?));
    match change {
        None => resume,
        Some((_, reason)) if now.is_background => transient(
            Cause::Background,
            &format!("a background turn does not replace the bound thread: {reason}"),
        ),
        Some((_, reason)) if now.must_keep_thread => Err(Error::NotReplaceable(reason)),
        Some((code, reason)) => Ok(Decision::Start { code, reason }),
    }
}

fn has_lost_its_tools(binding: &Binding, tools: Option<&Tools>) -> bool {
    let had_tools = binding.tools_fingerprint.as_deref().is_some_and(|bound| !means_no_tools(bound));
    had_tools && tools.is_some_and(|tools| tools.count == 0)
}

fn tools_change(binding: &Binding, tools: Option<&Tools>) -> Option<Change> {
    let (tools, bound) = (tools?, binding.tools_fingerprint.as_ref()?);
    let reason = "the tool catalogue changed: dynamicToolsFingerprint differs";
    (tools.count > 0 && tools.fingerprint != *bound).then(|| (Cause::ToolsChanged, reason.into()))
}

fn engine_change(binding: &Binding, engine: Option<&Engine>) -> Option<Change> {
    let reason = match (&binding.engine, engine) {
        (None, None) => return None,
        (None, Some(engine)) => format!("the context engine {:?} was added", engine.id),
        (Some(bound), None) => format!("the context engine {:?} was removed", bound.id),
        (Some(bound), Some(engine)) if bound.id != engine.id => {
            format!("the context engine changed from {:?} to {:?}", bound.id, engine.id)
        }
        (Some(bound), Some(engine)) => {
            if engine.policy_fingerprint.is_none() || engine.policy_fingerprint == bound.policy_fingerprint {
                return None;
            }
            format!("the policyFingerprint of the context engine {:?} changed", engine.id)
        }
    };
    Some((Cause::EngineChanged, reason))
}

fn epoch_change(binding: &Binding, engine: &Engine) -> Option<Change> {
    let holding = binding.coverage().map(|coverage| coverage.holds());
    // A compaction takes the epoch out of the binding, and the restoration brings it back to the same thread.
    let to_restore = holding.filter(|holding| holding.is_compacted()).and_then(|holding| holding.epoch);
    let is_stamped = binding.engine.as_ref().is_some_and(|bound| bound.epoch.is_some());
    let reason = match (&engine.mode, binding.held_epoch()) {
        (Mode::Unknown, _) => return None,
        (Mode::PerTurn, _) if !is_stamped && to_restore.is_none() => return None,
        (Mode::PerTurn, _) => "left thread_bootstrap mode, so its epoch is void".into(),
        (Mode::Bootstrap(_), _) if to_restore == engine.epoch_mark() => return None,
        (Mode::Bootstrap(wanted), Some(held)) if held == wanted => return None,
        (Mode::Bootstrap(wanted), Some(held)) if held.epoch == wanted.epoch => {
            "changed its projection fingerprint".into()
        }
        (Mode::Bootstrap(wanted), Some(held)) => {
            format!("changed its epoch from {:?} to {:?}", held.epoch, wanted.epoch)
        }
        (Mode::Bootstrap(wanted), None) => {
            format!("is at epoch {:?}, for which the thread has no receipt", wanted.epoch)
        }
    };
    Some((Cause::EpochChanged, format!("the context engine {reason}")))
}

/// The reason has only their names, because a setting's value may be a secret.
fn setting_change(names: &[String]) -> Option<Change> {
    let reason = || format!("a pinned setting changed: {}", names.join(", "));
    (!names.is_empty()).then(|| (Cause::SettingChanged, reason()))
}

/// A history that cannot be read is no cause to give up the one thread that has it.
fn rewind(binding: &Binding, history: History) -> Option<Change> {
    let history = history.ok().filter(|history| !history.is_absent())?;
    let location = locate(binding.coverage()?, &mut Transcript::new(history)).ok()?;
    let reason = "the transcript was rewound or reset, and the thread remembers what was taken back";
    matches!(location.position, Position::Rewound(_)).then(|| (Cause::Rewound, reason.into()))
}
