use codex_continuity::thread::{Claim, Engine, Epoch, Mode, Opened, Retry};
use codex_continuity::transcript::Role;

use crate::chat::{Host, Said, Words};
use crate::steps::{Kind, Phase, Step};
use crate::world::{EngineMode, World};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Planned {
    pub text: String,
    pub claim: Claim,
    /// The messages that the text quotes.
    pub quoted: Vec<Said>,
    /// Stored messages with the request's words, which the plan has taken for the request.
    pub as_request: Vec<Said>,
    /// The messages that the plan could read. There are none if it says that it is unavailable.
    pub readable: Vec<Said>,
    /// How many messages the report admits to leaving out.
    pub omitted: usize,
    /// Whether the plan had the whole history, and the assembly if there is an engine.
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attempt {
    pub phase: Phase,
    pub(super) kind: Kind,
    pub(super) request: Said,
    pub(super) thread: u8,
    pub(super) opened: Opened,
    /// The bound thread when this one was planned.
    pub(super) saw: Option<usize>,
    pub(super) planned: Option<Planned>,
    /// Its fact is also the turn's number.
    pub(super) answer: Option<Said>,
    pub(super) ending: Step,
    pub(super) retry: Option<Retry>,
}

impl Attempt {
    /// `None` if there is no occasion for this kind of turn.
    pub fn begin(world: &mut World, kind: Kind) -> Option<Self> {
        let words = match kind {
            Kind::FailedAssembly if world.engine == EngineMode::None => return None,
            Kind::Irreplaceable if world.binding.is_none() => return None,
            Kind::SmallTalk => Words::SmallTalk,
            Kind::Question => {
                let thread = &world.threads[world.bound_thread()?];
                let is_lacking = |said: &&Said| said.words == Words::Unique && !thread.knows(said);
                Words::About(world.transcript.iter().find(is_lacking).filter(|_| thread.may_lack)?.fact)
            }
            _ => Words::Unique,
        };
        let request = Said { has_own_key: world.host == Host::StoresFirst, ..world.say(Role::User, words) };
        if request.has_own_key {
            world.transcript.push(request.clone());
        }
        Some(Self {
            phase: Phase::Open,
            kind,
            request,
            thread: 0,
            opened: Opened::Started,
            saw: None,
            planned: None,
            answer: None,
            ending: Step::Next,
            retry: None,
        })
    }

    pub(super) fn engine(&self, world: &World) -> Option<Engine> {
        let mode = match world.engine {
            EngineMode::None => return None,
            _ if self.kind == Kind::FailedAssembly => Mode::Unknown,
            EngineMode::PerTurn => Mode::PerTurn,
            EngineMode::Bootstrap(epoch) => {
                Mode::Bootstrap(Epoch { epoch: epoch.to_string(), fingerprint: None })
            }
        };
        Some(Engine { id: "engine".into(), mode, ..Engine::default() })
    }
}

/// What only the engine can tell a thread.
pub fn engine_summary(engine: EngineMode) -> Said {
    let fact = if let EngineMode::Bootstrap(epoch) = engine { 62 + epoch } else { 61 };
    Said::new(fact, Role::CompactionSummary, Words::Unique)
}
