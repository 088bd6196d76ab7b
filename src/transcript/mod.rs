//! The conversation: its messages, where they come from, and which of them repeat each other.

mod decode;
pub mod echo;
pub mod envelope;
mod file;
mod mark;
mod message;
mod row;
mod source;
mod threads;
mod value;
mod view;

pub use decode::{BULKY_BYTES, Detail, MAX_PARTS, decode};
pub use file::{SessionFile, parse_json};
pub use mark::Mark;
pub use message::{Message, Mirror, Part, Role};
pub use row::{Kind, Row};
pub use source::{MAX_MESSAGES, Messages, Source, Unavailable};
pub use threads::Threads;
pub use value::{Field, MESSAGE_LEVELS, Value};
pub use view::{Probe, ToolLink, Transcript};
