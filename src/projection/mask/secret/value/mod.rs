//! Whether a value is a secret, given its name, the form that it stands in and its look.

mod code;
mod form;
mod header;

pub use self::form::Form;

use self::code::is_code;
use super::look::{Look, look_of};
use super::name::{Name, Strength, is_env_name, mentions_secret, repeats_name};
use super::text::{
    BLANKS, QUOTES, ends_with_any, first_line, has_digit, is_number, is_word_byte, near_after, quoted, words,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Written {
    Quoted,
    Bare,
}

/// The least suspect look that makes a value a secret.
fn least_look(strength: Strength, form: Form, written: Written) -> Look {
    use {Form::*, Look::*, Strength::*};
    match (strength, form) {
        (Password | Secret | Token, Data | Enclosed) if written == Written::Quoted => Prose,
        (Password | Secret, Inline) if written == Written::Quoted => Words,
        (Password | Secret, Data | Enclosed | Query | Pair | Line | Flow) => Words,
        (Password | Secret, Inline) | (Password, Aside) => Mixed,
        (Token, Data | Enclosed | Query | Pair) => Words,
        (Token, Line | Flow | Inline) => Mixed,
        (Digits, Aside) => Generated,
        (Digits, _) | (Hint, Query) => Mixed,
        (Secret | Token, Aside) | (Hint, _) => Generated,
    }
}

/// Shorter numbers are counts, limits and constants.
fn fewest_digits(strength: Strength, form: Form) -> usize {
    use {Form::*, Strength::*};
    match (strength, form) {
        (Digits | Password, Aside) => 6,
        (Digits, _) => 3,
        (Password, _) => 4,
        (Secret | Token, Data | Query | Pair) => 5,
        (Secret, _) | (_, Query) => 6,
        (Token | Hint, _) => usize::MAX,
    }
}

/// The secret that `text` starts with, if it is one.
pub fn secret_at<'a>(text: &'a str, name: Name, form: Form) -> Option<&'a str> {
    // A value is judged by its start, so a long one that is no secret is not read again for each name in it.
    let near = near_after(text, 0);
    if let Some(value) = quoted(near) {
        return if is_secret_string(name, form, value) { quoted(text) } else { None };
    }
    if form == Form::Enclosed {
        let enclosed =
            |text: &'a str| text.split(|c| c == '\n' || QUOTES.contains(&c)).next()?.split("</").next();
        return if is_secret_string(name, form, enclosed(near)?) { enclosed(text) } else { None };
    }
    // In a sentence, `authorization token` is followed by more words.
    let header = if form == Form::Aside { None } else { header::secret_part(text, name) };
    if let Some(secret) = header.or_else(|| passphrase(near, name, form)) {
        return Some(secret);
    }
    let value = form.value_in(near);
    let after = first_line(&near[value.len()..]);
    let settled = form.given(after);
    let is_secret = value.len() > 2
        && !is_code(name, settled, value, after)
        && has_look(name, settled, value, Written::Bare);
    is_secret.then(|| form.value_in(text))
}

/// For a value that is known to be a string.
pub fn is_secret_string(name: Name, form: Form, value: &str) -> bool {
    if is_between_strings(value) {
        return false;
    }
    let is_header = header::secret_part(value, name).is_some();
    is_header || !header::has_scheme(value) && has_look(name, form, value, Written::Quoted)
}

/// In `input("Password: ") + f("x")`, the quote after the name ends a string, and code follows it.
fn is_between_strings(value: &str) -> bool {
    let after_closer = value.strip_prefix([')', ',', ';', ']']);
    after_closer.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        || value.starts_with(" + ")
        || value.starts_with(BLANKS) && value.ends_with(BLANKS)
        || value.starts_with(['+', '.']) && value.ends_with(['+', '.'])
}

fn has_look(name: Name, form: Form, value: &str, written: Written) -> bool {
    if value.split([' ', '-']).all(is_number) {
        return value.bytes().filter(u8::is_ascii_digit).count() >= fewest_digits(name.strength, form);
    }
    let look = match (look_of(value), name.strength) {
        (Look::Generated, _) if is_named_alike(name, value) => Look::Mixed,
        (Look::Generated, Strength::Hint) if is_id(value) && !ends_with_any(name.text, &["auth"]) => {
            Look::Mixed
        }
        (Look::Mixed, Strength::Token) if !could_be_token(value) => Look::Words,
        (Look::Words, Strength::Password) if is_run_of_words(value) => Look::Mixed,
        (look, _) => look,
    };
    if look < least_look(name.strength, form, written) {
        return false;
    }
    let could_be_name = is_env_name(value) && value.contains('_') || form == Form::Aside && !has_digit(value);
    let is_name = repeats_name(name.text, value) || could_be_name && mentions_secret(value);
    look == Look::Generated || !is_name
}

/// `session: Http2Session` has a type.
fn is_named_alike(name: Name, value: &str) -> bool {
    words(name.text).last().is_some_and(|last| ends_with_any(value, &[last]))
}

/// A UUID or a commit hash.
fn is_id(value: &str) -> bool {
    matches!(value.len(), 36 | 40) && value.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-')
}

/// A parser's tokens have all kinds of signs, and a server's have few.
fn could_be_token(value: &str) -> bool {
    value.len() >= 8 && has_digit(value) && value.bytes().all(|b| is_word_byte(b) || b"+/=!@".contains(&b))
}

/// `CorrectHorseBattery`, `correct-horse-battery`.
fn is_run_of_words(value: &str) -> bool {
    let is_joined =
        value.contains('-') || value.starts_with(char::is_uppercase) && !value.contains(['_', ' ']);
    is_joined && words(value).count() >= 3 && !mentions_secret(value)
}

/// Several words that fill the rest of a line: `password: correct horse battery staple`.
fn passphrase<'a>(text: &'a str, name: Name, form: Form) -> Option<&'a str> {
    let takes_phrase = name.strength == Strength::Password || ends_with_any(name.text, &["mnemonic"]);
    if !takes_phrase || !matches!(form, Form::Line | Form::Inline | Form::Pair) {
        return None;
    }
    let phrase = first_line(text).split(['#', '"']).next()?.trim_end();
    let is_plain = |word: &str| word.len() > 1 && word.bytes().all(|b| b.is_ascii_alphanumeric());
    let fewest_words = if form == Form::Line && has_digit(phrase) { 2 } else { 4 };
    let is_phrase = phrase.split(' ').all(is_plain) && phrase.split(' ').count() >= fewest_words;
    (is_phrase && !mentions_secret(phrase) && look_of(phrase) == Look::Words).then_some(phrase)
}
