//! The fields of OpenClaw's binding that continuity reads or writes.

use serde::Serialize;

use super::engine::{BoundEngine, Epoch};
use crate::coverage::Coverage;
use crate::transcript::Mark;

/// What a binding has in its `coverage` field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stored {
    #[default]
    Nothing,
    Unreadable,
    Coverage(Box<Coverage>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Binding {
    pub thread_id: String,
    pub tools_fingerprint: Option<String>,
    pub engine: Option<BoundEngine>,
    pub stored: Stored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    #[error("coverage is corrupt or from a newer release; it is ignored, so history may be sent again")]
    CoverageUnreadable,
    #[error("coverage was recorded for another thread; it is ignored, so history may be sent again")]
    CoverageOfAnotherThread,
    #[error("contextEngine.projection.epoch has no receipt; the next turn bootstraps a new thread")]
    EpochWithoutReceipt,
}

impl Binding {
    /// The coverage, if it can be read and is this thread's.
    pub fn coverage(&self) -> Option<&Coverage> {
        match &self.stored {
            Stored::Coverage(coverage) if coverage.thread() == Mark::of(&self.thread_id) => Some(coverage),
            _ => None,
        }
    }

    /// The epoch, if the binding names it, the coverage has its receipt, and Codex has not compacted it away.
    pub fn held_epoch(&self) -> Option<&Epoch> {
        let engine = self.engine.as_ref()?;
        let epoch = engine.epoch.as_ref()?;
        let holding = self.coverage()?.holds();
        (holding.epoch == Some(epoch.mark(&engine.id)) && !holding.is_compacted()).then_some(epoch)
    }

    pub fn faults(&self) -> Vec<Fault> {
        let coverage = match self.stored {
            Stored::Unreadable => Some(Fault::CoverageUnreadable),
            Stored::Coverage(_) if self.coverage().is_none() => Some(Fault::CoverageOfAnotherThread),
            _ => None,
        };
        let is_stamped = self.engine.as_ref().is_some_and(|engine| engine.epoch.is_some());
        let epoch = (is_stamped && self.held_epoch().is_none()).then_some(Fault::EpochWithoutReceipt);
        coverage.into_iter().chain(epoch).collect()
    }

    /// The binding without any claim that has no receipt.
    #[must_use]
    pub fn without_faults(mut self) -> Self {
        let epoch = self.held_epoch().cloned();
        if let Some(engine) = &mut self.engine {
            engine.epoch = epoch;
        }
        if self.coverage().is_none() {
            self.stored = Stored::Nothing;
        }
        self
    }

    /// Changes when the thread or its coverage does, and not with the host's bookkeeping.
    pub(super) fn digest(&self) -> Mark {
        self.coverage().map_or_else(|| Mark::of(&self.thread_id), Coverage::digest)
    }
}
