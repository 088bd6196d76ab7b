//! The conversation: its messages, where they come from, and which of them are noise.

mod age;
mod decode;
pub mod envelope;
mod everyday;
mod fate;
mod file;
mod history;
mod identity;
mod json;
mod mark;
mod message;
mod noise;
mod row;
mod source;
mod start;
mod threads;
mod tree;
mod value;
mod view;

pub use age::Age;
pub use decode::{MAX_PARTS, decode};
pub use fate::{Fate, Noise};
pub use file::SessionFile;
pub use history::History;
pub use identity::Identity;
pub use json::parse_json;
pub use mark::Mark;
pub use message::{Message, Mirror, Part, Role};
pub use noise::{Verdict, sift};
pub use row::{BULKY_BYTES, Kind, Row};
pub use source::{MAX_MESSAGES, Messages, Origin, Source, Unavailable};
pub use threads::Threads;
pub use tree::{Node, Shape, Tree};
pub use value::{Field, MESSAGE_LEVELS, Value};
pub use view::{Probe, ToolLink, Transcript};
