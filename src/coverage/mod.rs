//! The stored record of what a thread holds. It has hashes and counts, and never a message's text.
//!
//! Coverage is an [`Anchor`] in the transcript, the [`Turn`]s acknowledged since, and the [`Stretch`]es before the
//! anchor that the thread does not hold. Only a [`Receipt`] can make it claim more.

mod anchor;
mod holding;
mod names;
mod pin;
mod receipt;
mod record;
mod stretch;
mod turn;
mod version_1;

pub use anchor::{Anchor, Start};
pub use holding::{Due, Holding, Sent};
pub use names::{Name, Names};
pub use pin::Pin;
pub use receipt::{Delivery, Payload, Promise, Receipt};
pub use record::{Compaction, Coverage};
pub use stretch::{Edge, Stretch, StretchFate};
pub use turn::{Trace, Turn};
