//! A plan only claims. Coverage is made from a [`Receipt`], and a receipt only from the text that Codex acknowledged.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::binding::BoundEngine;
use super::coverage::{Coverage, Holding};
use super::plan::Thread;
use super::settle::Outcome;
use super::turn::{Trace, Turn};
use crate::transcript::Mark;

/// What a plan would give its thread, and all else that settling needs to know of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Claim {
    pub(super) thread: Thread,
    /// The binding that the plan saw.
    pub(super) saw: Option<Mark>,
    /// The coverage of this thread in that binding.
    pub(super) base: Option<Mark>,
    /// `None` if the history is still owed afterwards.
    pub(super) holding: Option<Holding>,
    /// The engine to record, with the epoch that this text carries.
    pub(super) engine: Option<BoundEngine>,
    pub(super) turn: Turn,
    /// The context's bytes in the planned text, and where the prompt starts.
    pub(super) context: Range<usize>,
    pub(super) prompt_start: usize,
    /// The mark of what must arrive, so that a text which was edited after planning earns nothing.
    pub(super) payload: Option<Mark>,
    pub(super) retries: u32,
}

impl Claim {
    /// The context and the request. The host may add text before and after them, and may trim them.
    pub(super) fn payload_of<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.get(if self.context.is_empty() { self.prompt_start } else { self.context.start }..)
            .map(str::trim)
    }
}

/// Proof that Codex acknowledged what a plan sent.
///
/// ```compile_fail,E0308
/// use codex_continuity::thread::{Claim, Coverage};
///
/// fn record(claim: Claim) -> Coverage {
///     Coverage::acknowledge(None, claim)
/// }
/// ```
pub struct Receipt {
    pub(super) thread: Mark,
    pub(super) holding: Option<Holding>,
    pub(super) turn: Turn,
    /// Private, so that no other module can forge a receipt.
    base: Option<Mark>,
}

impl Receipt {
    pub fn verify(claim: &Claim, sent: &str, outcome: &Outcome) -> Option<Self> {
        let received = outcome.received.as_deref()?;
        let planned = claim.payload_of(sent).filter(|text| claim.payload == Some(Mark::of(text)))?;
        memchr::memmem::find(received.as_bytes(), planned.as_bytes()).map(|_| Self {
            thread: Mark::of(&claim.thread.id),
            base: claim.base,
            holding: claim.holding.clone(),
            turn: Turn {
                id: outcome.turn_id.as_deref().map(Mark::of),
                trace: trace(outcome),
                ..claim.turn.clone()
            },
        })
    }

    /// Whether another attempt has recorded coverage since this one was planned.
    pub(super) fn is_overtaken_by(&self, held: Option<&Coverage>) -> bool {
        held.is_some_and(|held| Some(held.digest()) != self.base)
    }
}

fn trace(outcome: &Outcome) -> Trace {
    match (outcome.answered, &outcome.error) {
        (Some(true), _) => Trace::Answer,
        (None, None) if outcome.acted => Trace::Message,
        (None, None) => Trace::Answer,
        _ => Trace::Unknown,
    }
}
