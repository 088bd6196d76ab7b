//! An acknowledged turn, and what tells its messages apart in the transcript.

use serde::{Deserialize, Serialize};

use super::pin::Pin;
use crate::transcript::{Mark, Role, Row};

/// What a turn leaves in the transcript. If that is gone, the turn was taken back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Trace {
    /// It failed, so perhaps nothing.
    #[default]
    Unknown,
    /// It may have replied through a tool, so perhaps only its request.
    Message,
    /// The host says that it was answered.
    Answer,
    /// Its first and its last message, as they were seen in the history afterwards. There may be none.
    Stored(Vec<Pin>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    /// Codex's turn id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Mark>,
    /// Attempts that overflowed on other threads. The stored request carries the id of the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Mark>,
    /// The stored request's key, or its timestamp and content.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<Mark>,
    /// The request's content. `None` once it is known that the host did not store it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<Mark>,
    /// The contents of the messages that were steered into the turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steered: Vec<Mark>,
    /// The contents of its replies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<Mark>,
    pub trace: Trace,
    /// Codex has compacted the thread since it took this turn's input.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub compacted: bool,
}

impl Turn {
    /// Whether the row has the name of this turn's request.
    pub fn names_request(&self, row: &Row) -> bool {
        row.role == Role::User && self.key.is_some_and(|key| row.identity.is_named(key))
    }

    /// Whether the row is the request as an attempt that overflowed has stored it.
    pub fn is_earlier_attempt(&self, row: &Row) -> bool {
        row.role == Role::User && row.identity.turn().is_some_and(|turn| self.attempts.contains(&turn))
    }

    /// Whether the row was mirrored from this turn on this thread.
    pub fn has_mirrored(&self, row: &Row, thread: Mark) -> bool {
        self.id.is_some() && row.identity.turn_on(thread) == self.id
    }

    /// Whether the row may be of this turn though no id says so. That needs one of the two to lack a turn id.
    pub fn may_own_by_words(&self, row: &Row) -> bool {
        row.identity.turn().is_none() || self.id.is_none()
    }

    /// Whether the row has the request's words, and was not mirrored from another turn.
    pub fn repeats_request(&self, row: &Row) -> bool {
        self.may_own_by_words(row) && self.has_request_words(row)
    }

    pub fn has_request_words(&self, row: &Row) -> bool {
        self.request.is_some_and(|request| row.has_words(request))
    }

    /// Whether the row may be the stored request, which has no name to be known by.
    pub fn resembles_request(&self, row: &Row) -> bool {
        self.key.is_none() && self.repeats_request(row)
    }
}
