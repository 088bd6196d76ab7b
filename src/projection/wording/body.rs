use std::borrow::Cow;

use serde_json::{Map, Value};

use super::traffic::{Withheld, Wording};
use crate::projection::mask::{Masker, UNCHECKED, without_data_urls};
use crate::projection::quote::{inline, without_withheld_marks};
use crate::transcript::{Message, Part, Role, parse_json};

/// A longer name of an argument, or one that is no identifier, may be data.
const LONGEST_ARGUMENT_NAME: usize = 32;

#[derive(Default)]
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

/// A message's parts as one text, with its tool traffic withheld or masked.
pub fn body(mut message: Message, wording: &Wording) -> Body {
    let mut body = Body::default();
    let is_speech = matches!(message.role, Role::User | Role::Assistant) && !message.speaker.is_tool();
    let mut around = WordsAroundCall::default();
    for index in 0..message.parts.len() {
        let withheld = wording.tool_traffic.withholds(&message, index);
        if index > 0 {
            body.text.push('\n');
        }
        let start = body.text.len();
        match &mut message.parts[index] {
            Part::Text(words) => {
                body.append(std::mem::take(words), without_data_urls);
                around.add_words(start, body.text.len());
            }
            Part::Output(output) => {
                if is_speech {
                    body.text.push_str("tool result: ");
                }
                match withheld {
                    Some(withheld) => body.mark(withheld, ""),
                    None => body.add_output(std::mem::take(output), &wording.masker),
                }
            }
            Part::Call { name, arguments } => {
                body.text.extend(["tool call: ", &without_withheld_marks(&inline(name))]);
                if let Some(arguments) = arguments {
                    body.text.push(' ');
                    match withheld {
                        Some(withheld) => body.mark(withheld, arguments),
                        None => body.add_arguments(arguments, &wording.masker),
                    }
                }
                around.add_call(body.text.len() - start);
            }
            Part::Attachment(kind) => match withheld {
                Some(withheld) => body.mark(withheld, ""),
                None => body.text.push_str(&without_withheld_marks(&format!("({})", inline(kind)))),
            },
        }
    }
    body.words = around.words(body.text.len());
    body
}

impl Body {
    /// Most messages are one part that needs no change, and it is not copied.
    fn append(&mut self, mut part: String, rewrite: impl FnOnce(&str) -> Cow<str>) {
        if let Cow::Owned(quoted) = without_withheld_marks(&part) {
            part = quoted;
        }
        match rewrite(&part) {
            Cow::Borrowed(same) if self.text.is_empty() && same.len() == part.len() => self.text = part,
            rewritten => self.text.push_str(&rewritten),
        }
    }

    fn add_output(&mut self, output: String, masker: &Masker) {
        let (start, mut secrets) = (self.text.len(), 0);
        self.append(output, |output| masker.output(output, &mut secrets));
        self.secrets += secrets;
        self.withheld += usize::from(&self.text[start..] == UNCHECKED);
    }

    fn add_arguments(&mut self, json: &str, masker: &Masker) {
        let json = without_withheld_marks(json);
        let masked = masker.arguments(&json, &mut self.secrets);
        self.withheld += usize::from(masked == UNCHECKED);
        self.text.push_str(&masked);
    }

    fn mark(&mut self, withheld: Withheld, arguments: &str) {
        self.withheld += 1;
        match withheld {
            Withheld::Output => self.text.push_str("(output withheld)"),
            Withheld::Outside => self.text.push_str("(outside content withheld)"),
            Withheld::Command => self.text.push_str("(command withheld)"),
            Withheld::Arguments => self.text.push_str("(arguments withheld)"),
            Withheld::Values => match argument_names(arguments) {
                Some(names) => self.text.extend(["(values withheld: ", &names, ")"]),
                None => self.text.push_str("(arguments withheld)"),
            },
        }
    }
}

/// `cmd, cwd`, if the arguments are an object with ordinary names.
fn argument_names(json: &str) -> Option<String> {
    let arguments: Map<String, Value> = parse_json(json)?;
    let names: Vec<&str> = arguments.keys().map(String::as_str).collect();
    let is_ordinary = |name: &&str| {
        name.len() <= LONGEST_ARGUMENT_NAME
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    (!names.is_empty() && names.iter().all(is_ordinary)).then(|| names.join(", "))
}

/// Finds the words before and after a body's largest tool call, as the body grows.
#[derive(Default)]
struct WordsAroundCall {
    largest_call: usize,
    words_end: usize,
    head_end: usize,
    tail_start: Option<usize>,
}

impl WordsAroundCall {
    fn add_words(&mut self, start: usize, end: usize) {
        self.words_end = end;
        self.tail_start.get_or_insert(start);
    }

    fn add_call(&mut self, bytes: usize) {
        if bytes > self.largest_call {
            self.largest_call = bytes;
            self.head_end = self.words_end;
            self.tail_start = None;
        }
    }

    fn words(&self, body_bytes: usize) -> Option<Words> {
        let tail = self.tail_start.map_or(0, |start| body_bytes - start);
        (self.largest_call > 0 && self.words_end > 0).then_some(Words { head: self.head_end, tail })
    }
}
