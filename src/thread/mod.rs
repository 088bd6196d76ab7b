//! The three calls that carry a turn, and the binding that they guard.
//!
//! A plan passes through `locate`, `owe`, the projection and `plan`. `settle` turns its receipt into coverage.

mod binding;
mod decide;
mod describe;
mod engine;
mod error;
mod filter;
#[cfg(test)]
mod fixture;
mod locate;
mod opened;
mod owe;
mod plan;
mod settle;
mod tools;

pub use binding::{Binding, Fault, Stored};
pub use decide::{Cause, Circumstances, Decision, decide_thread};
pub use describe::{Description, State, describe_thread};
pub use engine::{BoundEngine, Engine, Epoch, Mode};
pub use error::Error;
pub use filter::{Exclude, PlainMessage, continuity_messages, find_messages};
pub use opened::{Opened, Thread};
pub use plan::{Claim, Echo, Plan, PlanInput, PlanKind, Report, Retry, plan_turn};
pub use settle::{Change, Failure, Outcome, Sent, Settlement, is_overflow, record_compaction, settle_turn};
pub use tools::{Tools, fingerprint_tools};
