//! From a turn's outcome to the binding that the host should store.

use super::outcome::Outcome;
use super::overflow::{Failure, is_overflow, retry_after};
use crate::coverage::{Coverage, Receipt};
use crate::thread::binding::{Binding, Stored};
use crate::thread::engine::BoundEngine;
use crate::thread::locate::find_anchor_and_turns;
use crate::thread::opened::Opened;
use crate::thread::plan::{Claim, Retry};
use crate::transcript::{History, Mark, Transcript};

/// A plan's claim, and the text that it gave the host to send.
#[derive(Clone, Copy, Debug)]
pub struct Sent<'a> {
    pub claim: &'a Claim,
    pub text: &'a str,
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

/// `history` is the conversation after the host has stored the turn.
pub fn settle_turn(
    binding: Option<&Binding>,
    sent: Sent,
    outcome: &Outcome,
    history: Option<History>,
    must_keep_thread: bool,
) -> Settlement {
    let claim = sent.claim;
    let own = binding.filter(|binding| binding.thread_id == claim.thread.id);
    let is_current = own.is_some() || binding.map(Binding::digest) == claim.saw;
    let is_transient = claim.thread.opened == Opened::Transient;
    let has_overflowed = outcome.error.as_deref().is_some_and(is_overflow);

    let change = if is_transient || !is_current {
        Change::Keep
    } else if has_overflowed && !must_keep_thread {
        Change::Clear
    } else {
        record(own, sent, outcome, history)
    };
    let recovery = has_overflowed.then(|| {
        if must_keep_thread && !is_transient {
            Err(Failure::ThreadNotReplaceable)
        } else if outcome.acted {
            Err(Failure::OverflowAfterAction)
        } else if binding.is_some() && !is_current && !is_transient {
            Err(Failure::AttemptSuperseded)
        } else {
            retry_after(claim, sent.text, outcome.turn_id.as_deref())
        }
    });
    Settlement { change, recovery }
}

/// The binding after Codex has compacted its thread. That needs no receipt, since it only claims less.
pub fn record_compaction(binding: Binding) -> Binding {
    let coverage =
        binding.coverage().cloned().unwrap_or_else(|| Coverage::unknown(Mark::of(&binding.thread_id)));
    Binding { stored: Stored::Coverage(Box::new(coverage.compacted())), ..binding }.without_faults()
}

/// `own` is the binding if it names the plan's thread. Another thread's binding contributes nothing.
fn record(
    own: Option<&Binding>,
    Sent { claim, text }: Sent,
    outcome: &Outcome,
    history: Option<History>,
) -> Change {
    let turn = outcome.turn(&claim.promise.turn);
    let receipt =
        outcome.received.first().and_then(|received| Receipt::verify(&claim.promise, text, received, turn));
    let next = match (receipt, own) {
        (Some(receipt), _) => {
            let unbound = || Binding { thread_id: claim.thread.id.clone(), ..Binding::default() };
            acknowledge(own.cloned().unwrap_or_else(unbound), claim, receipt, outcome, history)
        }
        (None, Some(own)) if outcome.compacted.is_some() => record_compaction(own.clone()),
        (None, Some(own)) => own.clone().without_faults(),
        (None, None) => return Change::Keep,
    };
    if own == Some(&next) { Change::Keep } else { Change::Write(Box::new(next)) }
}

fn acknowledge(
    mut binding: Binding,
    claim: &Claim,
    receipt: Receipt,
    outcome: &Outcome,
    history: Option<History>,
) -> Binding {
    let is_overtaken = binding.coverage().is_some_and(|before| !before.accepts(&claim.promise));
    let mut coverage = Coverage::acknowledge(binding.coverage(), receipt, outcome.compacted);
    // A history that cannot be read shows nothing, so the outcome's word stands.
    if let Some(Ok(history)) = history
        && let Ok((_, turns)) = find_anchor_and_turns(&coverage, &mut Transcript::new(history))
        && let Some(stored) = turns.last()
    {
        coverage = coverage.confirmed(&claim.promise, |turn| stored.confirm(turn));
    }
    binding.stored = Stored::Coverage(Box::new(coverage));
    if let Some(engine) = claim.engine.clone().filter(|_| !is_overtaken) {
        let bound_policy = binding.engine.and_then(|bound| bound.policy_fingerprint);
        let policy_fingerprint = engine.policy_fingerprint.clone().or(bound_policy);
        binding.engine = Some(BoundEngine { policy_fingerprint, ..engine });
    }
    binding.without_faults()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::thread::fixture::{THREAD, after_first_turn, answered, with_source};
    use crate::thread::opened::Thread;
    use crate::thread::plan::{PlanInput, plan_turn};

    #[test]
    fn the_binding_changes_only_by_a_receipt_or_an_overflow() {
        let binding = after_first_turn("", answered());
        let overflow = Some("contextWindowExceeded");
        // How the thread was opened, its receipt, its error, whether it must be kept, and what follows.
        for (opened, received, error, must_keep, expected) in [
            (Opened::Resumed, Some("next"), None, false, "write"),
            (Opened::Resumed, Some("next"), Some("interrupted"), false, "write"),
            (Opened::Resumed, Some("other words"), None, false, "keep"),
            (Opened::Resumed, None, Some("killed"), false, "keep"),
            (Opened::Resumed, Some("next"), overflow, false, "clear and retry"),
            (Opened::Resumed, Some("next"), overflow, true, "write and fail"),
            (Opened::Transient, Some("next"), None, false, "keep"),
        ] {
            let thread = Thread { id: THREAD.into(), opened };
            let input = PlanInput {
                thread,
                binding: Some(binding.clone()),
                prompt: "next".into(),
                ..PlanInput::default()
            };
            let plan = with_source("uq/1 ar/1", |history| plan_turn(&input, Ok(history), None)).unwrap();
            let received = Vec::from_iter(received.map(String::from));
            let outcome = Outcome { received, error: error.map(String::from), ..Outcome::default() };
            let sent = Sent { claim: &plan.claim, text: &plan.text };
            let Settlement { change, recovery } =
                settle_turn(Some(&binding), sent, &outcome, None, must_keep);
            let change = match change {
                Change::Keep => "keep",
                Change::Clear => "clear",
                Change::Write(_) => "write",
            };
            let recovery =
                recovery.map_or("", |recovery| if recovery.is_ok() { " and retry" } else { " and fail" });
            assert_eq!([change, recovery].concat(), expected, "{opened:?}, {outcome:?}");
        }
    }
}
