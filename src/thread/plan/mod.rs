//! Once the thread is open: what must it be told, and what will it hold then?

mod claim;
mod delivery;
mod input;
mod listing;
mod naming;
mod occasion;
mod output;
mod planner;
mod reason;
mod report;
mod stretches;
mod treated;

pub use claim::{Claim, Retry};
pub use input::PlanInput;
pub use output::{Plan, PlanKind};
pub use planner::plan_turn;
pub use report::{Echo, Report};
