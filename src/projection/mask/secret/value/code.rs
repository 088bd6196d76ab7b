//! Tells code from a value that has no quotes.

use super::form::Form;
use crate::projection::mask::secret::look::is_generated;
use crate::projection::mask::secret::name::{Name, Strength, is_env_name, mentions_secret};
use crate::projection::mask::secret::text::{QUOTES, has_digit, is_number, run, words};

const TYPE_ENDINGS: &[&str] = &[
    "Str", "String", "Array", "Type", "Field", "Buffer", "Bytes", "Input", "Like", "Ref", "Schema", "Options",
];

/// Whether a value is an expression, a constant, a variable or a type. `after` is the rest of its line.
pub fn is_code(name: Name, form: Form, value: &str, after: &str) -> bool {
    let operand = value.trim_start_matches(['&', '*', '!', '@', '$', ':', '-', '+', '\\']);
    let (path, rest) =
        operand.split_at(run(operand, |b| b.is_ascii_alphanumeric() || b"_$.:?#".contains(&b)));
    let rest = rest.trim_start_matches('!');
    let is_comparison = rest.starts_with("==") && rest.len() > 2;
    if rest.starts_with(['(', '[', '<', '{', '|']) || rest.starts_with("->") || is_comparison {
        return form.is_among_others() || is_whole_expression(form, value, after);
    }
    let is_declaration =
        after.starts_with(';') && name.strength != Strength::Password || value.ends_with('*');
    let is_passing_word = form == Form::Aside && (!has_digit(value) || is_declaration);
    let is_minified = form == Form::Inline && path.len() == 1 && rest.starts_with([',', ';']);
    if is_passing_word || is_minified || is_constant(form, value, after) || value.starts_with("--") {
        return true;
    }
    if !rest.is_empty() || !path.contains("::") && path.split('.').any(is_generated) {
        return false;
    }
    let is_member = path.trim_end_matches('.').contains('.') || path.contains("::");
    let has_operator = operand.len() < value.len() && !has_digit(value);
    match form {
        Form::Data | Form::Query => is_member && mentions_secret(path) && !has_digit(path),
        _ if has_operator => true,
        _ if is_member => form.is_among_others() || !has_digit(path) || mentions_secret(path),
        _ if path.contains(['#', '?']) || value.ends_with('!') => false,
        _ if path.starts_with(char::is_uppercase) && !is_env_name(path) => is_type(name, path),
        _ => form != Form::Aside && is_variable(form, path, after),
    }
}

/// A bracket can also be one more sign in a password.
fn is_whole_expression(form: Form, value: &str, after: &str) -> bool {
    let has_odd_signs =
        has_digit(value) && value.contains(['@', '#', '%', '^', '$', '~']) && !value.starts_with('$');
    let is_closed = value.ends_with(['(', '[', '{', ')', ']', '>', '}', '?', '=']) || value.contains(").");
    let goes_on = after.starts_with(',') || after.starts_with(QUOTES) && form != Form::Data;
    (is_closed || goes_on) && !has_odd_signs
}

/// `4096;`, `10_000`, `0o755`, `0xffUL`. A longer number in hex may be a key.
fn is_constant(form: Form, value: &str, after: &str) -> bool {
    let digits = value.trim_end_matches(['U', 'L', 'u', 'l']);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0o")) {
        Some(digits) => digits.len() < 24 || digits.contains('_'),
        None if is_number(value) => form == Form::Inline && after.starts_with([';', ']']),
        None => is_number(&digits.replace('_', "")),
    }
}

fn has_few_digits(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_digit).count() <= 2
}

/// `SecretStr` and `RSAPrivateKey` are types, but `SuperSecretPassword` is a password.
fn is_type(name: Name, word: &str) -> bool {
    TYPE_ENDINGS.iter().any(|ending| word.ends_with(ending))
        || name.strength != Strength::Password && has_few_digits(word) && mentions_secret(word)
}

/// `input2` and `key1` are variables in a call, and `hunter2` is a value in YAML's `{…}`.
fn is_variable(form: Form, word: &str, after: &str) -> bool {
    if !form.is_among_others() {
        return !has_digit(word) && words(word).count() == 2 && mentions_secret(word);
    }
    has_few_digits(word)
        && (mentions_secret(word) || word.contains(['_', '$']) || after.starts_with([')', ';']))
}
