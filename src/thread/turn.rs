//! An acknowledged turn, and how to know its messages in the transcript.

use serde::{Deserialize, Serialize};

use crate::transcript::{Mark, Role, Row, Transcript, Unavailable};

/// What a turn leaves in the transcript. If that is gone, the turn was taken back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Trace {
    /// It failed, so perhaps nothing.
    #[default]
    Unknown,
    /// It may have replied through a tool, so perhaps only its request.
    Message,
    Answer,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Turn {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Mark>,
    /// Attempts that overflowed on other threads. The stored request carries the id of the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Mark>,
    /// The stored request's key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Mark>,
    /// The request's content, for a stored copy that has neither key nor turn.
    pub request: Mark,
    pub trace: Trace,
}

impl Turn {
    /// Whether the row is certainly the stored request, by its key or by an earlier attempt.
    pub fn requested(&self, row: &Row) -> bool {
        row.role == Role::User
            && (self.key.is_some_and(|key| row.is_marked(key))
                || row.turn().is_some_and(|t| self.attempts.contains(&t)))
    }

    /// Whether the row is certainly of this turn.
    pub fn owns(&self, row: &Row, thread: Mark) -> bool {
        self.id.is_some() && row.turn_on(thread) == self.id || self.requested(row)
    }

    /// Whether the row reads like the request, and nothing says that it is another message.
    pub fn resembles(&self, row: &Row) -> bool {
        row.content == self.request && self.key.is_none() && (row.mirror.is_none() || self.id.is_none())
    }

    /// The newest row that shows that the turn is still in the transcript.
    pub fn find(&self, transcript: &mut Transcript, thread: Mark) -> Result<Option<usize>, Unavailable> {
        // In a transcript that is not mirrored, an answer is known only by following its request.
        let mut has_plain_reply = false;
        let mut index = 0;
        while let Some(row) = transcript.row(index)? {
            let is_ours = self.owns(&row, thread)
                || self.resembles(&row)
                || self.id.is_none() && row.thread() == Some(thread);
            let is_answered = row.role != Role::User || row.mirror.is_none() && has_plain_reply;
            if is_ours && (self.trace != Trace::Answer || is_answered) {
                return Ok(Some(index));
            }
            has_plain_reply |= row.role == Role::Assistant && row.mirror.is_none();
            index += 1;
        }
        Ok(None)
    }
}
