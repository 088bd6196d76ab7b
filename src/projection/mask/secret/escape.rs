//! Text as it was before it was coloured or escaped, so that each form of secret is described only once.

use std::ops::Range;

use super::text::run;

const ESCAPE: u8 = 0x1b;

/// A decoded part of a text.
pub struct Decoded {
    pub text: String,
    /// Where the part starts in the source.
    start: usize,
    /// Each escape's range in `text`, and its range in the source.
    escapes: Vec<(Range<usize>, Range<usize>)>,
}

/// What the escape that a text starts with stands for, if anything, and its length.
type Escape = (Option<char>, usize);

impl Decoded {
    /// An escape can start only at one of `suspects`.
    fn new(
        source: &str,
        part: Range<usize>,
        suspects: impl Iterator<Item = usize>,
        escape_at: fn(&str) -> Option<Escape>,
    ) -> Self {
        let (mut text, mut escapes) = (String::with_capacity(part.len()), Vec::new());
        let mut copied = part.start;
        for at in suspects {
            if at >= copied
                && let Some((meaning, length)) = escape_at(&source[at..part.end])
            {
                text.push_str(&source[copied..at]);
                let start = text.len();
                text.extend(meaning);
                copied = at + length;
                escapes.push((start..text.len(), at..copied));
            }
        }
        text.push_str(&source[copied..part.end]);
        Self { text, start: part.start, escapes }
    }

    /// Where a range of the decoded text came from. Colours at its edges stay outside it.
    pub fn source_of(&self, range: Range<usize>) -> Range<usize> {
        let position = |at: usize, escapes_before: usize| match self.escapes[..escapes_before].last() {
            Some((decoded, source)) => source.end + at - decoded.end,
            None => self.start + at,
        };
        let before_start = self.escapes.partition_point(|(decoded, _)| decoded.end <= range.start);
        let before_end = self.escapes.partition_point(|(decoded, _)| decoded.start < range.end);
        position(range.start, before_start)..position(range.end, before_end)
    }
}

/// The text without its terminal colours, if it has any.
pub fn without_colours(text: &str) -> Option<Decoded> {
    memchr::memchr(ESCAPE, text.as_bytes())?;
    Some(Decoded::new(text, 0..text.len(), memchr::memchr_iter(ESCAPE, text.as_bytes()), colour))
}

fn colour(text: &str) -> Option<Escape> {
    let code = text.strip_prefix("\x1b[")?;
    let parameters = run(code, |b| b.is_ascii_digit() || b == b';');
    code[parameters..].starts_with(|c: char| c.is_ascii_alphabetic()).then_some((None, parameters + 3))
}

/// Each string or line that has escapes, with one level of them undone.
pub fn unescaped_parts(text: &str) -> impl Iterator<Item = Decoded> {
    /// A shorter part cannot hold a secret.
    const SHORTEST: usize = 10;
    let bytes = text.as_bytes();
    let mut end = 0;
    suspects(bytes, 0..bytes.len()).filter_map(move |at| {
        if at < end || escape(&text[at..]).is_none() {
            return None;
        }
        let start = memchr::memrchr2(b'"', b'\n', &bytes[end..at]).map_or(end, |edge| end + edge + 1);
        end = string_end(bytes, at);
        (end - start >= SHORTEST).then(|| Decoded::new(text, start..end, suspects(bytes, start..end), escape))
    })
}

fn suspects(bytes: &[u8], part: Range<usize>) -> impl Iterator<Item = usize> {
    memchr::memchr3_iter(b'\\', b'%', b'&', &bytes[part.clone()]).map(move |offset| part.start + offset)
}

fn string_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(offset) = memchr::memchr3(b'"', b'\n', b'\\', &bytes[at..]) {
        if bytes[at + offset] != b'\\' {
            return at + offset;
        }
        at = (at + offset + 2).min(bytes.len());
    }
    bytes.len()
}

/// The escapes of JSON, URLs and HTML that stand for ASCII.
fn escape(text: &str) -> Option<Escape> {
    let hex = |digits: Range<usize>| {
        let code = u8::from_str_radix(text.get(digits.clone())?, 16).ok().filter(u8::is_ascii)?;
        Some((Some(char::from(code)), digits.end))
    };
    match text.as_bytes() {
        [b'\\', b'n', ..] => Some((Some('\n'), 2)),
        [b'\\', b'r', ..] => Some((Some('\r'), 2)),
        [b'\\', b't', ..] => Some((Some('\t'), 2)),
        [b'\\', sign @ (b'"' | b'\'' | b'\\' | b'/'), ..] => Some((Some(char::from(*sign)), 2)),
        [b'\\', b'u', ..] => hex(2..6),
        [b'\\', b'x', ..] => hex(2..4),
        [b'%', ..] => hex(1..3),
        [b'&', b'q', b'u', b'o', b't', b';', ..] => Some((Some('"'), 6)),
        [b'&', b'a', b'm', b'p', b';', ..] => Some((Some('&'), 5)),
        _ => None,
    }
}
