//! A finished plan: the text to send, its report, and its claim.

use std::ops::Range;

use super::claim::Claim;
use super::input::PlanInput;
use super::report::Report;
use crate::coverage::{Anchor, Coverage, Delivery, Holding, Payload, Promise, Turn};
use crate::projection::Envelope;
use crate::thread::binding::Binding;
use crate::thread::engine::BoundEngine;
use crate::thread::opened::{Opened, Thread};
use crate::transcript::Mark;
use crate::transcript::envelope::MISSING_CONTEXT;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PlanKind {
    /// The text is the prompt.
    Native,
    /// The text quotes messages, in these bytes.
    Projected { context: Range<usize> },
    /// The text is the fallback, and the report's reason says why.
    Unavailable,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub kind: PlanKind,
    pub text: String,
    pub report: Report,
    pub claim: Claim,
}

impl Plan {
    /// Without an envelope the text is the prompt. Without a delivery it claims this turn alone.
    pub(super) fn new(
        input: &PlanInput,
        envelope: Option<Envelope>,
        report: Report,
        delivery: Option<Delivery>,
        turn: Turn,
    ) -> Self {
        let (kind, text, added) = match envelope {
            None => (PlanKind::Native, input.prompt.clone(), 0..0),
            Some(Envelope { text, context, .. }) => {
                let added = context.start..text.len() - input.prompt.len();
                (PlanKind::Projected { context }, text, added)
            }
        };
        let claim = claim(input, Payload::new(&text, added), delivery, turn);
        Self { kind, text, report, claim }
    }

    /// The prompt after a note that context is missing. The history stays owed.
    pub(super) fn unavailable(input: &PlanInput, report: Report, reason: String) -> Self {
        let text = [MISSING_CONTEXT, &input.prompt].concat();
        let payload = Payload::new(&text, MISSING_CONTEXT.len()..MISSING_CONTEXT.len());
        // A new thread is known to hold nothing, which is more than is known of one without coverage.
        let nothing = Holding { anchor: Some(Anchor::default()), ..Holding::default() };
        let delivery =
            input.opened().is_empty().then_some(Delivery { holding: nothing, ..Delivery::default() });
        let claim = claim(input, payload, delivery, input.request().turn);
        Self { kind: PlanKind::Unavailable, text, report: Report { reason, ..report }, claim }
    }
}

fn claim(input: &PlanInput, payload: Payload, delivery: Option<Delivery>, turn: Turn) -> Claim {
    let base = input.own_binding().and_then(Binding::coverage).map(Coverage::digest);
    Claim {
        thread: Thread { id: input.thread.id.clone(), opened: input.opened() },
        saw: input.binding.as_ref().map(Binding::digest),
        engine: engine_to_record(input, delivery.as_ref().and_then(|delivery| delivery.holding.epoch)),
        promise: Promise { thread: Mark::of(&input.thread.id), base, delivery, turn, payload },
        retries: input.retry.as_ref().map_or(0, |retry| retry.attempt),
    }
}

/// A resumed thread's binding names its engine already, and changes only if the thread will hold this epoch.
fn engine_to_record(input: &PlanInput, held_epoch: Option<Mark>) -> Option<BoundEngine> {
    let engine = input.engine.as_ref()?;
    let epoch = engine.epoch().filter(|_| held_epoch == engine.epoch_mark()).cloned();
    (epoch.is_some() || input.opened() != Opened::Resumed).then(|| engine.bound(epoch))
}
