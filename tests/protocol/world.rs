//! A conversation, its threads and its binding, and all that can happen to them.

use codex_continuity::thread::Binding;
use codex_continuity::transcript::Role;

use crate::attempt::{Attempt, Bug, Kind, Step};
use crate::chat::{Facts, Release, Said, facts_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Breach {
    Hole,
    Duplicate,
    FalseEpoch,
    NewerBindingUndone,
    TransientBound,
    RemembersRewound,
    NeedlessStart,
    EndlessRecovery,
}

/// States that the search must reach, or its passing would mean little.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    NativeResume,
    CatchUp,
    TransientProjection,
    Unavailable,
    Rewound,
    ResumeAfterCompaction,
    EpochEarned,
    EpochChanged,
    RetryAnswered,
    NamedFailure,
    StaleSettle,
    AllowedDuplicate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EngineMode {
    None,
    Bootstrap(u8),
    PerTurn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Begin(Kind),
    Attempt(usize, Step),
    /// A message from another runtime, also in the middle of a turn.
    Foreign,
    SwitchEngine(EngineMode),
    /// All but so many messages become a summary.
    Compact(usize),
    /// So many messages are taken back.
    Rewind(usize),
    Reset,
    LoseCoverage,
}

/// What Codex keeps of a thread.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CodexThread {
    pub stated: Facts,
    pub summarised: Facts,
    /// What it knows by a receipt that was stored, of turns that were answered.
    pub on_record: Facts,
    /// A receipt was not stored, or attempts overlapped: a duplicate is then the safe choice.
    pub is_in_doubt: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct World {
    pub release: Release,
    pub transcript: Vec<Said>,
    pub threads: Vec<CodexThread>,
    pub binding: Option<Binding>,
    pub engine: EngineMode,
    pub attempts: Vec<Attempt>,
    pub taken_back: Facts,
    /// Something has happened since the last settled turn that may justify a new thread.
    pub is_disturbed: bool,
    pub breach: Option<Breach>,
    pub sight: Option<Sight>,
    next_fact: u8,
    turns_left: u8,
    surprises_left: u8,
}

impl World {
    pub fn new(release: Release, has_history: bool, has_engine: bool, turns: u8, surprises: u8) -> Self {
        let history = [Said::new(0, Role::User), Said::new(1, Role::Assistant)];
        Self {
            release,
            transcript: if has_history { history.into() } else { Vec::new() },
            threads: Vec::new(),
            binding: None,
            engine: if has_engine { EngineMode::Bootstrap(0) } else { EngineMode::None },
            attempts: Vec::new(),
            taken_back: 0,
            is_disturbed: false,
            breach: None,
            sight: None,
            next_fact: 2,
            turns_left: turns,
            surprises_left: surprises,
        }
    }

    pub fn new_fact(&mut self) -> u8 {
        self.next_fact += 1;
        self.next_fact - 1
    }

    pub fn events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        if self.breach.is_some() || self.turns_left == 0 && self.attempts.is_empty() {
            return events;
        }
        if self.turns_left > 0 && self.attempts.len() < 2 {
            events.extend(
                [Kind::Normal, Kind::Restricted, Kind::NoTools, Kind::FailedAssembly].map(Event::Begin),
            );
        }
        for (index, attempt) in self.attempts.iter().enumerate() {
            events.extend(attempt.steps().iter().map(|&step| Event::Attempt(index, step)));
        }
        events.extend([Event::Foreign, Event::Compact(0), Event::Compact(2)]);
        if self.attempts.is_empty() {
            let modes =
                [EngineMode::None, EngineMode::Bootstrap(0), EngineMode::Bootstrap(1), EngineMode::PerTurn];
            events.extend(modes.into_iter().filter(|&mode| mode != self.engine).map(Event::SwitchEngine));
            events.extend([
                Event::Rewind(1),
                Event::Rewind(2),
                Event::Rewind(3),
                Event::Reset,
                Event::LoseCoverage,
            ]);
        }
        events.retain(|&event| self.surprises_left > 0 || !self.is_surprise(event));
        events
    }

    fn is_surprise(&self, event: Event) -> bool {
        match event {
            Event::Begin(kind) => kind != Kind::Normal || !self.attempts.is_empty(),
            Event::Attempt(_, step) => step != Step::Next,
            _ => true,
        }
    }

    pub fn after(mut self, event: Event, bug: Option<Bug>) -> Option<Self> {
        self.surprises_left -= u8::from(self.is_surprise(event));
        self.sight = None;
        match event {
            Event::Begin(Kind::FailedAssembly) if self.engine == EngineMode::None => return None,
            Event::Begin(kind) => {
                self.turns_left -= 1;
                let attempt = Attempt::begin(&mut self, kind);
                self.attempts.push(attempt);
            }
            Event::Attempt(index, step) => {
                let attempt = self.attempts.remove(index);
                if let Some(attempt) = attempt.take(step, &mut self, bug) {
                    self.attempts.insert(index, attempt);
                }
            }
            Event::Foreign => {
                let said = Said::new(self.new_fact(), Role::User);
                self.transcript.push(said);
            }
            Event::SwitchEngine(mode) => (self.engine, self.is_disturbed) = (mode, true),
            Event::Compact(kept) => {
                let end = self.transcript.len().checked_sub(kept).filter(|&end| end > 0)?;
                let covered = |said: &Said| if said.covers == 0 { 1 << said.fact } else { said.covers };
                let covers = self.transcript[..end].iter().map(covered).fold(0, |all, facts| all | facts);
                let summary = Said { covers, ..Said::new(self.new_fact(), Role::CompactionSummary) };
                self.transcript.splice(..end, [summary]);
                self.excuse_hidden_rewinds();
            }
            Event::Rewind(count) => self.take_back(self.transcript.len().checked_sub(count)?),
            Event::Reset if self.transcript.is_empty() => return None,
            Event::Reset => self.take_back(0),
            Event::LoseCoverage => {
                let binding = self.binding.as_mut().filter(|binding| binding.coverage().is_some())?;
                binding.stored = Default::default();
                let thread = &mut self.threads[binding.thread_id.parse::<usize>().ok()?];
                (thread.is_in_doubt, thread.on_record, self.is_disturbed) = (true, 0, true);
            }
        }
        Some(self)
    }

    fn take_back(&mut self, start: usize) {
        self.taken_back |= facts_of(&self.transcript.split_off(start));
        self.is_disturbed = true;
        self.excuse_hidden_rewinds();
    }

    /// Not promised: a summary that a thread never saw, with none of its messages left, looks like a mere compaction.
    fn excuse_hidden_rewinds(&mut self) {
        let summary = self.transcript.first().filter(|said| said.covers != 0);
        for (number, thread) in (0..).zip(&mut self.threads) {
            let is_new_summary =
                summary.is_some_and(|said| thread.is_in_doubt || thread.on_record >> said.fact & 1 == 0);
            if is_new_summary
                && thread.stated & self.taken_back != 0
                && self.transcript.iter().all(|said| said.thread != Some(number))
            {
                (thread.on_record, thread.is_in_doubt) = (0, true);
            }
        }
    }
}
