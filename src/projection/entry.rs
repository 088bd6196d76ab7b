//! A label and its quoted body as one text, measured as far as it is asked for.

use std::borrow::Cow;

use super::ahead::Counter;
use super::memo::{Key, Memo};
use super::quote::quote;
use super::tokens::{MOST_TOKEN_BYTES, Tally, guess_tokens, recount_tokens, utf16_length};

/// Every entry ends with this and starts with `[`. No token spans such a joint, so counts add up exactly.
pub const SEPARATOR: &str = "\n\n";

/// The entries that need no quoting, which nearly all are. One lookup tells all about them.
static INERT: Memo<Size> = Memo::new();

#[derive(Clone, Copy)]
struct Size {
    length: u32,
    tokens: Option<u32>,
}

pub struct Entry {
    text: String,
    label_bytes: usize,
    quoting: Quoting,
    size: Size,
    pub tally: Tally,
}

enum Quoting {
    Needless(Key),
    /// With the body as it was.
    Done(String),
}

impl Entry {
    pub fn new(label: &str, body: String) -> Self {
        let mut text = body;
        text.reserve_exact(label.len() + SEPARATOR.len());
        text.insert_str(0, label);
        let body = label.len()..text.len();
        text.push_str(SEPARATOR);

        let key = Key::of(&text);
        let mut quoting = Quoting::Needless(key);
        let uncounted = |text: &str| Size { length: utf16_length(text) as u32, tokens: None };
        let size = INERT.recall(key).unwrap_or_else(|| match quote(&text[body.clone()]) {
            Cow::Borrowed(_) => INERT.remember(key, uncounted(&text)),
            Cow::Owned(quoted) => {
                quoting = Quoting::Done(text[body.clone()].to_owned());
                text.replace_range(body, &quoted);
                uncounted(&text)
            }
        });
        Self { text, label_bytes: label.len(), quoting, size, tally: Tally::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn label(&self) -> &str {
        &self.text[..self.label_bytes]
    }

    /// Before quoting.
    pub fn body(&self) -> &str {
        match &self.quoting {
            Quoting::Needless(_) => &self.text[self.label_bytes..self.text.len() - SEPARATOR.len()],
            Quoting::Done(body) => body,
        }
    }

    /// In UTF-16 units.
    pub fn length(&self) -> usize {
        self.size.length as usize
    }

    /// Its tokens if they are known, or else a guess. Counting then begins, unless only its start could fit `cap`.
    pub fn count_ahead(&self, counter: &mut Counter, cap: usize) -> usize {
        match self.size.tokens {
            Some(tokens) => tokens as usize,
            None if self.text.len() / MOST_TOKEN_BYTES > cap => cap,
            None => counter.recall_or_begin(&self.text).unwrap_or(guess_tokens(self.text.len())),
        }
    }

    /// Its exact count, if that is within `limit`.
    pub fn tokens_within(&mut self, limit: usize) -> Option<usize> {
        self.tally.within(&self.text, limit, |start| match self.quoting {
            Quoting::Needless(key) if start.len() == self.text.len() => {
                let count = || {
                    let tokens = recount_tokens(start) as u32;
                    INERT.remember(key, Size { tokens: Some(tokens), ..self.size });
                    tokens
                };
                self.size.tokens.unwrap_or_else(count) as usize
            }
            _ => recount_tokens(start),
        })
    }
}
