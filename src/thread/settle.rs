//! When the turn has ended: what may the binding claim, and is there another attempt?

use super::binding::{Binding, BoundEngine, Stored};
use super::coverage::Coverage;
use super::overflow::{Failure, Retry, is_overflow};
use super::plan::Opened;
use super::receipt::{Claim, Receipt};

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub received: Option<String>,
    pub turn_id: Option<String>,
    /// All the text of the error.
    pub error: Option<String>,
    pub acted: bool,
    pub answered: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Keep,
    Clear,
    Write(Box<Binding>),
}

#[derive(Clone, Debug)]
pub struct Settlement {
    pub change: Change,
    /// After an overflow.
    pub recovery: Option<Result<Retry, Failure>>,
}

/// `sent` is the plan's text.
pub fn settle_turn(
    binding: Option<&Binding>,
    claim: &Claim,
    sent: &str,
    outcome: &Outcome,
    must_keep_thread: bool,
) -> Settlement {
    let own = binding.filter(|binding| binding.thread_id == claim.thread.id);
    let is_current = own.is_some() || binding.map(Binding::digest) == claim.saw;
    let is_transient = claim.thread.opened == Opened::Transient;
    let has_overflowed = outcome.error.as_deref().is_some_and(is_overflow);

    let change = if is_transient || !is_current {
        Change::Keep
    } else if has_overflowed && !must_keep_thread {
        Change::Clear
    } else {
        record(own, claim, Receipt::verify(claim, sent, outcome))
    };
    let recovery = has_overflowed.then(|| {
        if must_keep_thread && !is_transient {
            Err(Failure::ThreadNotReplaceable)
        } else if outcome.acted {
            Err(Failure::OverflowAfterAction)
        } else if binding.is_some() && !is_current && !is_transient {
            Err(Failure::AttemptSuperseded)
        } else {
            Retry::after(claim, sent, outcome.turn_id.as_deref())
        }
    });
    Settlement { change, recovery }
}

/// `own` is the binding if it names the plan's thread. Another thread's binding contributes nothing.
fn record(own: Option<&Binding>, claim: &Claim, receipt: Option<Receipt>) -> Change {
    if own.is_none() && receipt.is_none() {
        return Change::Keep;
    }
    let mut next =
        own.cloned().unwrap_or_else(|| Binding { thread_id: claim.thread.id.clone(), ..Binding::default() });
    if let Some(receipt) = receipt {
        let is_overtaken = receipt.is_overtaken_by(next.coverage());
        next.stored = Stored::Coverage(Coverage::acknowledge(next.coverage(), receipt));
        if let Some(engine) = claim.engine.clone().filter(|_| !is_overtaken) {
            let bound_policy = next.engine.and_then(|bound| bound.policy_fingerprint);
            next.engine = Some(BoundEngine {
                policy_fingerprint: engine.policy_fingerprint.clone().or(bound_policy),
                ..engine
            });
        }
    }
    let next = next.without_faults();
    if own == Some(&next) { Change::Keep } else { Change::Write(Box::new(next)) }
}
