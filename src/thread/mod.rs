//! The three calls that carry a turn, and the binding that they guard.

mod anchor;
mod assembly;
mod binding;
mod coverage;
mod decide;
mod filter;
mod lacking;
mod locate;
mod overflow;
mod plan;
mod receipt;
mod report;
mod settle;
mod tools;
mod turn;

pub use binding::{Binding, BoundEngine, Engine, Epoch, Fault, Stored};
pub use coverage::Coverage;
pub use decide::{Circumstances, Decision, decide_thread};
pub use filter::{Exclude, PlainMessage, continuity_messages, find_messages};
pub use overflow::{Failure, Retry, is_overflow};
pub use plan::{Opened, Plan, PlanInput, PlanKind, Thread, plan_turn};
pub use receipt::{Claim, Receipt};
pub use report::{Report, Run};
pub use settle::{Change, Outcome, Settlement, settle_turn};
pub use tools::{Tools, fingerprint_tools};

use crate::projection::MAX_INPUT_CHARS;
use crate::transcript::{Source, Unavailable};

/// A history, or why there is none.
pub type History<'a> = Result<&'a mut dyn Source, Unavailable>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "prompt: with budget.reservedChars and what must be added it is over Codex's limit of \
        {MAX_INPUT_CHARS} characters; shorten the request, or attach it as a file"
    )]
    PromptTooLarge,
    #[error(
        "replaceable is false, but the thread cannot be resumed: {0}; undo that change, or release the thread"
    )]
    NotReplaceable(String),
}
