//! OpenClaw's message shapes, read the same way from JavaScript objects and from JSON.
//!
//! This reads only what is stored. What the text means is left to `everyday`.

mod content;
mod keys;
mod media;
mod sender;

use super::form::Form;
use super::message::{Message, Part, Role};
use super::value::{Field, Value};

pub use self::content::MAX_PARTS;

pub fn decode<'a>(value: impl Value<'a>) -> Message {
    if value.is_set(Field::Excluded) {
        return Message::default();
    }
    let (role, name) = match value.text_of(Field::Role).as_deref() {
        None | Some("hookMessage") => (Role::Custom, None),
        Some("tool" | "function") => (Role::ToolResult, None),
        Some(name) => match Role::ALL.into_iter().find(|role| role.as_str() == name) {
            Some(role) => (role, None),
            None => (Role::Custom, Some(name.to_owned())),
        },
    };
    let mut message = Message { role, name, ..Message::default() };
    let host = value.get(Field::Host);
    decode_text(&mut message, value);
    keys::read(&mut message, value, host);
    message.is_marked_outside = host.is_some_and(|host| host.text_of(Field::ContentSource).is_some());
    match message.role {
        Role::User if is_only_tool_output(&message) => message.role = Role::ToolResult,
        Role::User => {
            sender::read(&mut message, value, host);
            media::read(&mut message, host);
            message.steered = host.is_some_and(|host| host.get(Field::SteerTarget).is_some());
        }
        Role::Assistant => read_delivery(&mut message, value),
        _ => {}
    }
    message
}

/// Reads the time and the parts of a message whose role is known.
pub(super) fn decode_text<'a>(message: &mut Message, value: impl Value<'a>) {
    message.time = value.get(Field::Timestamp).and_then(time);
    content::read(message, value);
}

/// A timestamp is milliseconds since 1970, or an ISO string.
fn time<'a>(timestamp: impl Value<'a>) -> Option<i64> {
    match timestamp.text() {
        Some(text) => text.parse().ok().map(jiff::Timestamp::as_millisecond),
        None => timestamp.number().map(|milliseconds| milliseconds as i64),
    }
}

/// Some providers store tool results as parts of a user message. The user did not say them.
fn is_only_tool_output(message: &Message) -> bool {
    let has_output = message.parts.iter().any(|part| matches!(part, Part::Output(_)));
    message.words().next().is_none() && (has_output || !message.results.is_empty())
}

/// Reads who delivered an answer, and how it ended.
fn read_delivery<'a>(message: &mut Message, value: impl Value<'a>) {
    match value.text_of(Field::Model).as_deref() {
        Some("delivery-mirror") => {
            message.delivered = true;
            message.belongs_to =
                value.get(Field::DeliveryMirror).and_then(|mirror| mirror.mark_of(Field::ToolCallId));
        }
        Some("gateway-injected") => {
            message.delivered = true;
            message.form = Form::Injected;
        }
        _ => {}
    }
    if let Some(reason @ ("error" | "aborted")) = value.text_of(Field::StopReason).as_deref() {
        if message.form != Form::Reasoning {
            message.form = Form::BrokenOff;
        }
        message.failed = reason == "error" && message.mirror.is_some();
    }
}
