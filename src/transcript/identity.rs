//! What names a message. It comes from the message as stored, so cleaning the text never changes it.

use super::envelope;
use super::mark::Mark;
use super::message::{Message, Mirror, Part, Role};

/// Version 1 of coverage did not hash tool output over this many bytes.
const HASHED_OUTPUT_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The `idempotencyKey`.
    pub key: Option<Mark>,
    pub mirror: Option<Mirror>,
    /// Its timestamp together with its content, if it has a timestamp.
    pub stamp: Option<Mark>,
    /// Its role, its words and the ids of its tool calls. Output that has an id is left out, since hosts shorten it.
    pub content: Mark,
    /// Its content without any envelope, and with short output. Version 1 of coverage names keyless messages by it.
    pub bare_content: Mark,
    /// Version 1 of coverage did not count the `/continuity` command and its reply as messages.
    pub is_unknown_to_version_1: bool,
}

impl Identity {
    pub fn of(stored: &Message) -> Self {
        let content = content(stored);
        Self {
            key: stored.key,
            mirror: stored.mirror,
            stamp: stored.time.map(|time| content.and_number(time)),
            content,
            bare_content: bare_content(stored).unwrap_or(content),
            is_unknown_to_version_1: is_continuity_command(stored),
        }
    }

    /// The content of a message that has these words and nothing else.
    pub fn content_of(role: Role, words: &str) -> Mark {
        Mark::of(role.as_str()).and(words.trim())
    }

    /// Its key, or else its identity within the Codex turn that it was mirrored from.
    pub fn id(&self) -> Option<Mark> {
        self.key.or(self.mirror.map(|mirror| mirror.identity))
    }

    /// A name that no other message has: its id, or else its timestamp and content.
    pub fn sure_name(&self) -> Option<Mark> {
        self.id().or(self.stamp)
    }

    /// The best name that it has. Without a sure one, that is its content.
    pub fn name(&self) -> Mark {
        self.sure_name().unwrap_or(self.content)
    }

    /// Every name that it may have been recorded under, since hosts add keys to stored messages later.
    pub fn names(&self) -> impl Iterator<Item = Mark> {
        let mirrored = self.mirror.map(|mirror| mirror.identity);
        [self.key, mirrored, self.stamp, Some(self.content)].into_iter().flatten()
    }

    pub fn has_id(&self, id: Mark) -> bool {
        self.key == Some(id) || self.mirror.is_some_and(|mirror| mirror.identity == id)
    }

    /// Whether it has this content, with or without an envelope around its words.
    pub fn has_content(&self, content: Mark) -> bool {
        self.content == content || self.bare_content == content
    }

    pub fn is_named(&self, name: Mark) -> bool {
        self.has_id(name) || self.stamp == Some(name) || self.has_content(name)
    }

    /// The Codex thread that it was mirrored from, if it says.
    pub fn thread(&self) -> Option<Mark> {
        self.mirror.and_then(|mirror| mirror.thread)
    }

    /// The Codex turn that it was mirrored from.
    pub fn turn(&self) -> Option<Mark> {
        self.mirror.and_then(|mirror| mirror.turn)
    }

    /// Its turn, unless that is known to be another thread's.
    pub fn turn_on(&self, thread: Mark) -> Option<Mark> {
        self.turn().filter(|_| self.thread().is_none_or(|own| own == thread))
    }
}

fn content(message: &Message) -> Mark {
    let has_call_id = !message.results.is_empty();
    hash(message, |mark, part| match part {
        Part::Output(_) if has_call_id => mark,
        Part::Text(text) | Part::Output(text) => mark.and(text.trim()),
        Part::Call { name, .. } => mark.and(name),
        Part::Attachment(_) => mark,
    })
}

/// `None` where it is the same as the content, as it is for most messages.
fn bare_content(message: &Message) -> Option<Mark> {
    let is_user = message.role == Role::User;
    let differs = |part: &Part| match part {
        Part::Output(_) => true,
        Part::Text(text) => is_user && envelope::strip(text).len() < text.len(),
        _ => false,
    };
    if !message.parts.iter().any(differs) {
        return None;
    }
    Some(hash(message, |mark, part| match part {
        Part::Text(text) if is_user => mark.and(envelope::strip(text).trim()),
        Part::Text(text) => mark.and(text.trim()),
        Part::Output(text) if text.len() <= HASHED_OUTPUT_BYTES => mark.and(text.trim()),
        Part::Output(text) if message.results.is_empty() => mark.and_mark(Mark::of(text)),
        Part::Call { name, .. } => mark.and(name),
        Part::Output(_) | Part::Attachment(_) => mark,
    }))
}

fn is_continuity_command(message: &Message) -> bool {
    match message.parts.as_slice() {
        [Part::Text(text)] if message.role == Role::User => {
            let rest = text.trim_start().strip_prefix("/continuity");
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
        }
        [Part::Text(text)] => message.delivered && text.starts_with("Continuity report"),
        _ => false,
    }
}

fn hash(message: &Message, add_part: impl Fn(Mark, &Part) -> Mark) -> Mark {
    let parts = message.parts.iter().fold(Mark::of(message.role.as_str()), add_part);
    message.calls.iter().chain(&message.results).fold(parts, |mark, &id| mark.and_mark(id))
}
