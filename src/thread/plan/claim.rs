//! What passes from a plan to its settling, and from there to a retry's plan.

use serde::{Deserialize, Serialize};

use crate::coverage::Promise;
use crate::thread::engine::BoundEngine;
use crate::thread::opened::Thread;
use crate::transcript::Mark;

/// What a plan would give its thread, and all else that settling needs to know of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Claim {
    pub(in crate::thread) thread: Thread,
    /// The digest of the binding that the plan saw.
    pub(in crate::thread) saw: Option<Mark>,
    pub(in crate::thread) promise: Promise,
    /// The engine to record, with the epoch that this text carries.
    pub(in crate::thread) engine: Option<BoundEngine>,
    /// How many attempts overflowed before this one.
    pub(in crate::thread) retries: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Retry {
    pub attempt: u32,
    pub transient: bool,
    pub(in crate::thread) most_tokens: Option<usize>,
    /// The turns that overflowed, and the key of their request.
    pub(in crate::thread) turns: Vec<Mark>,
    pub(in crate::thread) key: Option<Mark>,
}
