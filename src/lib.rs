//! Send a Codex thread what it lacks. Record only what it received.
//!
//! Imports point one way: `node` → [`turn`] → [`thread`] → [`projection`] → [`transcript`].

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
