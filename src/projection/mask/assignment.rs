//! Secrets that are known by their name: in JSON, env files, YAML, URLs and flags, but not in ordinary code.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::shape::ascii_regex;

const PASSWORDS: [&str; 14] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "signingkey",
    "encryptionkey",
    "masterkey",
    "accountkey",
    "authorization",
    "secretkeybase",
];
const TOKENS: [&str; 4] = ["token", "credential", "credentials", "cookie"];
const NOT_VALUES: [&str; 14] = [
    "true",
    "false",
    "null",
    "none",
    "nil",
    "undefined",
    "string",
    "str",
    "number",
    "boolean",
    "bytes",
    "bearer",
    "basic",
    "include",
];
const LONGEST_NAME: usize = 64;

static FLAG: LazyLock<Regex> =
    LazyLock::new(|| ascii_regex(r"--[a-z-]{0,24}(?: pass(?:word|wd|phrase) | secret | token | key )\x20+"));

/// How much a name says about its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Name {
    /// The value is secret.
    Password,
    /// The value is secret in data, but code has other uses for the word.
    Token,
    /// Only a value that looks random is secret: `STRIPE_KEY`, but also `CACHE_KEY`.
    Key,
}

fn classify(name: &str) -> Option<Name> {
    let ends_with = |word: &&str| {
        let mut letters = name.bytes().rev().filter(|b| !b"_-".contains(b));
        word.bytes().rev().all(|wanted| letters.next().is_some_and(|b| b.to_ascii_lowercase() == wanted))
    };
    let ends_exactly = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if PASSWORDS.iter().any(ends_with) || ends_exactly(&["_PASS", "_pass", "_PWD", "_auth", "Pwd"]) {
        Some(Name::Password)
    } else if TOKENS.iter().any(ends_with) && !ends_with(&"pagetoken") {
        Some(Name::Token)
    } else {
        (name.ends_with("_KEY") && !ends_with(&"publickey")).then_some(Name::Key)
    }
}

pub fn is_password_name(name: &str) -> bool {
    classify(name) == Some(Name::Password)
}

/// For a name and a value that are known to be data.
pub fn is_secret_field(name: &str, value: &str) -> bool {
    classify(name).is_some_and(|kind| !is_placeholder(value) && (kind != Name::Key || looks_random(value)))
}

pub fn is_secret_flag(argument: &str) -> bool {
    argument.strip_prefix("--").is_some_and(|name| {
        name.bytes().all(is_name_byte) && !name.starts_with("no-") && classify(name).is_some()
    })
}

/// A reference to a secret, or the lack of one.
pub fn is_placeholder(value: &str) -> bool {
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '('])
            || name.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
    });
    is_variable
        || value.trim().bytes().all(|b| b"*.".contains(&b))
        || value.starts_with("{{")
        || value.starts_with('<') && value.ends_with('>')
        || NOT_VALUES.iter().any(|word| value.eq_ignore_ascii_case(word))
}

fn looks_random(value: &str) -> bool {
    value.len() >= 8
        && value.bytes().any(|b| b.is_ascii_digit())
        && value.bytes().any(|b| b.is_ascii_alphabetic())
}

fn is_env_name(name: &str) -> bool {
    !name.bytes().any(|b| b.is_ascii_lowercase())
}

fn is_name_byte(b: u8) -> bool {
    b.is_ascii_alphanumeric() || b"_-".contains(&b)
}

pub fn find_secrets(text: &str, found: &mut Vec<Range<usize>>) {
    let mut resume = 0;
    for sign in memchr::memchr2_iter(b'=', b':', text.as_bytes()) {
        if sign >= resume
            && let Some(assignment) = Assignment::at(text, sign)
        {
            resume = assignment.value.range.end;
            if assignment.is_secret(text) {
                found.push(assignment.value.range);
            }
        }
    }
    for flag in FLAG.find_iter(text.as_bytes()) {
        let value = Literal::at(text, flag.end());
        let written = &text[value.range.clone()];
        if is_secret_flag(text[flag.range()].trim_end())
            && !written.starts_with(['-', '<'])
            && !is_placeholder(written)
        {
            found.push(value.range);
        }
    }
}

/// A value, without its quotes.
struct Literal {
    range: Range<usize>,
    is_quoted: bool,
}

impl Literal {
    fn at(text: &str, start: usize) -> Self {
        let rest = &text[start..];
        let Some(quote) = ["\\\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote)) else {
            let length =
                rest.find(|c: char| c.is_whitespace() || "\"'`\\&;,".contains(c)).unwrap_or(rest.len());
            return Self { range: start..start + length, is_quoted: false };
        };
        let inside = &rest[quote.len()..];
        let mut chars = inside.char_indices();
        let length = loop {
            match chars.next() {
                None => break inside.len(),
                Some((at, c)) if c == '\n' || inside[at..].starts_with(quote) => break at,
                Some((_, '\\')) => drop(chars.next()),
                Some(_) => {}
            }
        };
        Self { range: start + quote.len()..start + quote.len() + length, is_quoted: true }
    }
}

/// A secret-looking name, a `=` or a `:`, and a value.
struct Assignment<'a> {
    before: &'a str,
    name: &'a str,
    kind: Name,
    is_name_quoted: bool,
    /// `name=value`, without spaces.
    is_tight: bool,
    value: Literal,
}

impl<'a> Assignment<'a> {
    fn at(text: &'a str, sign: usize) -> Option<Self> {
        let left = text[..sign].trim_end_matches([' ', '\t']);
        let unquoted = left.strip_suffix(['"', '\'']).map_or(left, |left| left.trim_end_matches('\\'));
        let length = unquoted.bytes().rev().take(LONGEST_NAME).take_while(|&b| is_name_byte(b)).count();
        let (before, name) = unquoted.split_at(unquoted.len() - length);
        let kind = classify(name)?;
        let right = &text[sign + 1..];
        if right.starts_with(['=', ':']) {
            return None;
        }
        let start = text.len() - right.trim_start_matches('>').trim_start_matches([' ', '\t']).len();
        let is_name_quoted = unquoted.len() < left.len();
        let is_tight = text[sign..].starts_with('=') && left.len() == sign && start == sign + 1;
        let mut value = Literal::at(text, start);
        // These values may hold the characters that end others.
        let ends: &[char] = match &text[value.range.clone()] {
            _ if value.is_quoted => &[],
            pair if pair.contains('=') && name.to_ascii_lowercase().ends_with("cookie") => {
                &['\n', '\r', '"', '\'']
            }
            _ if is_tight && is_env_name(name) && !before.ends_with(['?', '&']) => {
                &[' ', '\t', '\n', '\r', '"', '\'', '`', '\\']
            }
            _ => &[],
        };
        if !ends.is_empty() {
            let rest = text[start..].split(ends).next().unwrap_or_default();
            value.range.end = start + rest.trim_end_matches([';', ',']).len();
        }
        Some(Self { before, name, kind, is_name_quoted, is_tight, value })
    }

    fn is_secret(&self, text: &str) -> bool {
        let value = &text[self.value.range.clone()];
        let is_env_name = is_env_name(self.name);
        if !is_secret_field(self.name, value) {
            return false;
        }
        if self.value.is_quoted {
            return self.is_name_quoted
                || is_env_name
                || self.kind == Name::Password
                || value.len() >= 16
                || looks_random(value);
        }
        // In an env file, a bracket within a value is just one more character.
        let is_literal = self.is_tight && is_env_name && !value.ends_with(['(', '[', ')', ']']);
        if is_expression(value) && !is_literal || value.eq_ignore_ascii_case(self.name) {
            return false;
        }
        let is_data_context = self.name.starts_with('-') || self.before.ends_with(['?', '&', ';', ':']);
        if self.is_tight
            && (is_env_name || is_data_context || self.before.is_empty() || self.before.ends_with('\n'))
        {
            return self.kind == Name::Password || !value.bytes().all(|b| b.is_ascii_digit());
        }
        // What is left may be a variable: `password: hunter2` is YAML, `password: input2,` is code.
        let after = &text[self.value.range.end..];
        let ends_line = after.is_empty() || after.starts_with(['\n', '\r']);
        let is_yaml =
            text[..self.value.range.start].trim_end().ends_with(':') && self.starts_line() && ends_line;
        let is_identifier =
            value.contains('.') || value.starts_with(char::is_uppercase) && !looks_random(value);
        !after.starts_with([',', ';'])
            && (looks_random(value) || is_yaml && self.kind == Name::Password && !is_identifier)
    }

    fn starts_line(&self) -> bool {
        self.before.trim_end_matches([' ', '\t', '-']).chars().next_back().is_none_or(|c| c == '\n')
    }
}

/// `getToken()`, `env["KEY"]`, `process.env.KEY`, `Option<Token>`, `Uint8Array`.
fn is_expression(value: &str) -> bool {
    let rest = value.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.:?".contains(c));
    rest.starts_with(['(', '[', '<', '{', ')', '|'])
        || value.ends_with("Array")
        || ["process.env.", "os.environ", "self.", "this."].iter().any(|prefix| value.starts_with(prefix))
}
