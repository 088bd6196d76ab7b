//! The messages that a transcript keeps in memory. Any other is read from its source again when it is needed.

use super::age::Age;
use super::kind::Kind;
use super::message::{Message, Part};
use super::row::Row;

/// Most of what a projection quotes is recent, so the newest messages stay whatever they are.
const NEWEST_BYTES: usize = 2 << 20;
/// Of older ones, a projection wants words far more often than tool traffic, which is most of a transcript's size.
const ALL_BYTES: usize = 8 << 20;
/// About what a message takes beside its text.
const OVERHEAD_BYTES: usize = 384;

#[derive(Default)]
pub struct Retained {
    /// By age.
    messages: Vec<Option<Box<Message>>>,
    bytes: usize,
}

impl Retained {
    pub fn has_room_for(&self, row: &Row, message: &Message) -> bool {
        let room = match row.kind {
            Kind::Tool | Kind::BulkyOutput | Kind::Hidden => NEWEST_BYTES,
            _ => ALL_BYTES,
        };
        self.bytes + size(message) <= room
    }

    /// Keeps a message that is older than all the others.
    pub fn push(&mut self, age: Age, message: Message) {
        self.bytes += size(&message);
        self.messages.resize(age.index(), None);
        self.messages.push(Some(Box::new(message)));
    }

    pub fn get(&self, age: Age) -> Option<&Message> {
        self.messages.get(age.index())?.as_deref()
    }

    /// Does nothing unless the message of that age is kept.
    pub fn replace(&mut self, age: Age, message: Message) {
        if let Some(Some(kept)) = self.messages.get_mut(age.index()) {
            **kept = message;
        }
    }
}

fn size(message: &Message) -> usize {
    let bytes = |part: &Part| match part {
        Part::Text(text) | Part::Output(text) | Part::Attachment(text) => text.len(),
        Part::Call { name, arguments } => name.len() + arguments.as_ref().map_or(0, String::len),
    };
    OVERHEAD_BYTES + message.parts.iter().map(bytes).sum::<usize>()
}
