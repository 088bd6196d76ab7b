//! A conversation, its threads and its binding, and what can happen to them outside a turn.

use codex_continuity::thread::{Binding, State, describe_thread, record_compaction};
use codex_continuity::transcript::{Message, Messages, Role};

use crate::chat::{Facts, Host, Said, Words, facts_of};
use crate::codex::CodexThread;
use crate::verdicts::{Breach, Sight};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EngineMode {
    None,
    Bootstrap(u8),
    PerTurn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    /// A message from another runtime.
    Foreign,
    /// An exchange from another runtime, in the same words each time.
    Routine,
    /// All but so many messages become a summary.
    Summarise(usize),
    SwitchEngine(EngineMode),
    /// So many messages are taken back.
    Rewind(usize),
    /// A reset that carries so many messages over.
    Reset(usize),
    LoseCoverage,
    CodexCompacts,
}

impl Happening {
    pub const AT_ANY_TIME: [Self; 4] = [Self::Foreign, Self::Routine, Self::Summarise(0), Self::Summarise(2)];
    pub const BETWEEN_TURNS: [Self; 11] = [
        Self::SwitchEngine(EngineMode::None),
        Self::SwitchEngine(EngineMode::Bootstrap(0)),
        Self::SwitchEngine(EngineMode::Bootstrap(1)),
        Self::SwitchEngine(EngineMode::PerTurn),
        Self::Rewind(1),
        Self::Rewind(2),
        Self::Rewind(3),
        Self::Reset(0),
        Self::Reset(2),
        Self::LoseCoverage,
        Self::CodexCompacts,
    ];
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct World {
    pub host: Host,
    pub transcript: Vec<Said>,
    pub threads: Vec<CodexThread>,
    pub binding: Option<Binding>,
    pub engine: EngineMode,
    pub taken_back: Facts,
    /// Something has happened since the last settled turn that may justify a new thread.
    pub is_disturbed: bool,
    pub breach: Option<Breach>,
    pub sight: Option<Sight>,
    next_fact: u8,
}

impl World {
    pub fn new(host: Host, has_history: bool, engine: EngineMode) -> Self {
        let mut world = Self {
            host,
            transcript: Vec::new(),
            threads: Vec::new(),
            binding: None,
            engine,
            taken_back: 0,
            is_disturbed: false,
            breach: None,
            sight: None,
            next_fact: 0,
        };
        if has_history {
            [Words::Unique, Words::Unique, Words::Routine]
                .into_iter()
                .for_each(|words| world.add_exchange(words));
        }
        world
    }

    pub fn say(&mut self, role: Role, words: Words) -> Said {
        self.next_fact += 1;
        Said::new(self.next_fact - 1, role, words)
    }

    fn add_exchange(&mut self, words: Words) {
        let exchange = [Role::User, Role::Assistant].map(|role| self.say(role, words));
        self.transcript.extend(exchange);
    }

    pub fn messages(&self, said: &[Said]) -> Vec<Message> {
        said.iter().map(|said| said.message(self.host)).collect()
    }

    pub fn bound_thread(&self) -> Option<usize> {
        self.binding.as_ref().map(|binding| binding.thread_id.parse().unwrap())
    }

    /// `None` if it cannot happen now.
    pub fn undergo(&mut self, happening: Happening) -> Option<()> {
        match happening {
            Happening::Foreign => {
                let said = self.say(Role::User, Words::Unique);
                self.transcript.push(said);
            }
            Happening::Routine => self.add_exchange(Words::Routine),
            Happening::Summarise(kept) => {
                self.summarise(self.transcript.len().checked_sub(kept).filter(|&end| end > 0)?)
            }
            Happening::SwitchEngine(mode) if mode == self.engine => return None,
            Happening::SwitchEngine(mode) => (self.engine, self.is_disturbed) = (mode, true),
            Happening::Rewind(count) => {
                self.take_back(self.transcript.len().checked_sub(count)?..self.transcript.len())
            }
            Happening::Reset(kept) => {
                self.take_back(0..self.transcript.len().checked_sub(kept).filter(|&end| end > 0)?)
            }
            Happening::LoseCoverage => {
                let thread = self.bound_thread()?;
                self.binding.as_mut().filter(|binding| binding.coverage().is_some())?.stored =
                    Default::default();
                let thread = &mut self.threads[thread];
                // The record of a compaction goes with it.
                thread.has_unrecorded_compaction |= thread.may_lack;
                (thread.is_in_doubt, thread.may_lack, thread.on_record, self.is_disturbed) =
                    (true, true, 0, true);
            }
            Happening::CodexCompacts => {
                let thread = self.bound_thread()?;
                self.threads[thread].compact();
                self.threads[thread].has_unrecorded_compaction = false;
                self.binding = self.binding.take().map(record_compaction);
            }
        }
        Some(())
    }

    fn summarise(&mut self, end: usize) {
        let covered = |said: &Said| if said.covers == 0 { 1 << said.fact } else { said.covers };
        let covers = self.transcript[..end].iter().map(covered).fold(0, |all, facts| all | facts);
        let summary = Said { covers, ..self.say(Role::CompactionSummary, Words::Unique) };
        self.transcript.splice(..end, [summary]);
        self.excuse_hidden_rewinds();
        if self.host == Host::Plain {
            self.doubt_every_thread();
        }
    }

    fn take_back(&mut self, messages: std::ops::Range<usize>) {
        self.taken_back |= facts_of(&self.transcript[messages.clone()]);
        self.transcript.drain(messages);
        self.is_disturbed = true;
        self.excuse_hidden_rewinds();
    }

    pub fn doubt_every_thread(&mut self) {
        self.is_disturbed = true;
        self.threads.iter_mut().for_each(|thread| thread.is_in_doubt = true);
    }

    /// A stated limit: a rewind looks like a compaction if it leaves a summary that the thread never saw, and no
    /// older message that names the thread.
    fn excuse_hidden_rewinds(&mut self) {
        let Some(summary) = self.transcript.first().filter(|said| said.covers != 0) else { return };
        for (number, thread) in (0..).zip(&mut self.threads) {
            let is_new_summary = thread.is_in_doubt || thread.on_record >> summary.fact & 1 == 0;
            let is_older_own = |said: &Said| said.thread == Some(number) && self.taken_back >> said.fact != 0;
            let is_named = self.host.has_keys() && self.transcript.iter().any(is_older_own);
            if is_new_summary && !is_named && (thread.stated | thread.on_record) & self.taken_back != 0 {
                (thread.on_record, thread.is_in_doubt) = (0, true);
            }
        }
    }

    /// Whether the thread has a message, or the same words where nothing else tells two messages apart.
    pub fn is_known(&self, thread: &CodexThread, said: &Said) -> bool {
        let may_be_mistaken = match self.host {
            Host::Plain => thread.may_lack || thread.is_in_doubt,
            Host::Dated => thread.is_in_doubt && said.words != Words::Routine,
            Host::Mirrors | Host::StoresFirst => false,
        };
        let may_repeat = matches!(said.words, Words::Routine | Words::SmallTalk) || said.covers != 0;
        thread.knows(said) || may_be_mistaken && may_repeat
    }

    /// Whatever coverage calls held, the bound thread must really have.
    pub fn check_claims(&mut self) {
        let Some(thread) = self.bound_thread().map(|thread| &self.threads[thread]) else { return };
        let history = &mut Messages { messages: &self.messages(&self.transcript), partial: false };
        let description = describe_thread(self.binding.as_ref(), history).unwrap();
        if thread.has_unrecorded_compaction || description.rewound {
            return;
        }
        let held = description.runs.iter().filter(|run| run.state == State::Held);
        let mut ages = held.flat_map(|run| (0..run.count).map(|newer| (run.age.0 - newer) as usize));
        if ages.any(|age| !self.is_known(thread, &self.transcript[self.transcript.len() - 1 - age])) {
            self.breach = self.breach.or(Some(Breach::FalseClaim));
        }
    }
}
