//! A message in words: its label and its body.

use super::mask::{Masker, without_data_urls};
use super::quote::{inline, quote};
use crate::transcript::{Message, Part, Role};

pub struct Written {
    pub secrets: usize,
    /// If it has both words and tool calls.
    pub words: Option<Words>,
}

/// The bytes at each end of a body that hold the words around its largest tool call.
#[derive(Clone, Copy, Default)]
pub struct Words {
    pub head: usize,
    pub tail: usize,
}

impl Words {
    pub fn bytes(self) -> usize {
        self.head + self.tail
    }
}

/// Writes a message's parts as one text, with its tool traffic masked.
pub fn write_body(text: &mut String, message: &Message, masker: &Masker) -> Written {
    let secrets = &mut 0;
    let body = text.len();
    let (mut largest_call, mut words_end, mut head_end, mut tail_start) = (0, body, body, None);
    for (index, part) in message.parts.iter().enumerate() {
        if index > 0 {
            text.push('\n');
        }
        let start = text.len();
        match part {
            Part::Text(words) => {
                text.push_str(&without_data_urls(words));
                (words_end, tail_start) = (text.len(), tail_start.or(Some(start)));
            }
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
                if text.len() - start > largest_call {
                    (largest_call, head_end, tail_start) = (text.len() - start, words_end, None);
                }
            }
            Part::Attachment(kind) => text.extend(["(", &inline(kind), ")"]),
            Part::Unread(_) => {}
        }
    }
    let words = Words { head: head_end - body, tail: tail_start.map_or(0, |start| text.len() - start) };
    Written { secrets: *secrets, words: (largest_call > 0 && words_end > body).then_some(words) }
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
