//! A message in words: its label and its body. Tool traffic is withheld and masked here, and nowhere else.

mod body;
mod label;
mod traffic;

pub use self::body::{Body, body};
pub use self::label::label;
pub use self::traffic::{ToolTraffic, Wording, searchable};
