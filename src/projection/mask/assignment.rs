//! Secrets that are known by their name: in JSON, env files, YAML, URLs and flags, but not in ordinary code.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::name::{
    LONGEST_NAME, Name, classify, flag_name, is_env_name, is_name_byte, is_secret_field,
    is_short_for_password, looks_random,
};
use super::shape::ascii_regex;

/// Every name that says anything has one of these in it.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let words = ["pass", "pwd", "secret", "token", "key", "auth", "credential", "cookie"];
    let spellings = words
        .map(|word| format!("{word}|{}|{}{}", word.to_uppercase(), word[..1].to_uppercase(), &word[1..]));
    ascii_regex(&spellings.join("|"))
});

/// From the end of a name to its value. Kubernetes and others list variables as `name` and `value`.
static SIGN: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r#"^ (?: \\?["'] \]? )? (?: ,? \s{0,40} ["']? value ["']? | :\x20 str(?:ing)? )?
           [\x20\t]* (?: => | := | [=:] ) [\x20\t]*"#,
    )
});

pub fn find_secrets(text: &str, found: &mut Vec<Range<usize>>) {
    let bytes = text.as_bytes();
    let mut from = 0;
    while let Some(word) = WORD.find_at(bytes, from) {
        let is_name = |b: &&u8| is_name_byte(**b);
        let start =
            word.start() - bytes[..word.start()].iter().rev().take(LONGEST_NAME).take_while(is_name).count();
        from = word.end() + bytes[word.end()..].iter().take_while(is_name).count();
        let (before, name) = (&text[..start], &text[start..from]);
        if let Some(assignment) = Assignment::at(text, before, name) {
            let (is_secret, Literal { range, is_quoted }) = (assignment.is_secret(text), assignment.value);
            // A string may hold assignments of its own.
            from = if is_quoted && !is_secret { range.start } else { range.end };
            found.extend(is_secret.then_some(range));
        } else if let Some(value) = flag_value(text, name, from) {
            from = value.end;
            found.push(value);
        }
    }
}

/// `--token abc`, but not `--token TOKEN` in a help text.
fn flag_value(text: &str, flag: &str, end: usize) -> Option<Range<usize>> {
    let name = flag_name(flag).filter(|_| text[end..].starts_with([' ', '\t']))?;
    let rest = text[end..].trim_start_matches([' ', '\t']);
    let rest = rest.strip_prefix("\\\n").map_or(rest, str::trim_start);
    let value = Literal::at(text, text.len() - rest.len()).range;
    let written = &text[value.clone()];
    let is_usage =
        written.starts_with(['-', '<']) || written.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
    (!is_usage && is_secret_field(name, written)).then_some(value)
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
    sign: &'a str,
    value: Literal,
}

impl<'a> Assignment<'a> {
    fn at(text: &'a str, before: &'a str, name: &'a str) -> Option<Self> {
        let after = &text[before.len() + name.len()..];
        let (sign, rest) = after.split_at(SIGN.find(after.as_bytes())?.end());
        let kind = classify(name).filter(|_| !rest.starts_with(['=', ':']))?;
        let is_list = rest.starts_with("[\"");
        let start = text.len() - rest.len() + usize::from(is_list);
        let mut value = Literal::at(text, start);
        let is_property = kind == Name::Password && (before.is_empty() || before.ends_with(['\n', '.']));
        let is_setting = is_property || is_env_name(name) && !before.ends_with(['?', '&']);
        // These values may hold the characters that end others.
        let ends: &[char] = match &text[value.range.clone()] {
            _ if value.is_quoted => &[],
            pair if pair.contains('=') && name.to_ascii_lowercase().ends_with("cookie") => {
                &['\n', '\r', '"', '\'']
            }
            _ if sign == "=" && is_setting => &[' ', '\t', '\n', '\r', '"', '\'', '`', '\\'],
            _ => &[],
        };
        if !ends.is_empty() {
            let rest = text[start..].split(ends).next().unwrap_or_default();
            value.range.end = start + rest.trim_end_matches([';', ',']).len();
        }
        Some(Self { before, name, kind, sign, value })
    }

    fn is_secret(&self, text: &str) -> bool {
        let value = &text[self.value.range.clone()];
        let is_name_quoted = self.sign.starts_with(['"', '\'', '\\']);
        let is_data = is_name_quoted || self.sign == "=" || self.sign.contains("value");
        if !is_secret_field(self.name, value) || is_short_for_password(self.name) && !is_data {
            return false;
        }
        if !self.value.is_quoted {
            return self.is_bare_secret(value, &text[self.value.range.end..]);
        }
        // `shown ? "password" : "text"`, and `input("Password: ")`, whose quote ends a string.
        let is_choice = is_name_quoted && self.before.trim_end_matches(['"', '\'']).ends_with("? ");
        let is_outside_string = value.starts_with([')', ',']) || value.trim_start().starts_with("+ ");
        let is_telling = is_name_quoted || is_env_name(self.name) || self.kind == Name::Password;
        !is_choice && !is_outside_string && (is_telling || value.len() >= 16 || looks_random(value))
    }

    /// Without quotes, a value may be a variable: `password: hunter2` is YAML, `password: input2,` is code.
    fn is_bare_secret(&self, value: &str, after: &str) -> bool {
        let (is_tight, is_env_name) = (self.sign == "=", is_env_name(self.name));
        // In an env file, a bracket within a value is just one more character.
        let is_literal = is_tight && is_env_name && !value.ends_with(['(', '[', ')', ']']);
        if is_expression(value) && !is_literal || value.eq_ignore_ascii_case(self.name) {
            return false;
        }
        let is_password = self.kind == Name::Password;
        let is_data =
            is_env_name || self.name.starts_with('-') || self.before.ends_with(['?', '&', ';', ':']);
        let starts_line = self.before.is_empty() || self.before.ends_with('\n');
        if is_tight && (is_data || !after.starts_with(',') && (is_password || starts_line)) {
            return is_password || !value.bytes().all(|b| b.is_ascii_digit());
        }
        let ends_line = after.is_empty() || after.starts_with(['\n', '\r']) || after.starts_with(" #");
        let is_indented =
            self.before.trim_end_matches([' ', '-']).chars().next_back().is_none_or(|c| "\n\t".contains(c));
        let is_setting = self.sign.trim_end().ends_with(':') || is_env_name;
        let is_config = is_setting && (is_indented || self.sign.contains("value")) && ends_line;
        let is_identifier = value.contains('.') || value.contains(char::is_uppercase);
        !after.starts_with([',', ';']) && (looks_random(value) || is_config && is_password && !is_identifier)
    }
}

/// `getToken()`, `env["KEY"]`, `process.env.KEY`, `Option<Token>`, `Uint8Array`.
fn is_expression(value: &str) -> bool {
    let rest = value.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.:?".contains(c));
    rest.starts_with(['(', '[', '<', '{', ')', '|'])
        || value.ends_with("Array")
        || ["process.env.", "os.environ", "self.", "this."].iter().any(|prefix| value.starts_with(prefix))
}
