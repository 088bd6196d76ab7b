//! A name that may stand for a secret, and what surrounds it.

use crate::projection::mask::secret::name::{Name, Strength, strength_of};
use crate::projection::mask::secret::text::{
    QUOTES, first_line, is_among, is_word_byte, line_before, near_after, near_before, run, run_back,
    without_gutter,
};
use crate::projection::mask::secret::value::Form;

/// Words before a name that leave it at the start of its line.
pub const DECLARATIONS: &[&str] = &["export", "set", "setx", "setenv", "env", "arg", "-x", "-gx", "#define"];

const TWO_WORDS: &[(&str, &str)] = &[
    ("card", "number"),
    ("card", "code"),
    ("security", "number"),
    ("security", "code"),
    ("identified", "by"),
    ("key", "content"),
];

pub struct Mention<'a> {
    pub name: Name<'a>,
    /// The near part of its line before it.
    pub before: &'a str,
    /// The near part of the text before it, other lines too.
    pub above: &'a str,
    /// The near part of the text after it.
    pub after: &'a str,
}

/// The near part of the text from a value's start on, and how the value stands there.
pub type Site<'a> = (&'a str, Form);

impl<'a> Mention<'a> {
    /// The name that has a trigger at `at`, if it says anything.
    pub fn at(text: &'a str, at: usize) -> Option<Self> {
        let start = at - run_back(near_before(text, at), |b| is_word_byte(b) || b == b'.');
        let end = at + run(near_after(text, at), is_word_byte);
        let (above, after) = (near_before(text, start), near_after(text, end));
        // Many names in code lead to no value, and are dropped before they are judged.
        let is_yaml_value = text[start..].starts_with('-') || above.ends_with(": ");
        if after.starts_with(['.', ';', '/']) || after.starts_with('\n') && !is_yaml_value {
            return None;
        }
        let end = end + next_word_length(&text[start..end], after);
        let word = &text[start..end];
        let strength = match word {
            "code" if above.ends_with(['?', '&']) || is_first_parameter(after) => Strength::Hint,
            "appid" if above.ends_with(['?', '&']) && run(after, |b| is_word_byte(b) || b == b'=') > 32 => {
                Strength::Hint
            }
            // OpenWrt's key for Wi-Fi.
            "key" if above.ends_with("option ") && after.starts_with(" '") => Strength::Password,
            "pass" if above.contains("user") || above.contains(" -pass") || above.ends_with('$') => {
                Strength::Password
            }
            _ => strength_of(&text[start - last_word_length(above, word)..end])?,
        };
        let name = Name { text: word, strength };
        Some(Self { name, before: line_before(text, start), above, after: near_after(text, end) })
    }

    pub fn is_quoted(&self) -> bool {
        self.after.starts_with(QUOTES)
    }

    pub fn is_flag(&self) -> bool {
        self.name.text.starts_with('-') && !self.name.text.starts_with("--no-")
    }

    /// Only indentation, a list's dash, a comment sign, `grep`'s file name or `export` stands before it.
    pub fn starts_line(&self) -> bool {
        let lead = without_gutter(self.before).trim_end_matches(QUOTES);
        let last = lead.trim_end_matches([' ', '\t', '-', '*', '#']);
        let is_from_grep = |(file, rest): (&str, &str)| {
            file.contains('.') && !file.contains([' ', '(', '{']) && without_gutter(rest).trim().is_empty()
        };
        let starts_string = self.before.ends_with('"') && !self.is_quoted();
        last.is_empty()
            || starts_string
            || is_among(DECLARATIONS, last.trim_start())
            || lead.split_once(':').is_some_and(is_from_grep)
    }

    /// What goes before it opens a bracket or ends an item, as in a call or an object.
    pub fn is_in_brackets(&self) -> bool {
        let is_in_options =
            self.before.ends_with(',') && self.after.starts_with('=') && !self.before.contains('(');
        self.above.trim_end().ends_with([',', '{', '(']) && !self.is_quoted() && !is_in_options
    }

    /// In YAML's `db: {user: a, password: b}`.
    pub fn is_in_flow_mapping(&self) -> bool {
        let rest = first_line(self.after).trim_end().trim_end_matches(']');
        let is_code = |text: &str| text.contains(['(', '=', ';']);
        rest.ends_with('}') && self.before.contains('{') && !is_code(self.before) && !is_code(rest)
    }
}

/// `=x&next=`, at the start of a form body.
pub fn is_first_parameter(after: &str) -> bool {
    let word = after.split(char::is_whitespace).next().unwrap_or_default();
    word.split_once('&').is_some_and(|(_, next)| next[run(next, is_word_byte)..].starts_with('='))
}

/// The length of a word before the name that may belong to it: `API key`.
fn last_word_length(above: &str, name: &str) -> usize {
    let is_plain = name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b' ');
    match above.strip_suffix(' ') {
        Some(lead) if is_plain => run_back(lead, |b| b.is_ascii_alphabetic()) + 1,
        _ => 0,
    }
}

/// The length of a word after the name that belongs to it: `Unseal Key 1`, `card number`, `IDENTIFIED BY`.
fn next_word_length(name: &str, after: &str) -> usize {
    let Some(rest) = after.strip_prefix(' ') else { return 0 };
    let next = &rest[..run(rest, |b| b.is_ascii_alphanumeric())];
    let is_index = next.len() == 1 && rest[1..].starts_with(':');
    let completes = TWO_WORDS
        .iter()
        .any(|(first, second)| first.eq_ignore_ascii_case(name) && second.eq_ignore_ascii_case(next));
    if is_index || completes { next.len() + 1 } else { 0 }
}
