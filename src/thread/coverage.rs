//! What a thread holds: everything up to an anchor, and a few turns after it.

use serde::{Deserialize, Serialize};

use super::anchor::Anchor;
use super::receipt::Receipt;
use super::turn::{Trace, Turn};
use crate::transcript::Mark;

const VERSION: u32 = 1;
/// Older turns are still known by their answers.
const MOST_TURNS: usize = 16;

/// The part of coverage that a plan works out, and a receipt makes true.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Holding {
    pub anchor: Anchor,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// The engine's bootstrap that the thread received.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub epoch: Option<Mark>,
    /// The engine's own messages that the thread has had.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub engine_rows: Vec<Mark>,
}

/// Messages that lay before a partial read. They are owed, although they are older than the anchor.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Gap {
    pub after: Anchor,
    /// The oldest message that was read.
    pub before: Mark,
}

/// It is either read from storage, or made from a [`Receipt`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Coverage(Record);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Record {
    version: u32,
    thread: Mark,
    holds: Holding,
    turns: Vec<Turn>,
}

impl Coverage {
    /// `None` if it is corrupt, or of a version that we do not know.
    pub fn parse(json: &str) -> Option<Self> {
        let record: Record = serde_json::from_str(json).ok()?;
        (record.version == VERSION && (1..=MOST_TURNS).contains(&record.turns.len())).then_some(Self(record))
    }

    /// Adds an acknowledged turn to what the thread held.
    pub fn acknowledge(held: Option<&Self>, receipt: Receipt) -> Self {
        // If another attempt has settled meanwhile, its anchor stands: either one is true.
        let is_overtaken = receipt.is_overtaken_by(held);
        let Receipt { thread, holding, turn, .. } = receipt;
        let (holds, mut turns) = match (holding, held) {
            (Some(holding), _) if !is_overtaken => (holding, Vec::new()),
            (_, Some(Self(held))) => (held.holds.clone(), held.turns.clone()),
            (_, None) => Default::default(),
        };
        if !turns.contains(&turn) {
            turns.push(turn);
        }
        turns.drain(..turns.len().saturating_sub(MOST_TURNS));
        Self(Record { version: VERSION, thread, holds, turns })
    }

    pub(super) fn thread(&self) -> Mark {
        self.0.thread
    }

    pub(super) fn holds(&self) -> &Holding {
        &self.0.holds
    }

    /// Oldest first. The first was planned at or after the anchor.
    pub(super) fn turns(&self) -> &[Turn] {
        &self.0.turns
    }

    /// Whether the transcript must have messages.
    pub(super) fn implies_messages(&self) -> bool {
        !self.holds().anchor.is_start() || self.turns().iter().any(|turn| turn.trace != Trace::Unknown)
    }

    pub(super) fn digest(&self) -> Mark {
        Mark::of(&serde_json::to_string(self).expect("plain data"))
    }
}
