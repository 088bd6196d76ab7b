//! Send a Codex thread what it lacks. Record only what it received.
//!
//! Imports point one way: `node` → [`thread`] → [`projection`] → [`transcript`].

#[forbid(unsafe_code)]
pub mod projection;
#[forbid(unsafe_code)]
pub mod thread;
#[forbid(unsafe_code)]
pub mod transcript;

#[cfg(feature = "node")]
pub mod node;
