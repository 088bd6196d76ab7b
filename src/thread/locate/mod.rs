//! The first stage: where in the history is the thread?

mod anchor;
mod position;
mod spans;
mod turns;

pub use position::{Location, Position, locate};
pub use spans::{Layout, Span};
