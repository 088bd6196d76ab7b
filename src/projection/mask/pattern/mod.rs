//! The caller's JavaScript patterns, run within a number of steps that no pattern can exceed.
//!
//! No crate offers this: those that read JavaScript's syntax cannot be stopped, and the linear ones lack its lookarounds.
//! The search backtracks as JavaScript does, but remembers where it has failed, which makes it linear for a pattern
//! without lookarounds and backreferences. It counts steps and reads no clock, so a plan is the same on any machine.

mod class;
mod program;
mod search;
mod syntax;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use self::search::GaveUp;

use self::program::Program;
use self::syntax::Refusal;

/// An everyday pattern takes fewer than ten steps for a byte.
const STEPS_PER_BYTE: usize = 1000;
const FEWEST_STEPS_PER_TEXT: usize = 100_000;
const MOST_STEPS_PER_TEXT: usize = 25_000_000;
const STEPS_PER_PLAN: usize = 100_000_000;

#[derive(Debug, thiserror::Error)]
#[error("not a valid regular expression")]
pub struct InvalidPattern;

/// The patterns of one plan.
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    programs: Vec<Program>,
    /// Then no text can be checked.
    has_unsupported: bool,
    steps_spent: Arc<AtomicUsize>,
}

impl Patterns {
    pub fn add(&mut self, source: &str, flags: &str) -> Result<(), InvalidPattern> {
        match syntax::parse(source, flags).and_then(|tree| program::compile(&tree)) {
            Ok(program) => self.programs.push(program),
            Err(Refusal::Unsupported) => self.has_unsupported = true,
            Err(Refusal::Invalid) => return Err(InvalidPattern),
        }
        Ok(())
    }

    /// The matches of all patterns, in no order.
    pub fn find(&self, text: &str) -> Result<Vec<Range<usize>>, GaveUp> {
        if self.has_unsupported && !text.is_empty() {
            return Err(GaveUp);
        }
        let mut found = Vec::new();
        for program in &self.programs {
            let for_text =
                text.len().saturating_mul(STEPS_PER_BYTE).clamp(FEWEST_STEPS_PER_TEXT, MOST_STEPS_PER_TEXT);
            let allowed =
                for_text.min(STEPS_PER_PLAN.saturating_sub(self.steps_spent.load(Ordering::Relaxed)));
            let mut left = allowed;
            let result = search::find_all(program, text, &mut left, &mut found);
            self.steps_spent.fetch_add(allowed - left, Ordering::Relaxed);
            result?;
        }
        Ok(found)
    }
}
