//! Coverage as it is stored, and the few ways in which it changes.

use serde::{Deserialize, Serialize};

use super::holding::Holding;
use super::receipt::{Promise, Receipt};
use super::turn::{Trace, Turn};
use super::version_1;
use crate::transcript::Mark;

const VERSION: u32 = 2;
/// Older turns are still known by their answers.
const MOST_TURNS: usize = 16;

/// When Codex compacted a thread, relative to taking a turn's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Compaction {
    BeforeInput,
    AfterInput,
}

/// It is either read from storage, or made from a [`Receipt`] or a compaction.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Coverage(Record<Holding>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Record<H> {
    version: u32,
    thread: Mark,
    holds: H,
    turns: Vec<Turn>,
    /// The digest of the promise behind the last turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plan: Option<Mark>,
}

impl Coverage {
    /// `None` if it is corrupt, or of a version that we do not know.
    pub fn parse(json: &str) -> Option<Self> {
        let current = serde_json::from_str::<Record<Holding>>(json).ok();
        let record = current.filter(|record| record.version == VERSION).or_else(|| migrate(json))?;
        (record.turns.len() <= MOST_TURNS).then_some(Self(record))
    }

    /// The coverage of a thread that we know nothing of.
    pub fn unknown(thread: Mark) -> Self {
        Self(Record { version: VERSION, thread, holds: Holding::default(), turns: Vec::new(), plan: None })
    }

    /// Adds an acknowledged turn to what the thread held, and applies a compaction that came during that turn.
    pub fn acknowledge(before: Option<&Self>, receipt: Receipt, compaction: Option<Compaction>) -> Self {
        let (promise, mut turn) = receipt.open();
        let mut coverage = before.cloned().unwrap_or_else(|| Self::unknown(promise.thread));
        let plan = promise.digest();
        if coverage.0.plan == Some(plan) && coverage.may_end_with(&turn) {
            // The same turn is settled again, with more known of it.
            turn.compacted = coverage.0.turns.pop().is_some_and(|known| known.compacted);
        } else if before.is_none_or(|before| promise.base == Some(before.digest())) {
            if let Some(delivery) = &promise.delivery {
                coverage.0.holds = delivery.holding.clone();
                coverage.0.turns.clear();
            }
            coverage.0.plan = Some(plan);
        } else {
            return coverage.with_overtaken(turn, compaction);
        }
        if compaction == Some(Compaction::BeforeInput) && !turn.compacted {
            // Codex took the input afterwards, so what it carried stays held.
            coverage = coverage.compacted();
            coverage.0.holds.sent = promise.delivery.map(|delivery| delivery.carried).unwrap_or_default();
        }
        coverage.push(turn);
        if compaction == Some(Compaction::AfterInput) { coverage.compacted() } else { coverage }
    }

    /// Whether a promise was made on this coverage, or is the last one that it records.
    pub fn accepts(&self, promise: &Promise) -> bool {
        promise.base == Some(self.digest()) || self.0.plan == Some(promise.digest())
    }

    /// Two attempts at once can have equal plans, and then only their turn ids tell them apart.
    fn may_end_with(&self, turn: &Turn) -> bool {
        let last_id = self.turns().last().and_then(|last| last.id);
        last_id.zip(turn.id).is_none_or(|(last, id)| last == id)
    }

    /// Another attempt has settled since this turn was planned. Its anchor stands, since either one is true.
    fn with_overtaken(mut self, turn: Turn, compaction: Option<Compaction>) -> Self {
        // The turn's messages may be before that anchor, where their absence cannot be judged.
        let turn = Turn { trace: Trace::Unknown, compacted: self.holds().is_compacted(), ..turn };
        let is_known = turn.id.is_some() && self.turns().iter().any(|known| known.id == turn.id);
        if !is_known {
            self.push(turn);
            self.0.plan = None;
        }
        if compaction.is_some() { self.compacted() } else { self }
    }

    /// Codex has compacted the thread, so it holds nothing word for word.
    #[must_use]
    pub fn compacted(mut self) -> Self {
        self.0.holds = self.0.holds.compacted();
        self.0.turns.iter_mut().for_each(|turn| turn.compacted = true);
        self
    }

    /// Replaces the record of a promise's turn with one that says what the host has stored of it.
    #[must_use]
    pub fn confirmed(mut self, promise: &Promise, confirm: impl FnOnce(&Turn) -> Turn) -> Self {
        if let Some(turn) = self.0.turns.last_mut().filter(|_| self.0.plan == Some(promise.digest())) {
            *turn = confirm(turn);
        }
        self
    }

    fn push(&mut self, turn: Turn) {
        let turns = &mut self.0.turns;
        turns.push(turn);
        turns.drain(..turns.len().saturating_sub(MOST_TURNS));
    }

    pub fn thread(&self) -> Mark {
        self.0.thread
    }

    pub fn holds(&self) -> &Holding {
        &self.0.holds
    }

    /// The turns since the anchor, oldest first.
    pub fn turns(&self) -> &[Turn] {
        &self.0.turns
    }

    /// Whether turns since the anchor may have been dropped from the list.
    pub fn may_have_forgotten_turns(&self) -> bool {
        self.turns().len() == MOST_TURNS
    }

    /// Whether the transcript must have messages.
    pub fn implies_messages(&self) -> bool {
        let has_left_a_trace = |turn: &Turn| match &turn.trace {
            Trace::Unknown => false,
            Trace::Message | Trace::Answer => true,
            Trace::Stored(pins) => !pins.is_empty(),
        };
        let anchor = self.holds().anchor.as_ref();
        anchor.is_some_and(|anchor| !anchor.is_before_first_message())
            || self.turns().iter().any(has_left_a_trace)
    }

    pub fn digest(&self) -> Mark {
        Mark::of(&serde_json::to_string(self).expect("plain data"))
    }
}

fn migrate(json: &str) -> Option<Record<Holding>> {
    let Record::<version_1::Holds> { version, thread, holds, turns, .. } = serde_json::from_str(json).ok()?;
    (version == 1).then(|| Record { version: VERSION, thread, holds: holds.into(), turns, plan: None })
}
