use codex_continuity::projection::Budget;
use codex_continuity::thread::{Binding, Echo, Opened, Plan, PlanInput, PlanKind, Thread, plan_turn};
use codex_continuity::transcript::{Messages, Noise, Origin, Unavailable};

use super::state::{Attempt, Planned, engine_summary};
use crate::chat::{Said, key, thread_id};
use crate::steps::{Bug, Kind, Phase, Step};
use crate::verdicts::Sight;
use crate::world::{EngineMode, World};

/// The envelope, and about three messages.
const SMALL_BUDGET: usize = 105;

impl Attempt {
    pub(super) fn plan(&mut self, world: &mut World, step: Step, bug: Option<Bug>) -> Phase {
        let given = match step {
            Step::TailOnly => world.transcript.len().saturating_sub(2),
            _ => 0,
        };
        let history = world.transcript[given..].to_vec();
        let is_assembled = world.engine != EngineMode::None && self.kind != Kind::FailedAssembly;
        let assembly = [vec![engine_summary(world.engine)], world.transcript.clone()].concat();

        let (stored, mut assembled) = (world.messages(&history), world.messages(&assembly));
        // As lossless-claw does, the engine rebuilds messages without keys or timestamps.
        assembled
            .iter_mut()
            .for_each(|message| (message.key, message.mirror, message.time) = (None, None, None));
        let mut source = Messages { messages: &stored, partial: given > 0 };
        let readable = match step {
            Step::HistoryUnreadable => Err(Unavailable::Host("busy".into())),
            _ => Ok(&mut source as _),
        };
        let mut assembled = Messages { messages: &assembled, partial: false };
        let plan = plan_turn(&self.input(world), readable, is_assembled.then_some(&mut assembled)).unwrap();

        self.note_excuses(world, step, is_assembled);
        world.sight = self.sight(world, &plan);
        let mut planned = read_plan(plan, &history, &assembly);
        if is_assembled && !planned.readable.is_empty() {
            planned.readable.push(engine_summary(world.engine));
        }
        planned.is_complete &= step == Step::Next && self.kind != Kind::FailedAssembly;
        self.apply_bug(&mut planned, bug);
        (self.saw, self.planned) = (world.bound_thread(), Some(planned));
        Phase::Send
    }

    fn input(&self, world: &World) -> PlanInput {
        let max_context_tokens = (self.kind == Kind::SmallBudget).then_some(SMALL_BUDGET);
        PlanInput {
            thread: Thread { id: thread_id(self.thread), opened: self.opened },
            binding: world.binding.clone(),
            prompt: self.request.text(),
            request_key: self.request.has_own_key.then(|| key(self.request.fact)),
            engine: self.engine(world),
            budget: Budget { max_context_tokens, ..Budget::default() },
            retry: self.retry.clone(),
            ..PlanInput::default()
        }
    }

    /// Notes what allows a later duplicate, a new thread or a message left out.
    fn note_excuses(&self, world: &mut World, step: Step, is_assembled: bool) {
        let own_binding =
            world.binding.as_ref().filter(|binding| binding.thread_id == thread_id(self.thread));
        let holding = own_binding.and_then(Binding::coverage).map(|coverage| coverage.holds());
        let is_adopted =
            self.opened == Opened::Resumed && holding.is_none_or(|holding| holding.anchor.is_none());
        let thread = &mut world.threads[usize::from(self.thread)];
        thread.may_lack |= is_adopted || self.kind == Kind::SmallBudget;
        thread.is_in_doubt |= (is_adopted || step != Step::Next) && !world.host.has_keys();
        // An assembly alone says nothing of the history, and a tail may stop short of the anchor.
        thread.is_in_doubt |= step == Step::TailOnly || step == Step::HistoryUnreadable && is_assembled;
        // A stated limit: what is taken back before a partial or unreadable history cannot be seen.
        if step != Step::Next {
            thread.on_record = 0;
        }
        world.is_disturbed |= step != Step::Next || self.kind == Kind::FailedAssembly;
    }

    fn sight(&self, world: &World, plan: &Plan) -> Option<Sight> {
        let report = &plan.report;
        match (&plan.kind, self.opened) {
            (PlanKind::Unavailable, _) => Some(Sight::Unavailable),
            _ if report.partial => Some(Sight::PartialHistory),
            _ if report.recalled > 0 && report.reason.contains("compacted") => Some(Sight::Restoration),
            _ if report.recalled > 0 && report.reason.contains("recalls") => Some(Sight::Recall),
            _ if report.counts.omitted > 0 => Some(Sight::LeftOut),
            (_, Opened::Resumed) if world.transcript.iter().any(|said| said.covers != 0) => {
                Some(Sight::ResumeAfterSummary)
            }
            (PlanKind::Native, Opened::Resumed) => Some(Sight::NativeResume),
            (PlanKind::Projected { .. }, Opened::Resumed) => Some(Sight::CatchUp),
            (PlanKind::Projected { .. }, Opened::Transient) => Some(Sight::TransientProjection),
            _ => None,
        }
    }

    fn apply_bug(&self, planned: &mut Planned, bug: Option<Bug>) {
        match bug {
            Some(Bug::FreshThreadGetsBarePrompt) if self.opened != Opened::Resumed => {}
            // The hole would end the search before the binding is written.
            Some(Bug::RetryKeepsEpoch) if self.retry.is_some() => planned.readable.clear(),
            _ => return,
        }
        (planned.text, planned.quoted) = (self.request.text(), Vec::new());
    }
}

fn read_plan(plan: Plan, history: &[Said], assembly: &[Said]) -> Planned {
    let said_at = |source: Origin, age: u32| {
        let messages = if source == Origin::Engine { assembly } else { history };
        messages[messages.len() - 1 - age as usize].clone()
    };
    let mut quoted = Vec::new();
    for kept in &plan.report.kept {
        let said = said_at(kept.source, kept.age.0);
        assert!(plan.text[kept.start..kept.end].ends_with(&said.text()), "the report says what the text has");
        quoted.push(said);
    }
    // A request that failed and is sent again is a copy or a repeat of the same words.
    let is_request = |why| matches!(why, Some(Echo::Noise(Noise::Request | Noise::Repeat | Noise::Copy)));
    let requests = plan.report.echoes.iter().filter(|run| is_request(run.why));
    let as_request =
        requests.flat_map(|run| (0..run.count).map(|newer| said_at(run.source, run.age.0 - newer)));
    let is_complete = plan.kind != PlanKind::Unavailable;
    Planned {
        quoted,
        as_request: as_request.collect(),
        readable: if is_complete { history.to_vec() } else { Vec::new() },
        omitted: plan.report.counts.omitted,
        is_complete,
        text: plan.text,
        claim: plan.claim,
    }
}
