//! A stored message, read as a person would read it.

use std::borrow::Cow;

use super::envelope;
use super::message::{Message, Part, Role};
use super::source::Origin;

/// Takes out of a stored message what nobody said.
pub fn interpret(mut message: Message, _origin: Origin) -> Message {
    for part in message.parts.iter_mut().filter(|_| message.role == Role::User) {
        if let Part::Text(text) = part
            && let Cow::Owned(stripped) = envelope::strip(text)
        {
            *text = stripped;
        }
    }
    message
}
