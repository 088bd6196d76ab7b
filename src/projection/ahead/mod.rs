//! Counting is the slowest part of a projection, so it begins early and is shared with a second thread.
//!
//! All of this only fills the memo of counts. A wrong guess costs time and changes no result.

mod counter;
mod step;

pub use self::counter::Counter;
pub use self::step::Step;
