//! A plan only promises. A [`Receipt`] is made from the text that Codex acknowledged, and coverage from a receipt.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::holding::{Holding, Sent};
use super::turn::Turn;
use crate::transcript::Mark;

/// What a plan will have given its thread, once its text has arrived.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Promise {
    pub thread: Mark,
    /// The digest of the thread's coverage when the plan was made.
    pub base: Option<Mark>,
    /// `None` if the thread is still owed its history afterwards.
    pub delivery: Option<Delivery>,
    pub turn: Turn,
    pub payload: Payload,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Delivery {
    pub holding: Holding,
    /// What this input alone carries: all that stays if Codex compacts the thread before it takes the input.
    pub carried: Sent,
}

/// Which parts of the planned text must arrive.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Payload {
    /// In bytes, from the first quoted message up to the request. It is empty if no message is quoted.
    context: Range<usize>,
    /// A text that was edited after planning earns nothing.
    mark: Mark,
}

impl Payload {
    pub fn new(text: &str, context: Range<usize>) -> Self {
        Self { mark: Mark::of(text[context.start..].trim()), context }
    }

    /// All that the plan has put before the request.
    pub fn added_to<'t>(&self, planned: &'t str) -> &'t str {
        planned.get(..self.context.end).unwrap_or_default()
    }

    /// The host may put text around the context and the request, and may trim them.
    fn has_arrived(&self, planned: &str, received: &str) -> bool {
        let is_unedited =
            planned.get(self.context.start..).is_some_and(|text| Mark::of(text.trim()) == self.mark);
        let (Some(context), Some(request)) =
            (planned.get(self.context.clone()), planned.get(self.context.end..))
        else {
            return false;
        };
        // OpenClaw moves a delivery hint from the request's first line to another place.
        let request = request.trim();
        let request = request.split_once('\n').map_or(request, |(_, rest)| rest.trim_start());
        let after_context = received.split_once(context.trim_end()).map(|(_, rest)| rest);
        is_unedited && after_context.is_some_and(|rest| rest.contains(request))
    }
}

/// Proof that Codex acknowledged what a plan sent.
///
/// ```compile_fail,E0308
/// use codex_continuity::coverage::{Coverage, Promise};
///
/// fn record(promise: Promise) -> Coverage {
///     Coverage::acknowledge(None, promise, None)
/// }
/// ```
pub struct Receipt {
    /// Private, so that no other module can forge a receipt.
    promise: Promise,
    /// The promise's turn, with what was learnt while it ran.
    turn: Turn,
}

impl Receipt {
    pub fn verify(promise: &Promise, planned: &str, received: &str, turn: Turn) -> Option<Self> {
        promise.payload.has_arrived(planned, received).then(|| Self { promise: promise.clone(), turn })
    }

    pub(super) fn open(self) -> (Promise, Turn) {
        (self.promise, self.turn)
    }
}

impl Promise {
    /// Tells this plan from every other, so that settling it twice records one turn.
    pub(super) fn digest(&self) -> Mark {
        Mark::of(&serde_json::to_string(self).expect("plain data"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_context_and_the_request_must_both_arrive() {
        let planned = "head <quoted> Request:\nDelivery: a hint\n\nthe question ";
        let payload = Payload::new(planned, 5..23);
        for (received, has_arrived) in [
            (planned, true),
            ("From Ada\n<quoted> Request:\nDelivery: a hint\n\nthe question\nHook.", true),
            ("Delivery: a hint\nhead <quoted> Request:\nthe question", true),
            ("head <quo Request:\nDelivery: a hint\n\nthe question", false),
            ("head <quoted> Request:\nDelivery: a hint", false),
            ("the question <quoted> Request:", false),
            ("", false),
        ] {
            assert_eq!(payload.has_arrived(planned, received), has_arrived, "{received:?}");
        }
        let edited = planned.replace("quoted", "erased");
        assert!(!payload.has_arrived(&edited, &edited));
    }
}
