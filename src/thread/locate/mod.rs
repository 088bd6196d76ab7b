//! The first stage: where in the history is the thread?

mod anchor;
mod landmarks;
mod position;
mod rewind;
mod spans;
mod turns;

pub use position::{Location, Position, find_anchor_and_turns, locate};
pub use spans::{Layout, Span};
