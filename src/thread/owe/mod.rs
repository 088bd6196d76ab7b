//! The second stage: what is each message to this thread? One computation serves every kind of thread.

mod align;
mod answered;
mod assembly;
mod debt;
mod fates;
mod request;
mod state;

pub use answered::answered_on;
pub use assembly::{Assembled, Offer, original_of};
pub use debt::{Debt, Reach, owe};
pub use request::CurrentRequest;
pub use state::ThreadState;
