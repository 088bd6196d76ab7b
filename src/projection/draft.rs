//! One message as it appears in the envelope: whole, or with its middle cut out.

use super::entry::{Entry, SEPARATOR};
use super::quote::quote;
use super::room::{MAX_INPUT_CHARS, Room};
use super::tokens::{MOST_TOKEN_BYTES, recount_tokens, utf16_length};
use super::wording::{Body, Wording, Words, body, label};
use crate::transcript::{Message, Part};

/// A clip that shows less than this is of no use.
const FEWEST_CLIP_BYTES: usize = 48;
const FEWEST_CALL_BYTES: usize = 160;
/// More than this can never be shown, so it is not kept in memory.
const MOST_BYTES: usize = 4 * MAX_INPUT_CHARS + 8;

/// A message's text, masked and quoted.
pub struct Draft {
    pub entry: Entry,
    /// Characters already cut from the middle of the body.
    dropped: usize,
    /// A clip that can hold these cuts the tool calls alone.
    words: Option<Words>,
    pub attachments: usize,
    pub secrets: usize,
    pub lacks_calls: bool,
}

/// A draft at one size.
#[derive(Clone, Debug)]
pub struct Block {
    /// `None` for the whole message.
    pub clip: Option<String>,
    pub is_attachable: bool,
    pub tokens: usize,
    pub weight: usize,
}

impl Block {
    pub fn is_complete(&self) -> bool {
        self.clip.is_none() && self.is_attachable
    }
}

impl Draft {
    pub fn new(message: Message, wording: &Wording) -> Self {
        let label = label(&message, 1);
        let attachments = message.parts.iter().filter(|part| matches!(part, Part::Attachment(_))).count();
        let Body { mut text, secrets, words, .. } = body(message, wording);
        let mut dropped = 0;
        if text.len() > MOST_BYTES {
            let (head, middle, tail) = split(&text, MOST_BYTES / 2, MOST_BYTES / 2);
            (dropped, text) = (middle.chars().count(), [head, tail].concat());
        }
        Self { entry: Entry::new(&label, text), dropped, words, attachments, secrets, lacks_calls: false }
    }

    pub fn without_calls(mut message: Message, wording: &Wording) -> Self {
        message.parts.retain(|part| !matches!(part, Part::Call { .. }));
        message.parts.push(Part::Text("(tool calls omitted)".into()));
        Self { lacks_calls: true, ..Self::new(message, wording) }
    }

    pub fn length(&self, block: &Block) -> usize {
        block.clip.as_deref().map_or(self.entry.length(), utf16_length)
    }

    pub fn text<'a>(&'a self, block: &'a Block) -> &'a str {
        block.clip.as_deref().unwrap_or(self.entry.text())
    }

    /// The whole message, if it weighs at most `cap`. Its attachments get room if there is any.
    pub fn whole(&mut self, cap: usize, room: &Room) -> Option<Block> {
        let tokens = if room.is_exact { self.entry.tokens_within(cap)? } else { self.entry.text().len() };
        let extra = self.attachments.saturating_mul(room.tokens_per_attachment);
        [(true, tokens.saturating_add(extra)), (false, tokens)]
            .into_iter()
            .map(|(is_attachable, tokens)| Block {
                clip: None,
                is_attachable,
                tokens,
                weight: room.weigh(tokens, self.entry.length()),
            })
            .find(|block| block.weight <= cap && self.dropped == 0)
    }

    /// Its words whole and a little of its tool calls, if that weighs at most `cap`.
    pub fn words(&self, cap: usize, room: &Room) -> Option<Block> {
        let bytes = self.words?.bytes() + FEWEST_CALL_BYTES;
        let is_plausible = bytes < self.entry.body().len() && bytes <= cap.saturating_mul(MOST_TOKEN_BYTES);
        is_plausible.then(|| self.clip_to(bytes, room)).filter(|block| block.weight <= cap)
    }

    /// As much of the message as weighs at most `cap`.
    pub fn fit(&mut self, cap: usize, room: &Room) -> Option<Block> {
        self.whole(cap, room).or_else(|| self.clip(cap, room))
    }

    /// Tokens are usually close to linear in bytes, so a correction or two find the size. If not, bisection does.
    fn clip(&self, cap: usize, room: &Room) -> Option<Block> {
        const CORRECTIONS: usize = 3;
        let aim = cap - cap / 32;
        let mut untried = FEWEST_CLIP_BYTES..self.entry.body().len() + usize::from(self.dropped > 0);
        let mut guess = self.entry.tally.bytes_for(aim);
        let mut best: Option<Block> = None;
        for attempt in 0.. {
            if untried.is_empty() || best.as_ref().is_some_and(|best| best.weight >= cap - cap / 16) {
                break;
            }
            let bytes = match attempt {
                ..CORRECTIONS => guess.clamp(untried.start, untried.end - 1),
                _ => untried.start.midpoint(untried.end).min(2 * untried.start),
            };
            let block = self.clip_to(bytes, room);
            guess = bytes.saturating_mul(aim) / block.weight;
            if block.weight <= cap {
                (untried.start, best) = (bytes + 1, Some(block));
            } else {
                untried.end = bytes;
            }
        }
        best
    }

    fn clip_to(&self, bytes: usize, room: &Room) -> Block {
        let words = self.words.filter(|words| words.bytes() + FEWEST_CALL_BYTES <= bytes).unwrap_or_default();
        let share = (bytes - words.bytes()) / 2;
        let (head, middle, tail) = split(self.entry.body(), words.head + share, words.tail + share);
        let missing = middle.chars().count() + self.dropped;
        // Quoting comes last, because a cut can turn harmless text into a mark or a mention.
        let body = format!("{head}\n[{missing} characters omitted]\n{tail}");
        let text = [self.entry.label(), &quote(&body), SEPARATOR].concat();
        let tokens = recount_tokens(&text);
        let weight = room.weigh(tokens, utf16_length(&text));
        Block { clip: Some(text), is_attachable: room.tokens_per_attachment == 0, tokens, weight }
    }
}

/// A head and a tail of at most so many bytes, and the middle between them.
fn split(text: &str, head: usize, tail: usize) -> (&str, &str, &str) {
    let head = text.floor_char_boundary(head);
    let tail = text.ceil_char_boundary(text.len().saturating_sub(tail)).max(head);
    (&text[..head], &text[head..tail], &text[tail..])
}
