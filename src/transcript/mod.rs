//! The conversation: its messages, where they come from, and which of them repeat each other.

mod decode;
pub mod echo;
pub mod envelope;
mod file;
mod mark;
mod message;
mod row;
mod source;
mod view;

pub use decode::{Detail, Field, Value, decode};
pub use file::{SessionFile, parse_json};
pub use mark::Mark;
pub use message::{Message, Mirror, Part, Role};
pub use row::{Kind, Row};
pub use source::{MAX_MESSAGES, Messages, Source, Unavailable};
pub use view::{Probe, ToolLink, Transcript};
