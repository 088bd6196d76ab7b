//! A context engine: the one of this turn, and the one that a binding names.

use serde::{Deserialize, Serialize};

use crate::transcript::Mark;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Epoch {
    pub epoch: String,
    pub fingerprint: Option<String>,
}

/// How an engine wants its assembly delivered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Assembling failed, so the engine has not said.
    Unknown,
    #[default]
    PerTurn,
    /// Once for each thread and epoch.
    Bootstrap(Epoch),
}

/// The engine of this turn.
#[derive(Clone, Debug, Default)]
pub struct Engine {
    pub id: String,
    pub policy_fingerprint: Option<String>,
    pub mode: Mode,
    /// What it left out of its assembly was left out on purpose.
    pub is_authoritative: bool,
}

/// The engine that a binding names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BoundEngine {
    pub id: String,
    pub policy_fingerprint: Option<String>,
    /// Hosts stamp this before the turn starts, so alone it proves nothing.
    pub epoch: Option<Epoch>,
}

impl Epoch {
    /// How coverage remembers this epoch of an engine.
    pub(super) fn mark(&self, engine_id: &str) -> Mark {
        Mark::of(engine_id).and(&self.epoch).and(self.fingerprint.as_deref().unwrap_or_default())
    }
}

impl Engine {
    pub(super) fn epoch(&self) -> Option<&Epoch> {
        match &self.mode {
            Mode::Bootstrap(epoch) => Some(epoch),
            Mode::Unknown | Mode::PerTurn => None,
        }
    }

    pub(super) fn epoch_mark(&self) -> Option<Mark> {
        self.epoch().map(|epoch| epoch.mark(&self.id))
    }

    pub(super) fn bound(&self, epoch: Option<Epoch>) -> BoundEngine {
        BoundEngine { id: self.id.clone(), policy_fingerprint: self.policy_fingerprint.clone(), epoch }
    }
}
