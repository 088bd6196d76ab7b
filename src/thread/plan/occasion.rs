//! What kind of turn this is: how far it reads, what it sends of earlier messages, and under which default budget.

use super::input::PlanInput;
use crate::coverage::Due;
use crate::projection::{Ceiling, Earlier, Query};
use crate::thread::engine::Engine;
use crate::thread::owe::{Debt, Offer, Reach, ThreadState};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occasion {
    pub reach: Reach,
    pub earlier: Earlier,
    /// `None` if there is no assembly, or this turn has no use for it.
    pub offer: Option<Offer>,
}

impl Occasion {
    pub fn of(input: &PlanInput, thread: ThreadState, has_assembly: bool, query: &Query) -> Self {
        let earlier = earlier_for(input, thread);
        // Under an engine, recall draws on its assembly alone.
        let may_recall =
            input.budget.max_recall_tokens != Some(0) && (input.engine.is_none() || has_assembly);
        let recalls = || {
            may_recall
                && thread.holding().is_some_and(|holding| holding.has_left_out())
                && query.has_subject()
        };
        let reach = if earlier != Earlier::Recall || recalls() { Reach::Everything } else { Reach::Owed };
        let offer = input.engine.as_ref().filter(|_| has_assembly).map(|engine| offer_of(engine, thread));
        let is_needed = |offer: &Offer| offer.is_owed || offer.is_authoritative || reach == Reach::Everything;
        Self { reach, earlier, offer: offer.filter(is_needed) }
    }
}

fn earlier_for(input: &PlanInput, thread: ThreadState) -> Earlier {
    let Some(holding) = thread.holding() else { return Earlier::Recall };
    match holding.due {
        Some(Due::Restoration) => Earlier::Restoration,
        Some(Due::TopUp { spent }) if !input.is_background => Earlier::TopUp { spent },
        _ if holding.anchor.is_none() => Earlier::Introduction,
        _ => Earlier::Recall,
    }
}

fn offer_of(engine: &Engine, thread: ThreadState) -> Offer {
    let received = thread.holding().and_then(|holding| holding.epoch);
    let has_had_epoch = received.is_some() && received == engine.epoch_mark();
    Offer { is_owed: !has_had_epoch, is_authoritative: engine.is_authoritative }
}

/// The default budget for what is owed.
pub fn ceiling(input: &PlanInput, thread: ThreadState, debt: &Debt) -> Ceiling {
    // An adopted thread's layout has a second span only if the thread has answered a turn.
    let is_adopted = thread.holding().is_some_and(|holding| holding.anchor.is_none());
    let is_adopted_unanswered = is_adopted && debt.layout.spans.len() == 1;
    if input.is_background || is_adopted_unanswered {
        Ceiling::Small
    } else if input.may_be_restricted() {
        Ceiling::Transient
    } else if thread.is_new() && debt.is_from_assembly() {
        Ceiling::Assembly
    } else {
        Ceiling::Opening
    }
}
