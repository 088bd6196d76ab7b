//! Send a Codex thread what it lacks. Record only what it received.
//!
//! Imports point one way: `node` → [`turn`] → [`thread`] → [`coverage`] and [`projection`] → [`transcript`].

#[forbid(unsafe_code)]
pub mod coverage;
#[forbid(unsafe_code)]
pub mod projection;
#[forbid(unsafe_code)]
pub mod thread;
#[forbid(unsafe_code)]
pub mod transcript;
#[forbid(unsafe_code)]
pub mod turn;

#[cfg(feature = "node")]
pub mod node;
