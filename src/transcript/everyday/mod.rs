//! A stored message, read as a person would read it.
//!
//! This looks at one message alone, and at every message of a history. Ordinary text passes with a few byte searches.

mod blocks;
mod command;
mod decoration;
mod events;
mod fences;
mod formats;
mod host_prompt;
mod lines;
mod prompt;
mod reply;

use super::message::{Message, Role};
use super::source::Origin;
use super::speaker::Speaker;

/// Finds out who spoke, and takes out of a stored message what nobody said.
pub fn interpret(mut message: Message, origin: Origin) -> Message {
    if origin == Origin::Engine && is_summary(&message) {
        message.speaker = Speaker::Summary;
        return message;
    }
    match message.role {
        Role::User => prompt::interpret(&mut message),
        Role::Assistant => reply::interpret(&mut message),
        Role::Custom => fences::split_note(&mut message),
        _ => {}
    }
    fences::mark_outside_content(&mut message);
    message
}

/// The context engine lossless-claw keeps its summaries in ordinary messages.
fn is_summary(message: &Message) -> bool {
    let after_tag = message.words().next().and_then(|words| words.trim_start().strip_prefix("<summary"));
    message.speaker == Speaker::Role && after_tag.is_some_and(|rest| rest.starts_with([' ', '>', '\n']))
}
