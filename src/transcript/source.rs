use std::io;

use serde::Serialize;

use super::age::Age;
use super::message::Message;

/// Which of a turn's two lists of messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    /// A context engine's assembly.
    Engine,
    History,
}

/// The most messages that one conversation may have.
pub const MAX_MESSAGES: usize = 2_000_000;

/// Why a history cannot be read. No variant quotes it.
#[derive(Debug, thiserror::Error)]
pub enum Unavailable {
    #[error("the host could not read the history: {0}")]
    Host(String),
    #[error("the session file cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("the session file is {0}; pass the path of an OpenClaw session (JSON Lines in UTF-8)")]
    NotASession(&'static str),
    #[error(
        "the session file has format version {0}, and versions 1 to 4 are supported; upgrade codex-continuity"
    )]
    NewerVersion(u64),
    #[error(
        "the session file is missing or empty, although the binding says that the conversation has begun"
    )]
    Vanished,
    #[error("the history is over the limit of {0}; compact or reset the conversation")]
    TooLarge(&'static str),
    #[error("reading was stopped")]
    Stopped,
}

impl Unavailable {
    pub const TOO_MANY_MESSAGES: Self = Self::TooLarge("2,000,000 messages");
}

/// Messages by age: 0 is the newest. A plan reads no further back than it must.
pub trait Source {
    /// The message of this age, or `None` past the oldest. Ages are asked for in order, from 0.
    fn next(&mut self, age: usize) -> Result<Option<Message>, Unavailable>;

    /// A message that `next` has given, or any message if the source knows its length.
    fn read(&mut self, age: usize) -> Result<Message, Unavailable>;

    /// Exactly how many messages it has, or 0 if that is not known without reading.
    fn length_hint(&self) -> usize {
        0
    }

    /// The first visible message that a file has stored, even if a compaction or a branch has left it behind.
    fn first_stored(&self) -> Result<Option<Message>, Unavailable> {
        Ok(None)
    }

    /// Whether older messages exist that it does not have.
    fn is_partial(&self) -> bool {
        false
    }

    /// Whether nothing is stored at all, as opposed to a conversation without messages.
    fn is_absent(&self) -> bool {
        false
    }

    /// For each torn line or broken link met so far, the age of the next older message.
    fn damage(&self) -> &[Age] {
        &[]
    }

    /// Whether a message that `next` has given was carried over a reset.
    fn predates_reset(&self, _age: usize) -> bool {
        false
    }
}

/// A history in memory, oldest message first.
pub struct Messages<'a> {
    pub messages: &'a [Message],
    pub partial: bool,
}

impl Source for Messages<'_> {
    fn next(&mut self, age: usize) -> Result<Option<Message>, Unavailable> {
        Ok(self.messages.iter().nth_back(age).cloned())
    }

    fn read(&mut self, age: usize) -> Result<Message, Unavailable> {
        Ok(self.next(age)?.unwrap_or_default())
    }

    fn length_hint(&self) -> usize {
        self.messages.len()
    }

    fn is_partial(&self) -> bool {
        self.partial
    }
}
