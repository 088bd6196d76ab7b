//! What a thread has of the conversation up to its anchor.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::anchor::Anchor;
use super::names::{Name, Names};
use super::stretch::{Edge, Stretch, StretchFate};
use crate::transcript::Mark;

// Together these keep coverage under 64 KB. What is forgotten may be sent again, and is never lost.
const MOST_STRETCHES: usize = 16;
const MOST_NAMES: usize = 5_000;
const MOST_PROJECTED_NAMES: usize = 4_000;
const MOST_ENGINE_NAMES: usize = 1_024;
const MOST_EXCERPTS: usize = 64;

/// The default is the holding of a thread that we know nothing of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Holding {
    /// The newest message when the thread was last told what it lacks. `None` until the thread is adopted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
    /// Newest first. The messages between the anchor and the first stretch are held.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stretches: Vec<Stretch>,
    #[serde(skip_serializing_if = "is_default")]
    pub sent: Sent,
    /// The engine's own messages that did not fit.
    #[serde(skip_serializing_if = "Names::is_empty")]
    pub engine_left_out: Names,
    /// How many messages are left out, so that a turn can say so without reading them.
    #[serde(skip_serializing_if = "is_default")]
    pub left_out: usize,
    /// Torn lines right after the anchor that the thread has been told of.
    #[serde(skip_serializing_if = "is_default")]
    pub torn_lines: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<Due>,
    /// Codex has compacted the thread at some time, so its old answers no longer show what it holds.
    #[serde(skip_serializing_if = "is_default")]
    pub was_compacted: bool,
    /// The engine's bootstrap that the thread received. It does not hold it while a restoration is due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epoch: Option<Mark>,
}

/// Single messages that the thread holds, although their stretch does not say so.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Sent {
    #[serde(skip_serializing_if = "Names::is_empty")]
    pub projected: Names,
    #[serde(skip_serializing_if = "Names::is_empty")]
    pub recalled: Names,
    /// The engine's own messages, which are in no stretch.
    #[serde(skip_serializing_if = "Names::is_empty")]
    pub engine: Names,
    /// Messages that were clipped, with the bytes of each that the thread has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<(Name, Vec<Range<usize>>)>,
}

/// What the thread's next turn must make up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Due {
    /// Codex has compacted the thread.
    Restoration,
    /// A background turn opened the thread with so many tokens, and no person has spoken on it yet.
    TopUp { spent: usize },
}

impl Holding {
    /// Whether recall has anything to look for.
    pub fn has_left_out(&self) -> bool {
        self.has_stretch(StretchFate::LeftOut) || !self.engine_left_out.is_empty()
    }

    pub fn has_stretch(&self, fate: StretchFate) -> bool {
        self.stretches.iter().any(|stretch| stretch.fate == fate)
    }

    /// Whether the thread is yet to be sent the summaries and instructions, after a compaction or to adopt it.
    pub fn awaits_instructions(&self) -> bool {
        self.is_compacted() || self.anchor.is_none()
    }

    pub fn is_compacted(&self) -> bool {
        self.due == Some(Due::Restoration)
    }

    /// After a compaction the thread holds nothing word for word. The anchor stays, so that a rewind is still seen.
    #[must_use]
    pub(super) fn compacted(self) -> Self {
        let covered = self.anchor.clone().filter(|anchor| !anchor.is_before_first_message());
        let everything = covered.map(|anchor| Stretch { fate: StretchFate::LeftOut, edge: Edge::At(anchor) });
        Self {
            anchor: self.anchor,
            stretches: Vec::from_iter(everything),
            due: Some(Due::Restoration),
            was_compacted: true,
            epoch: self.epoch,
            ..Self::default()
        }
    }

    /// Forgets the oldest details, always in favour of sending a message again.
    #[must_use]
    pub fn bounded(mut self) -> Self {
        if self.stretches.len() > MOST_STRETCHES {
            let forgotten = self.stretches.split_off(MOST_STRETCHES);
            let oldest = &mut self.stretches[MOST_STRETCHES - 1];
            oldest.fate = forgotten.iter().map(|stretch| stretch.fate).fold(oldest.fate, Ord::max);
        }
        self.sent.bound();
        self.engine_left_out.keep_last(MOST_ENGINE_NAMES);
        self
    }
}

impl Sent {
    pub fn bound(&mut self) {
        self.projected.keep_last(MOST_PROJECTED_NAMES);
        self.recalled.keep_last(MOST_NAMES - self.projected.0.len());
        self.engine.keep_last(MOST_ENGINE_NAMES);
        self.excerpts.drain(..self.excerpts.len().saturating_sub(MOST_EXCERPTS));
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_that_are_forgotten_are_not_taken_for_held() {
        let stretch = |fate| Stretch { fate, edge: Edge::At(Anchor::default()) };
        let mut stretches = vec![stretch(StretchFate::Held); MOST_STRETCHES];
        stretches.extend([StretchFate::LeftOut, StretchFate::Held].map(stretch));
        let bounded = Holding { stretches, ..Holding::default() }.bounded();
        assert_eq!(bounded.stretches.len(), MOST_STRETCHES);
        assert_eq!(bounded.stretches[MOST_STRETCHES - 1].fate, StretchFate::LeftOut);
    }

    #[test]
    fn a_full_list_forgets_the_oldest_recalled_messages() {
        let names = |numbers: Range<usize>| Names(numbers.map(|n| Mark::of(&n.to_string()).into()).collect());
        let mut sent =
            Sent { projected: names(0..10), recalled: names(10..MOST_NAMES + 3), ..Sent::default() };
        sent.bound();
        assert_eq!((sent.projected, sent.recalled), (names(0..10), names(13..MOST_NAMES + 3)));
    }
}
