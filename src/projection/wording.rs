//! A message in words: its label and its body.

use std::borrow::Cow;

use super::mask::{Masker, without_data_urls};
use super::quote::{inline, quote};
use crate::transcript::{Message, Part, Role};

const USUAL_LABEL_BYTES: usize = 32;

/// How much of the tool traffic a thread may see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToolTraffic {
    Full,
    /// All but content from outside, such as a web page.
    #[default]
    Local,
    /// Also without the values of arguments.
    Results,
    /// The names of the tools alone.
    Names,
}

/// What a message's text may show.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    pub masker: Masker,
    pub tool_traffic: ToolTraffic,
}

pub struct Body {
    pub text: String,
    pub secrets: usize,
    /// How many parts were withheld.
    pub withheld: usize,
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

/// A message's parts as one text, with its tool traffic masked.
pub fn body(message: Message, wording: &Wording) -> Body {
    let masker = &wording.masker;
    let (mut text, mut secrets) = (String::new(), 0);
    let (mut largest_call, mut words_end, mut head_end, mut tail_start) = (0, 0, 0, None);
    for (index, part) in message.parts.into_iter().enumerate() {
        if index > 0 {
            text.push('\n');
        }
        let start = text.len();
        match part {
            Part::Text(words) => {
                append(&mut text, words, without_data_urls);
                (words_end, tail_start) = (text.len(), tail_start.or(Some(start)));
            }
            Part::Output(output) => {
                if matches!(message.role, Role::User | Role::Assistant) {
                    text.push_str("tool result: ");
                }
                append(&mut text, output, |output| masker.output(output, &mut secrets));
            }
            Part::Call { name, arguments } => {
                text.extend(["tool call: ", &inline(&name)]);
                if let Some(arguments) = arguments {
                    text.extend([" ", &masker.arguments(&arguments, &mut secrets)]);
                }
                if text.len() - start > largest_call {
                    (largest_call, head_end, tail_start) = (text.len() - start, words_end, None);
                }
            }
            Part::Attachment(kind) => text.extend(["(", &inline(&kind), ")"]),
        }
    }
    let words = Words { head: head_end, tail: tail_start.map_or(0, |start| text.len() - start) };
    Body { text, secrets, withheld: 0, words: (largest_call > 0 && words_end > 0).then_some(words) }
}

/// The texts of a message that relevance may look at: nothing that `body` would withhold.
pub fn searchable<'m>(message: &'m Message, _wording: &Wording) -> impl Iterator<Item = &'m str> {
    message.texts().chain(message.name.as_deref())
}

/// Most messages are one part that needs no change, and it is not copied.
fn append(text: &mut String, part: String, rewrite: impl FnOnce(&str) -> Cow<str>) {
    match rewrite(&part) {
        Cow::Borrowed(_) if text.is_empty() => *text = part,
        rewritten => text.push_str(&rewritten),
    }
}

/// `[user]`, `[user: Ada id 7]`, `[toolResult: bash, failed]`.
pub fn label(message: &Message, _times: u32) -> String {
    let mut text = String::with_capacity(USUAL_LABEL_BYTES);
    text.extend(["[", message.role.as_str()]);
    if let Some(name) = &message.name {
        text.extend([": ", &quote(&inline(name))]);
    }
    if message.failed && message.role != Role::Assistant {
        text.push_str(if message.name.is_some() { ", failed" } else { ": failed" });
    }
    text + "]\n"
}
