//! A message in words: its label and its body.

use super::mask::{Masker, without_data_urls};
use super::quote::{inline, quote};
use crate::transcript::{Message, Part, Role};

/// Writes a message's parts as one text, with its tool traffic masked. Gives the number of secrets.
pub fn write_body(text: &mut String, message: &Message, masker: &Masker) -> usize {
    let secrets = &mut 0;
    for (index, part) in message.parts.iter().enumerate() {
        if index > 0 {
            text.push('\n');
        }
        match part {
            Part::Text(words) => text.push_str(&without_data_urls(words)),
            Part::Output(output) => {
                let is_among_words = matches!(message.role, Role::User | Role::Assistant);
                text.extend([
                    if is_among_words { "tool result: " } else { "" },
                    &masker.output(output, secrets),
                ]);
            }
            Part::Call { name, arguments } => {
                text.extend(["tool call: ", &inline(name)]);
                if let Some(arguments) = arguments {
                    text.extend([" ", &masker.arguments((**arguments).clone(), secrets)]);
                }
            }
            Part::Attachment(kind) => text.extend(["(", &inline(kind), ")"]),
            Part::Unread(_) => {}
        }
    }
    *secrets
}

/// `[user]`, `[user: Ada id 7]`, `[toolResult: bash, failed]`.
pub fn write_label(text: &mut String, message: &Message) {
    text.extend(["[", message.role.as_str()]);
    if let Some(name) = &message.name {
        text.extend([": ", &quote(&inline(name))]);
    }
    if message.failed && message.role != Role::Assistant {
        text.push_str(if message.name.is_some() { ", failed" } else { ": failed" });
    }
    text.push_str("]\n");
}

/// About where the first tool call starts in the body, if words come before it.
pub fn words_before_call(message: &Message) -> Option<usize> {
    let call = message.parts.iter().position(|part| matches!(part, Part::Call { .. }))?;
    let words = message.parts[..call]
        .iter()
        .map(|part| if let Part::Text(words) = part { words.len() + 1 } else { 0 });
    Some(words.sum()).filter(|&bytes| bytes > 0)
}
