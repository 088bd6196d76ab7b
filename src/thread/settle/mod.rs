//! When the turn has ended: what may the binding claim, and is there another attempt?

mod outcome;
mod overflow;
mod settlement;

pub use outcome::Outcome;
pub use overflow::{Failure, is_overflow};
pub use settlement::{Change, Sent, Settlement, record_compaction, settle_turn};
