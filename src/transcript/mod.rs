//! The conversation: its messages, where they come from, and which of them repeat each other.

mod age;
mod decode;
pub mod echo;
pub mod envelope;
mod file;
mod mark;
mod message;
mod row;
mod source;
mod threads;
mod tree;
mod value;
mod view;

pub use age::Age;
pub use decode::{BULKY_BYTES, Detail, MAX_PARTS, decode};
pub use file::{SessionFile, parse_json};
pub use mark::Mark;
pub use message::{Message, Mirror, Part, Role};
pub use row::{Kind, Row};
pub use source::{MAX_MESSAGES, Messages, Source, Unavailable};
pub use threads::Threads;
pub use tree::{Node, Shape, Tree};
pub use value::{Field, MESSAGE_LEVELS, Value};
pub use view::{Probe, ToolLink, Transcript};
