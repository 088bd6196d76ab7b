//! A host that makes the three calls, and a Codex that behaves as the real one was seen to.

use codex_continuity::thread::{
    Binding, BoundEngine, Change, Circumstances, Claim, Decision, Engine, Epoch, Opened, Outcome, PlanInput,
    PlanKind, Retry, Thread, Tools, decide_thread, plan_turn, settle_turn,
};
use codex_continuity::transcript::{Message, Messages, Role};

use crate::chat::{Facts, Release, Said, facts_in, facts_of, key, thread_id, turn_id, words};
use crate::world::{Breach, EngineMode, Sight, World};

const OVERFLOW: &str = "contextWindowExceeded";

/// The reported bugs, put back into the host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    FreshThreadGetsBarePrompt,
    RetryKeepsEpoch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Normal,
    Restricted,
    NoTools,
    FailedAssembly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// What happens on a healthy system.
    Next,
    /// Also a binding write that is lost.
    Crash,
    ResumeFails,
    HistoryUnreadable,
    /// `turn/start` succeeds and the host mirrors the prompt, but Codex dies before it has kept it.
    LostBeforeReceipt,
    OverflowBeforeReceipt,
    OverflowAfterReceipt,
    OverflowAfterActing,
    ModelError,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Open,
    Plan,
    Send,
    Mirror,
    Settle,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Planned {
    kind: PlanKind,
    text: String,
    claim: Claim,
    /// The transcript that the plan was made from, as `(fact, covers)`.
    owed: Vec<(Facts, Facts)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attempt {
    kind: Kind,
    phase: Phase,
    request: u8,
    thread: u8,
    opened: Opened,
    /// The bound thread when this one was planned.
    saw: Option<String>,
    planned: Option<Planned>,
    /// Also the turn's number.
    answer: u8,
    ending: Step,
    retry: Option<Retry>,
}

impl Attempt {
    pub fn begin(world: &mut World, kind: Kind) -> Self {
        let request = world.new_fact();
        if world.release == Release::September {
            world.transcript.push(Said { has_own_key: true, ..Said::new(request, Role::User) });
        }
        let (phase, opened, ending) = (Phase::Open, Opened::Started, Step::Next);
        Self {
            kind,
            phase,
            request,
            thread: 0,
            opened,
            saw: None,
            planned: None,
            answer: 0,
            ending,
            retry: None,
        }
    }

    pub fn steps(&self) -> &'static [Step] {
        use Step::*;
        match self.phase {
            Phase::Open => &[Next, Crash, ResumeFails],
            Phase::Plan => &[Next, Crash, HistoryUnreadable],
            Phase::Send => &[
                Next,
                Crash,
                LostBeforeReceipt,
                OverflowBeforeReceipt,
                OverflowAfterReceipt,
                OverflowAfterActing,
                ModelError,
            ],
            Phase::Mirror | Phase::Settle => &[Next, Crash],
        }
    }

    /// Gives the attempt back, unless it has ended.
    pub fn take(mut self, step: Step, world: &mut World, bug: Option<Bug>) -> Option<Self> {
        if !world.attempts.is_empty() {
            world.is_disturbed = true;
            world.threads.iter_mut().for_each(|thread| thread.is_in_doubt = true);
        }
        if step == Step::Crash {
            world.is_disturbed = true;
            if matches!(self.phase, Phase::Mirror | Phase::Settle) {
                world.threads[usize::from(self.thread)].is_in_doubt = true;
            }
            return None;
        }
        self.phase = match self.phase {
            Phase::Open => self.open(world, step),
            Phase::Plan => self.plan(world, step, bug),
            Phase::Send => self.send(world, step),
            Phase::Mirror => self.mirror(world),
            Phase::Settle => self.settle(world, bug)?,
        };
        Some(self)
    }

    fn engine(&self, world: &World) -> Option<Engine> {
        let has_failed = self.kind == Kind::FailedAssembly;
        let epoch = match world.engine {
            EngineMode::None => return None,
            EngineMode::Bootstrap(epoch) if !has_failed => {
                Some(Epoch { epoch: epoch.to_string(), fingerprint: None })
            }
            _ => None,
        };
        Some(Engine { id: "engine".into(), policy_fingerprint: None, epoch, has_failed })
    }

    fn open(&mut self, world: &mut World, step: Step) -> Phase {
        let engine = self.engine(world);
        let tools = Tools { fingerprint: "tools".into(), count: usize::from(self.kind != Kind::NoTools) };
        let now = Circumstances {
            is_restricted: self.kind == Kind::Restricted,
            tools: Some(tools),
            engine: engine.clone(),
            ..Default::default()
        };
        let messages = messages(world);
        let history = &mut Messages { messages: &messages, partial: false };
        let decision = decide_thread(world.binding.as_ref(), &now, Some(Ok(history))).unwrap();
        self.opened = match decision {
            _ if self.retry.as_ref().is_some_and(|retry| retry.transient) => Opened::Transient,
            Decision::Transient { .. } => Opened::Transient,
            Decision::Resume { thread_id } if step == Step::Next && self.retry.is_none() => {
                self.thread = thread_id.parse().unwrap();
                if world.threads[usize::from(self.thread)].on_record & world.taken_back != 0 {
                    world.breach = Some(Breach::RemembersRewound);
                }
                self.opened = Opened::Resumed;
                return Phase::Plan;
            }
            Decision::Start { code, .. } if code != "no_binding" && !world.is_disturbed => {
                world.breach = Some(Breach::NeedlessStart);
                Opened::Started
            }
            Decision::Start { code, .. } => {
                world.sight = [("rewound", Sight::Rewound), ("epoch_changed", Sight::EpochChanged)]
                    .iter()
                    .find(|(c, _)| *c == code)
                    .map(|&(_, sight)| sight);
                Opened::Started
            }
            Decision::Resume { .. } => Opened::Started,
        };
        self.thread = world.threads.len() as u8;
        world.threads.push(Default::default());
        if self.opened == Opened::Started {
            // As the real hosts do: bound, and stamped with the epoch, before the turn starts.
            let engine = engine.map(|engine| BoundEngine {
                id: engine.id,
                policy_fingerprint: None,
                epoch: engine.epoch,
            });
            let tools_fingerprint = Some("tools".into());
            world.binding = Some(Binding {
                thread_id: thread_id(self.thread),
                tools_fingerprint,
                engine,
                stored: Default::default(),
            });
        }
        Phase::Plan
    }

    fn plan(&mut self, world: &mut World, step: Step, bug: Option<Bug>) -> Phase {
        let engine = self.engine(world);
        let messages = messages(world);
        let assembly =
            [vec![Message::new(Role::Custom, words(own_fact(world.engine)))], messages.clone()].concat();
        let mut assembly = Messages { messages: &assembly, partial: false };
        let is_assembled = engine.as_ref().is_some_and(|engine| !engine.has_failed);
        let input = PlanInput {
            thread: Thread { id: thread_id(self.thread), opened: self.opened },
            binding: world.binding.clone(),
            prompt: words(self.request),
            request_key: (world.release == Release::September).then(|| key(self.request)),
            engine,
            retry: self.retry.clone(),
            ..Default::default()
        };
        let mut history = Messages { messages: &messages, partial: false };
        let history = match step {
            Step::Next => Ok(&mut history as _),
            _ => Err(codex_continuity::transcript::Unavailable::Host("busy".into())),
        };
        let plan = plan_turn(&input, history, is_assembled.then_some(&mut assembly)).unwrap();
        let mut owed: Vec<_> = world.transcript.iter().map(|said| (1 << said.fact, said.covers)).collect();
        owed.extend(is_assembled.then_some((1 << own_fact(world.engine), 0)));
        // The assembly alone says nothing of the history, which is therefore sent again.
        world.threads[usize::from(self.thread)].is_in_doubt |= step != Step::Next && is_assembled;
        world.is_disturbed |= step != Step::Next || self.kind == Kind::FailedAssembly;
        world.sight = match (plan.kind, self.opened) {
            (PlanKind::Unavailable, _) => Some(Sight::Unavailable),
            (_, Opened::Resumed) if world.transcript.iter().any(|said| said.covers != 0) => {
                Some(Sight::ResumeAfterCompaction)
            }
            (PlanKind::Native, Opened::Resumed) => Some(Sight::NativeResume),
            (PlanKind::Projected, Opened::Resumed) => Some(Sight::CatchUp),
            (PlanKind::Projected, Opened::Transient) => Some(Sight::TransientProjection),
            _ => None,
        };
        let is_bare = match bug {
            Some(Bug::FreshThreadGetsBarePrompt) => self.opened != Opened::Resumed,
            Some(Bug::RetryKeepsEpoch) => self.retry.is_some(),
            None => false,
        };
        // With the second bug, the hole would end the search before the binding is written.
        owed.retain(|_| !is_bare || bug != Some(Bug::RetryKeepsEpoch));
        let text = if is_bare { input.prompt } else { plan.text };
        self.saw = world.binding.as_ref().map(|binding| binding.thread_id.clone());
        self.planned = Some(Planned { kind: plan.kind, text, claim: plan.claim, owed });
        Phase::Send
    }

    fn has_receipt(&self) -> bool {
        !matches!(self.ending, Step::LostBeforeReceipt | Step::OverflowBeforeReceipt)
    }

    fn send(&mut self, world: &mut World, step: Step) -> Phase {
        (self.ending, self.answer) = (step, world.new_fact());
        world.is_disturbed |= step != Step::Next;
        let (thread, planned) =
            (&mut world.threads[usize::from(self.thread)], self.planned.as_ref().unwrap());
        if !self.has_receipt() {
            return Phase::Mirror;
        }
        for fact in facts_in(&planned.text, '#') {
            if thread.stated & fact != 0 && thread.is_in_doubt {
                world.sight = Some(Sight::AllowedDuplicate);
            } else if thread.stated & fact != 0 {
                world.breach = Some(Breach::Duplicate);
            }
            thread.stated |= fact;
        }
        thread.summarised |= facts_in(&planned.text, '~').fold(0, |all, fact| all | fact);
        let known = thread.stated | thread.summarised;
        // A summary is needless for a thread that has had every message in it.
        let is_known =
            |&(fact, covers): &(Facts, Facts)| known & fact != 0 || covers != 0 && covers & !known == 0;
        if planned.kind != PlanKind::Unavailable && !planned.owed.iter().all(is_known) {
            world.breach = Some(Breach::Hole);
        }
        if step == Step::Next {
            thread.stated |= 1 << self.answer;
            world.sight = world.sight.or(self.retry.as_ref().map(|_| Sight::RetryAnswered));
        }
        Phase::Mirror
    }

    fn mirror(&self, world: &mut World) -> Phase {
        let (thread, turn) = (Some(self.thread), Some(self.answer));
        let is_stored = facts_of(&world.transcript) >> self.request & 1 == 1;
        match world.transcript.iter_mut().find(|said| said.fact == self.request) {
            _ if self.ending == Step::OverflowBeforeReceipt => {}
            Some(prompt) => prompt.turn = prompt.turn.or(turn),
            None if is_stored => {}
            None => world.transcript.push(Said { thread, turn, ..Said::new(self.request, Role::User) }),
        }
        if self.ending == Step::Next {
            world.transcript.push(Said { thread, turn, ..Said::new(self.answer, Role::Assistant) });
        }
        Phase::Settle
    }

    fn settle(&mut self, world: &mut World, bug: Option<Bug>) -> Option<Phase> {
        let planned = self.planned.take().unwrap();
        let error = match self.ending {
            Step::Next => None,
            Step::ModelError | Step::LostBeforeReceipt => Some("internalServerError"),
            _ => Some(OVERFLOW),
        };
        let outcome = Outcome {
            received: self.has_receipt().then(|| planned.text.clone()),
            turn_id: (self.ending != Step::OverflowBeforeReceipt).then(|| turn_id(self.answer)),
            error: error.map(Into::into),
            acted: matches!(self.ending, Step::Next | Step::OverflowAfterActing),
            answered: Some(self.ending == Step::Next),
        };
        let settlement = settle_turn(world.binding.as_ref(), &planned.claim, &planned.text, &outcome, false);
        let bound = world.binding.as_ref().map(|binding| binding.thread_id.clone());
        let is_stale = bound != self.saw && bound != Some(thread_id(self.thread));
        world.sight = is_stale.then_some(Sight::StaleSettle);
        match settlement.change {
            _ if bug == Some(Bug::RetryKeepsEpoch) && self.retry.is_some() => {}
            Change::Keep => {}
            _ if self.opened == Opened::Transient => world.breach = Some(Breach::TransientBound),
            _ if is_stale => world.breach = Some(Breach::NewerBindingUndone),
            Change::Clear => world.binding = None,
            Change::Write(binding) => world.binding = Some(*binding),
        }
        if let Some(binding) =
            world.binding.as_ref().filter(|binding| binding.thread_id == thread_id(self.thread))
        {
            let thread = &mut world.threads[usize::from(self.thread)];
            if let Some(epoch) = binding.engine.as_ref().and_then(|engine| engine.epoch.as_ref()) {
                let is_received =
                    thread.stated >> own_fact(EngineMode::Bootstrap(epoch.epoch.parse().unwrap())) & 1 == 1;
                world.breach = world.breach.or((!is_received).then_some(Breach::FalseEpoch));
                world.sight = Some(Sight::EpochEarned);
            }
            if self.ending == Step::Next {
                let sent = facts_in(&planned.text, '#').fold(0, |all, fact| all | fact);
                thread.on_record |= sent | 1 << self.answer;
                world.is_disturbed &= !world.attempts.is_empty()
                    || thread.is_in_doubt
                    || self.kind == Kind::FailedAssembly
                    || planned.kind == PlanKind::Unavailable;
            }
        }
        match settlement.recovery {
            Some(Ok(retry)) if !outcome.acted && retry.attempt <= 4 => {
                self.retry = Some(retry);
                return Some(Phase::Open);
            }
            Some(Err(_)) => world.sight = Some(Sight::NamedFailure),
            None if error != Some(OVERFLOW) => {}
            _ => world.breach = Some(Breach::EndlessRecovery),
        }
        None
    }
}

fn messages(world: &World) -> Vec<Message> {
    world.transcript.iter().map(Said::message).collect()
}

/// What only the engine can tell a thread.
fn own_fact(engine: EngineMode) -> u8 {
    match engine {
        EngineMode::Bootstrap(epoch) => 62 + epoch,
        _ => 61,
    }
}
