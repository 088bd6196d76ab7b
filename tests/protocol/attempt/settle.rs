use codex_continuity::coverage::Compaction;
use codex_continuity::thread::{Change, Opened, Outcome, Sent, Settlement, settle_turn};
use codex_continuity::transcript::Messages;

use super::state::{Attempt, Planned, engine_summary};
use crate::chat::{facts_of, turn_id};
use crate::steps::{Bug, Kind, Phase, Step};
use crate::verdicts::{Breach, Sight};
use crate::world::{EngineMode, World};

impl Attempt {
    /// `None` unless there is a retry.
    pub(super) fn settle(&mut self, world: &mut World, bug: Option<Bug>) -> Option<Phase> {
        let planned = self.planned.take().unwrap();
        let outcome = self.outcome(&planned, bug);
        let mut history = Messages { messages: &world.messages(&world.transcript), partial: false };
        let history = world.host.confirms().then_some(Ok(&mut history as _));
        let sent = Sent { claim: &planned.claim, text: &planned.text };
        let must_keep_thread = self.kind == Kind::Irreplaceable;
        let Settlement { change, recovery } =
            settle_turn(world.binding.as_ref(), sent, &outcome, history, must_keep_thread);

        if bug != Some(Bug::RetryKeepsEpoch) || self.retry.is_none() {
            self.store(world, change);
        }
        if world.bound_thread() == Some(self.thread.into()) {
            self.note_record(world, &planned);
            self.check_epoch(world);
        }
        match recovery {
            Some(Ok(_)) if must_keep_thread => world.breach = Some(Breach::KeptThreadLost),
            Some(Ok(retry)) if !outcome.acted && retry.attempt <= 4 => {
                self.retry = Some(retry);
                return Some(Phase::Open);
            }
            Some(Err(_)) => world.sight = Some(Sight::NamedFailure),
            None if !self.ending.is_overflow() => {}
            _ => world.breach = Some(Breach::EndlessRecovery),
        }
        None
    }

    fn outcome(&self, planned: &Planned, bug: Option<Bug>) -> Outcome {
        let (answer, ending) = (self.answer.as_ref().unwrap(), self.ending);
        let compacted = match ending {
            _ if bug == Some(Bug::CompactionIsNotReported) => None,
            Step::CompactsBeforeInput => Some(Compaction::BeforeInput),
            Step::CompactsAfterInput => Some(Compaction::AfterInput),
            _ => None,
        };
        Outcome {
            received: Vec::from_iter(ending.has_receipt().then(|| planned.text.clone())),
            replies: Vec::from_iter(ending.is_answered().then(|| answer.text())),
            turn_id: (ending != Step::OverflowBeforeReceipt).then(|| turn_id(answer.fact)),
            error: ending.error().map(Into::into),
            acted: ending.is_answered() || ending == Step::OverflowAfterActing,
            answered: Some(ending.is_answered()),
            compacted,
        }
    }

    fn store(&self, world: &mut World, change: Change) {
        let bound = world.bound_thread();
        let is_stale = bound != self.saw && bound != Some(self.thread.into());
        world.sight = is_stale.then_some(Sight::StaleSettle);
        match change {
            Change::Keep => {}
            _ if self.opened == Opened::Transient => world.breach = Some(Breach::TransientBound),
            _ if is_stale => world.breach = Some(Breach::NewerBindingUndone),
            Change::Clear if self.kind == Kind::Irreplaceable => world.breach = Some(Breach::KeptThreadLost),
            Change::Clear => world.binding = None,
            Change::Write(binding) => world.binding = Some(*binding),
        }
    }

    /// Notes what the binding now has on record, so that taking it back must be seen.
    fn note_record(&self, world: &mut World, planned: &Planned) {
        let stored = facts_of(&world.transcript);
        let thread = &mut world.threads[usize::from(self.thread)];
        if matches!(self.ending, Step::CompactsBeforeInput | Step::CompactsAfterInput) {
            thread.has_unrecorded_compaction = false;
        }
        if self.ending.is_answered() && planned.is_complete && !thread.is_in_doubt {
            let answer = self.answer.as_ref().unwrap();
            thread.on_record |= (facts_of(&planned.quoted) | answer.facts()) & stored;
            world.is_disturbed &= !world.host.confirms() && stored & answer.facts() == 0;
        }
    }

    fn check_epoch(&self, world: &mut World) {
        let engine = world.binding.as_ref().and_then(|binding| binding.engine.as_ref());
        let Some(epoch) = engine.and_then(|engine| engine.epoch.as_ref()) else { return };
        let thread = &world.threads[usize::from(self.thread)];
        let bootstrap = engine_summary(EngineMode::Bootstrap(epoch.epoch.parse().unwrap()));
        // A small budget may leave the summary to recall.
        if !thread.knows(&bootstrap) && !thread.may_lack {
            world.breach = world.breach.or(Some(Breach::FalseEpoch));
        }
        world.sight = Some(Sight::EpochEarned);
    }
}
