//! A host that makes the three calls, and a Codex that behaves as the real one was seen to.

mod open;
mod plan;
mod run;
mod settle;
mod state;

pub use state::Attempt;

use crate::steps::{Bug, Phase, Step};
use crate::world::World;

impl Attempt {
    /// Gives the attempt back, unless it has ended.
    pub fn take(mut self, step: Step, world: &mut World, bug: Option<Bug>) -> Option<Self> {
        if step == Step::Crash {
            world.is_disturbed = true;
            if matches!(self.phase, Phase::Mirror | Phase::Settle) {
                world.threads[usize::from(self.thread)].is_in_doubt = true;
            }
            return None;
        }
        self.phase = match self.phase {
            Phase::Open => self.open(world, step)?,
            Phase::Plan => self.plan(world, step, bug),
            Phase::Send => self.send(world, step),
            Phase::Mirror => self.mirror(world, step),
            Phase::Settle => self.settle(world, bug)?,
        };
        Some(self)
    }
}
