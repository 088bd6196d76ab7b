//! Small steps through text. Those that look around a position see only so far, which keeps masking linear.

use std::ops::Range;

pub const NEARBY: usize = 256;
pub const BLANKS: [char; 2] = [' ', '\t'];
pub const QUOTES: [char; 3] = ['"', '\'', '`'];
/// As in Python's `b"…"` and SQL's `N'…'`.
const STRING_PREFIXES: [char; 7] = ['b', 'r', 'u', 'f', 'N', '@', '$'];

/// The length of the ASCII run that `text` starts with.
pub fn run(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().take_while(|&b| b.is_ascii() && belongs(b)).count()
}

/// The length of the ASCII run that `text` ends with.
pub fn run_back(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().rev().take_while(|&b| b.is_ascii() && belongs(b)).count()
}

pub fn is_word_byte(b: u8) -> bool {
    b.is_ascii_alphanumeric() || b == b'_' || b == b'-'
}

pub fn is_base64_byte(b: u8) -> bool {
    b.is_ascii_alphanumeric() || b"+/=".contains(&b)
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|b| b.is_ascii_digit())
}

pub fn has_lower_case(text: &str) -> bool {
    text.bytes().any(|b| b.is_ascii_lowercase())
}

/// Whether `word` is among `words`, in any letter case.
pub fn is_among(words: &[&str], word: &str) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// What follows `prefix`, which may be in any letter case.
pub fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub fn ends_with_any(text: &str, endings: &[&str]) -> bool {
    // Nearly all endings differ in their last byte, whose case bit is left out here.
    let last = |text: &str| text.as_bytes().last().map(|b| b | 0x20);
    endings.iter().filter(|ending| last(ending) == last(text)).any(|ending| {
        let start = text.len().saturating_sub(ending.len());
        text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
    })
}

/// Where `part`, which is a slice of `text`, stands in it.
pub fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

pub fn near_before(text: &str, at: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(NEARBY))..at]
}

pub fn near_after(text: &str, at: usize) -> &str {
    &text[at..text.floor_char_boundary(at + NEARBY)]
}

/// The near part of the line before `at`.
pub fn line_before(text: &str, at: usize) -> &str {
    let near = near_before(text, at);
    &near[memchr::memrchr(b'\n', near.as_bytes()).map_or(0, |end| end + 1)..]
}

/// The near part of the line from `at` on.
pub fn line_after(text: &str, at: usize) -> &str {
    first_line(near_after(text, at))
}

pub fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// A line without the number that `cat -n` or `grep -n` put before it, or the sign of a diff.
pub fn without_gutter(line: &str) -> &str {
    let numbered = line.trim_start_matches(' ');
    let digits = run(numbered, |b| b.is_ascii_digit());
    let after_number = numbered[digits..].strip_prefix(['\t', ':', '|', '→']).filter(|_| digits > 0);
    after_number.or(line.strip_prefix('+')).unwrap_or(line)
}

/// What stands between the quotes that `text` starts with. A string that does not close ends with its line.
pub fn quoted(text: &str) -> Option<&str> {
    let unprefixed = text.strip_prefix(STRING_PREFIXES).unwrap_or(text);
    let sign = *unprefixed.as_bytes().first().filter(|sign| b"\"'`".contains(sign))?;
    let width = if unprefixed.as_bytes().starts_with(&[sign; 3]) { 3 } else { 1 };
    let inside = &unprefixed[width..];
    let mut at = 0;
    loop {
        at += match &inside.as_bytes()[at..] {
            [] => return Some(inside),
            [b'\\', _, ..] => 2,
            // SQL and YAML write a quote in a string twice.
            [b'\'', b'\'', ..] if sign == b'\'' && width == 1 && at > 0 => 2,
            [b'\n' | b'\r', ..] if width == 1 => return Some(&inside[..at]),
            rest if rest[0] == sign && (width == 1 || rest.starts_with(&[sign; 3])) => {
                return Some(&inside[..at]);
            }
            _ => 1,
        };
    }
}

/// The words of an identifier or a phrase: `AWSSecret_key2` has `AWS`, `Secret`, `key` and `2`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        let capitals = run(rest, |b| b.is_ascii_uppercase());
        let small = run(&rest[capitals..], |b| b.is_ascii_lowercase());
        let length = match (capitals, small) {
            (0, 0) => run(rest, |b| b.is_ascii_digit()),
            (2.., 1..) => capitals - 1,
            _ => capitals + small,
        };
        let word;
        (word, rest) = rest.split_at(length);
        (length > 0).then_some(word)
    })
}

/// The letters and digits of a text, in lower case, so that `api_key` and `apiKey` are the same.
pub fn spelling(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
