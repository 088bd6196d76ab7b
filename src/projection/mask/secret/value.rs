//! Where a value ends, and whether it is a secret, given its name and the form that it stands in.

use super::look::{Look, is_generated, look_of};
use super::name::{Strength, is_env_name, mentions_secret, repeats_name};
use super::text::{
    BLANKS, NEARBY, QUOTES, after_prefix, ends_with_any, first_line, has_digit, is_among, is_number,
    is_word_byte, run, words,
};

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub strength: Strength,
}

/// How a value stands beside its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It cannot be code: `PASSWORD=x`, `--token x`, `<password>x<`.
    Data,
    /// In a URL or a form body: `?token=x&`.
    Query,
    /// A setting, a log field or a keyword argument: `password=x`.
    Pair,
    /// A setting or a statement, on a line of its own: `password: x`.
    Line,
    /// In YAML's `{user: a, password: x}`.
    Flow,
    /// More often code than data: `f(password: x, …)`.
    Inline,
    /// Nothing says that it is the name's value: `password x`, `("password", "x")`.
    Aside,
}

/// What an `Authorization` header may have before its credentials.
const SCHEMES: &[&str] = &[
    "bearer",
    "basic",
    "token",
    "bot",
    "apikey",
    "api-key",
    "key",
    "negotiate",
    "ntlm",
    "ssws",
    "splunk",
    "dpop",
];
/// After these comes a list of parameters.
const LIST_SCHEMES: &[&str] = &["digest", "oauth", "aws4-hmac-sha256", "hawk", "signature"];
const STRING_PREFIXES: [char; 7] = ['b', 'r', 'u', 'f', 'N', '@', '$'];
const TYPE_ENDINGS: &[&str] = &[
    "Str", "String", "Array", "Type", "Field", "Buffer", "Bytes", "Input", "Like", "Ref", "Schema",
    "Options", "Config",
];

/// The least suspect look that makes a value a secret.
fn least_look(strength: Strength, form: Form, is_quoted: bool) -> Look {
    use {Form::*, Look::*, Strength::*};
    match (strength, form) {
        (Password | Secret | Token, Data) if is_quoted => Prose,
        (Password | Secret, Inline) if is_quoted => Words,
        (Password | Secret, Data | Query | Pair | Line | Flow) => Words,
        (Password | Secret, Inline) | (Password, Aside) => Mixed,
        (Token, Data | Query | Pair) => Words,
        (Token, Line | Flow | Inline) => Mixed,
        (Digits, _) | (Hint, Query) => Mixed,
        (Secret | Token, Aside) | (Hint, _) => Generated,
    }
}

/// The secret that `text` starts with, if it is one.
pub fn secret_at<'a>(text: &'a str, name: Name, form: Form) -> Option<&'a str> {
    // A value is judged by its start, so a long one that is no secret is not read again for each name in it.
    let near = &text[..text.floor_char_boundary(NEARBY)];
    if let Some(value) = quoted(near) {
        return is_secret(name, form, value).then(|| quoted(text)).flatten();
    }
    let header = header_secret(text, name);
    if header.is_some() {
        return header;
    }
    let value = bare(near, form);
    let after = first_line(&near[value.len()..]);
    if let Some(phrase) = passphrase(near, name, form) {
        return Some(phrase);
    }
    let form = settled_form(form, after);
    let is_secret =
        value.len() > 2 && !is_code(name, form, value, after) && has_look(name, form, value, false);
    is_secret.then(|| if value.len() + 4 < NEARBY { value } else { bare(text, form) })
}

/// For a value that is known to be a string.
pub fn is_secret(name: Name, form: Form, value: &str) -> bool {
    // In `input("Password: ") + x("y")`, the quote after the name ends a string.
    let is_between_strings = value.starts_with([')', ',', ';', ']']) && !is_generated(value)
        || value.starts_with(" + ")
        || value.starts_with(BLANKS) && value.ends_with(BLANKS)
        || value.starts_with(['+', '.']) && value.ends_with(['+', '.']);
    match value.split_once(' ') {
        _ if is_between_strings => false,
        Some((scheme, rest)) if is_among(LIST_SCHEMES, scheme) && rest.contains('=') => true,
        Some((scheme, rest)) if is_among(SCHEMES, scheme) && !rest.contains(' ') => {
            look_of(rest)
                >= if ends_with_any(name.text, &["authorization"]) { Look::Words } else { Look::Mixed }
        }
        _ if is_cookie(name, value) => true,
        _ => has_look(name, form, value, true),
    }
}

fn has_look(name: Name, form: Form, value: &str, is_quoted: bool) -> bool {
    let digits = value.replace([' ', '-'], "");
    if is_number(&digits) {
        return digits.len() >= fewest_digits(name.strength, form);
    }
    let look = match look_of(value) {
        Look::Words if name.strength == Strength::Password && is_run_of_words(value) => Look::Mixed,
        Look::Generated if name.strength == Strength::Hint && is_id(value) || is_named_alike(name, value) => {
            Look::Mixed
        }
        Look::Mixed if name.strength == Strength::Token && !could_be_token(value) => Look::Words,
        look => look,
    };
    let is_constant = is_env_name(value) && value.contains('_') && mentions_secret(value);
    let names_something = look < Look::Generated && (is_constant || repeats_name(name.text, value));
    look >= least_look(name.strength, form, is_quoted) && !names_something
}

/// Shorter numbers are counts, limits and constants.
fn fewest_digits(strength: Strength, form: Form) -> usize {
    match (strength, form) {
        (Strength::Digits | Strength::Password, Form::Aside) => 6,
        (Strength::Digits, _) => 3,
        (Strength::Password, _) => 4,
        (Strength::Secret | Strength::Token, Form::Data | Form::Query | Form::Pair) => 5,
        (Strength::Secret, _) | (_, Form::Query) => 6,
        (Strength::Token | Strength::Hint, _) => usize::MAX,
    }
}

/// `CorrectHorseBattery`, `correct-horse-battery`.
fn is_run_of_words(value: &str) -> bool {
    let is_joined =
        value.starts_with(char::is_uppercase) && !value.contains(['_', ' ']) || value.contains('-');
    is_joined && words(value).count() >= 3 && !mentions_secret(value)
}

/// `session: Http2Session` has a type.
fn is_named_alike(name: Name, value: &str) -> bool {
    words(name.text).last().is_some_and(|last| ends_with_any(value, &[last]))
}

/// A parser's tokens have all kinds of signs, and a server's have few.
fn could_be_token(value: &str) -> bool {
    value.len() >= 8 && has_digit(value) && value.bytes().all(|b| is_word_byte(b) || b"+/=!@".contains(&b))
}

/// A UUID or a commit hash.
fn is_id(value: &str) -> bool {
    matches!(value.len(), 36 | 40) && value.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-')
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

/// A value without quotes, which may hold any sign that does not end it in this form.
fn bare(text: &str, form: Form) -> &str {
    let is_end = |&(at, c): &(usize, char)| {
        let rest = &text[at + c.len_utf8()..];
        match c {
            '"' | '\'' | '`' => at == 0 || !rest.starts_with(char::is_alphanumeric) || form != Form::Line,
            '\\' => rest.is_empty() || rest.starts_with(['n', 'r', '"', '\\', '\n', '\r']),
            '<' => rest.starts_with('/'),
            '&' | '#' if form == Form::Query => true,
            '&' | ';' | ',' if form == Form::Pair => starts_pair(rest),
            ',' | ';' | ')' | '}' | ']' => matches!(form, Form::Flow | Form::Inline | Form::Aside),
            _ => c.is_whitespace(),
        }
    };
    let value = &text[..text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at)];
    let value = value.strip_suffix("):").unwrap_or(value).trim_end_matches([',', ';']);
    match value.strip_suffix([')', '}', ']']) {
        Some(inside) if !inside.contains(['(', '{', '[']) => inside,
        _ if form == Form::Aside => value.trim_end_matches(['.', ':']),
        _ => value,
    }
}

/// `User Id=…`, in a connection string.
fn starts_pair(text: &str) -> bool {
    let name = run(text, |b| is_word_byte(b) || b == b'.' || b == b' ');
    name > 0 && text[name..].starts_with('=')
}

/// What follows a value can show that it is part of a statement after all.
fn settled_form(form: Form, after: &str) -> Form {
    let rest = after.trim_start();
    let ends_line = rest.is_empty() || rest.starts_with('#') || after.starts_with(['"', '\\', '<']);
    match form {
        Form::Line if !ends_line => Form::Inline,
        Form::Pair if after.starts_with([')', '}']) || after == "," || after.starts_with(", ") => {
            Form::Inline
        }
        _ => form,
    }
}

/// The credentials after a scheme, or all the cookies of a header.
fn header_secret<'a>(text: &'a str, name: Name) -> Option<&'a str> {
    let first = &text[..run(&text[..text.floor_char_boundary(NEARBY)], is_word_byte)];
    let to_line_end = |text: &'a str, ends: &[char]| text.split(ends).next().map(str::trim_end);
    if text[first.len()..].starts_with('=') {
        let is_cookie = is_cookie(name, bare(&text[..text.floor_char_boundary(NEARBY)], Form::Data));
        return is_cookie.then(|| to_line_end(text, &['\n', '\r', '"', '\'', '\\'])).flatten();
    }
    let rest = text[first.len()..].strip_prefix(' ')?.trim_start_matches(' ');
    let near = bare(&rest[..rest.floor_char_boundary(NEARBY)], Form::Inline);
    let is_header = ends_with_any(name.text, &["authorization"]);
    if is_header && is_among(LIST_SCHEMES, first) && near.contains('=') {
        return to_line_end(rest, &['\n', '\r', '\'', '\\']);
    }
    let least = match (is_header, is_among(SCHEMES, first)) {
        (true, true) => Look::Words,
        (true, false) | (false, true) => Look::Mixed,
        (false, false) => return None,
    };
    let is_word = ["token", "tokens", "auth", "header", "scheme", "and", "or"].contains(&near);
    let is_secret = look_of(near) >= least
        && !is_word
        && !near.contains('(')
        && (near.len() >= 8 || least == Look::Words)
        && !repeats_name("tokenkey", near);
    is_secret.then(|| bare(rest, Form::Inline))
}

fn is_cookie(name: Name, value: &str) -> bool {
    let first_value = value.split(';').next().and_then(|pair| pair.split_once('='));
    ends_with_any(name.text, &["cookie"])
        && first_value.is_some_and(|(_, value)| look_of(value) >= Look::Words)
}

/// Several words that are all of a setting: `password: correct horse battery staple`.
fn passphrase<'a>(text: &'a str, name: Name, form: Form) -> Option<&'a str> {
    let takes_phrase = name.strength == Strength::Password || ends_with_any(name.text, &["mnemonic"]);
    if !takes_phrase
        || !matches!(form, Form::Line | Form::Data | Form::Inline)
        || after_prefix(name.text, "-").is_some()
    {
        return None;
    }
    let phrase = first_line(text).split(" #").next()?.trim_end().trim_end_matches(['"', '\'']);
    let is_plain = |word: &str| word.len() > 1 && word.bytes().all(|b| b.is_ascii_alphanumeric());
    let fewest_words = if form == Form::Line && has_digit(phrase) { 2 } else { 4 };
    let is_phrase = phrase.split(' ').count() >= fewest_words
        && phrase.split(' ').all(is_plain)
        && !mentions_secret(phrase);
    (is_phrase && look_of(phrase) == Look::Words).then_some(phrase)
}

/// Whether a value without quotes is an expression, a variable or a type.
fn is_code(name: Name, form: Form, value: &str, after: &str) -> bool {
    let unsigned = value.trim_start_matches(['&', '*', '!', '@', '$', ':', '-', '+', '\\']);
    let is_path_byte = |b: u8| b.is_ascii_alphanumeric() || b"_$.:?#".contains(&b);
    let (path, rest) = unsigned.split_at(run(unsigned, is_path_byte));
    let stands_alone = matches!(form, Form::Data | Form::Query | Form::Pair | Form::Line);
    let operator = rest.trim_start_matches('!');
    if operator.starts_with(['(', '[', '<', '{', '|'])
        || operator.starts_with("->")
        || operator.starts_with("==") && operator.len() > 2
    {
        // A bracket can also be one more sign in a password.
        let is_closed =
            value.ends_with(['(', '[', '{', ')', ']', '>', '}', '?', '=']) || value.contains(").");
        let goes_on = after.starts_with(QUOTES) && form != Form::Data || after.starts_with(',');
        return !stands_alone || is_closed || goes_on;
    }
    if is_numeral(value) && (!is_number(value) || form == Form::Inline && after.starts_with([';', ']']))
        || value.starts_with("--")
    {
        return true;
    }
    if form == Form::Aside && (!has_digit(value) || after.starts_with(';') || value.ends_with('*')) {
        return true;
    }
    if !operator.is_empty() || !path.contains("::") && path.split('.').any(is_generated) {
        return false;
    }
    let is_member = path.trim_end_matches('.').contains('.') || path.contains("::");
    let is_marked = unsigned.len() < value.len() && !has_digit(value);
    match form {
        Form::Data | Form::Query => is_member && mentions_secret(path) && !has_digit(path),
        _ if is_marked || is_member && (!stands_alone || !has_digit(path) || mentions_secret(path)) => true,
        _ if path.contains(['#', '?']) => false,
        _ => rest.is_empty() && is_variable_or_type(name, form, path, after),
    }
}

/// `4096`, `10_000`, `0o755`, `0xffUL`. A longer number in hex may be a key.
fn is_numeral(value: &str) -> bool {
    let digits = value.trim_end_matches(['U', 'L', 'u', 'l']);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0o")) {
        Some(digits) => digits.len() < 24 || digits.contains('_'),
        None => is_number(&digits.replace('_', "")),
    }
}

fn is_variable_or_type(name: Name, form: Form, word: &str, after: &str) -> bool {
    let is_capitalised = word.starts_with(char::is_uppercase) && !is_env_name(word);
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    if is_capitalised {
        let is_type = TYPE_ENDINGS.iter().any(|ending| word.ends_with(ending));
        return is_type || name.strength != Strength::Password && digits <= 2 && mentions_secret(word);
    }
    match form {
        Form::Line | Form::Pair => digits == 0 && words(word).count() == 2 && mentions_secret(word),
        // `input2` and `key1` are variables in a call, and `hunter2` is a value in YAML's `{…}`.
        _ => {
            digits <= 2
                && (mentions_secret(word) || word.contains(['_', '$']) || after.starts_with([')', ';']))
        }
    }
}
