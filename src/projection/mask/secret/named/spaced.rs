//! Values that only white space separates from their name: flags, directives, columns and sentences.

use super::mention::{DECLARATIONS, Mention, Site};
use crate::projection::mask::secret::name::{Strength, is_env_name};
use crate::projection::mask::secret::text::{
    BLANKS, QUOTES, first_line, is_among, is_number, is_word_byte, run, without_gutter,
};
use crate::projection::mask::secret::value::Form;

/// What follows a flag in a sentence about it.
#[rustfmt::skip]
const WORDS_AFTER_FLAGS: &[&str] =
    &["or", "and", "flag", "option", "options", "argument", "the", "for", "with", "when", "must", "can", "was", "has"];
/// A sentence about a password goes on with one of these. `password length:` names something else.
const LINKS: &[&str] = &["is ", "was ", "has ", "for ", "to "];
/// A sentence with one of these leads to something other than the password.
#[rustfmt::skip]
const WORDS_BEFORE_OTHERS: &[&str] = &[
    "failed", "invalid", "incorrect", "expired", "expires", "changed", "updated", "sent", "file", "name", "id", "policy", "error",
    "last", "at", "on", "and", "or", "if", "else", "in", "None",
];
/// Directives that are followed by a password and nothing else.
const DIRECTIVES: &[&str] = &["requirepass", "masterauth", "rootpw", "bindpw", "auth_pass", "wpa-psk"];

/// `--token x`, also on a continued line, and as two items of a list in JSON or YAML.
pub fn flag<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    if !mention.is_flag() {
        return None;
    }
    let rest = mention.after.trim_start();
    let value = if let Some(next) = mention.after.strip_prefix(QUOTES) {
        Some(next.strip_prefix(',')?.trim_start()).filter(|item| item.starts_with(QUOTES))?
    } else if let Some(continued) = rest.strip_prefix('\\') {
        continued.trim_start()
    } else if mention.before.ends_with("- ") && rest.starts_with("- ") {
        &rest["- ".len()..]
    } else {
        // A help text describes the flag after a wider gap.
        mention.after.strip_prefix(BLANKS).filter(|value| !value.starts_with(BLANKS))?
    };
    (!is_usage(value)).then_some((value, Form::Data))
}

/// What follows a flag in a manual or a schema: another flag, `TOKEN`, a remark, the next field.
fn is_usage(text: &str) -> bool {
    let text = text.trim_start_matches(QUOTES);
    let (word, rest) = text.split_at(run(text, is_word_byte));
    let is_capitals = word.len() > 1 && word.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
    text.starts_with(['-', '('])
        || rest.starts_with("\":")
        || is_capitals && !rest.starts_with(['!', '@', '#'])
        || is_among(WORDS_AFTER_FLAGS, word)
}

/// `the password is x`, and `env.PASSWORD || "x"`.
pub fn linked<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let value = [" is set to ", " is ", " is: ", " to ", " BY ", " || ", " ?? "]
        .iter()
        .find_map(|link| mention.after.strip_prefix(link))?;
    let is_variable = mention.name.text.rsplit('.').next().is_some_and(is_env_name);
    let is_given = value.starts_with(['"', '\'']) && mention.name.strength == Strength::Password
        || value.starts_with(QUOTES) && is_variable;
    Some((value, if is_given { Form::Inline } else { Form::Aside }))
}

/// `A password was generated for root: x`, with the value last on that line or alone on the next. Also SQL's `PASSWORD FOR`.
pub fn announced<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let sentence = mention.after.strip_prefix(' ').filter(|_| mention.name.strength == Strength::Password)?;
    if sentence.starts_with("FOR ") {
        return Some((first_line(sentence).split_once(" = ")?.1, Form::Inline));
    }
    let (words, rest) = sentence.split_at(first_line(sentence).rfind(':')?);
    let value = rest[1..].strip_prefix(char::is_whitespace)?.trim_start();
    let is_sentence =
        LINKS.iter().any(|link| words.starts_with(link)) && !words.contains(['=', '{', ',', ':', '"']);
    let names_other = words.split(' ').any(|word| is_among(WORDS_BEFORE_OTHERS, word));
    (is_sentence && !names_other && is_one_word(value)).then_some((value, Form::Inline))
}

/// `ENV PASSWORD x`, `.netrc`, SQL's `PASSWORD 'x'`, `Bearer x`, a listing in two columns.
pub fn directive<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let value = mention.after.strip_prefix(BLANKS)?.trim_start_matches(BLANKS);
    if let Some(value) = after_cipher_type(mention, value) {
        return Some((value, Form::Pair));
    }
    let form = if is_string_setting(mention, value) || is_bearer(mention, value) {
        Form::Inline
    } else if declaration(mention) == Some("#define") {
        // Without quotes, it names another constant.
        return None;
    } else if is_word_setting(mention, value) {
        Form::Pair
    } else if is_in_listing(mention, value) {
        Form::Line
    } else if value.starts_with(|c: char| c.is_alphanumeric() || QUOTES.contains(&c)) {
        Form::Aside
    } else {
        return None;
    };
    // In a sentence, `pass` is a verb.
    (mention.name.text != "pass").then_some((value, form))
}

/// Cisco writes `secret 0 x` and `password 7 x`.
fn after_cipher_type<'a>(mention: &Mention, value: &'a str) -> Option<&'a str> {
    let rest = value.strip_prefix(['0', '5', '7', '8', '9'])?.strip_prefix(' ')?;
    (matches!(mention.name.text, "secret" | "password") && is_one_word(rest)).then_some(rest)
}

/// The word before the name, if it declares a variable.
fn declaration<'a>(mention: &Mention<'a>) -> Option<&'a str> {
    let keyword = mention.before.trim_end().rsplit(BLANKS).next()?;
    (is_among(DECLARATIONS, keyword) && mention.name.text.contains(['_', '.'])).then_some(keyword)
}

fn is_one_word(value: &str) -> bool {
    !first_line(value).trim_end().contains(' ')
}

fn is_string_setting(mention: &Mention, value: &str) -> bool {
    let is_password = mention.name.strength == Strength::Password;
    match value.chars().next() {
        Some('\'') => is_password || declaration(mention).is_some(),
        Some('"') => {
            is_password && (mention.starts_line() || is_sql(mention)) || declaration(mention).is_some()
        }
        _ => false,
    }
}

fn is_sql(mention: &Mention) -> bool {
    mention.name.text == "IDENTIFIED BY"
}

fn is_bearer(mention: &Mention, value: &str) -> bool {
    mention.name.text == "Bearer" && run(value, |b| is_word_byte(b) || b"./+=~".contains(&b)) >= 16
}

fn is_word_setting(mention: &Mention, value: &str) -> bool {
    // A name of several words is in no sentence: `auth_basic_password x`.
    let is_option = mention.name.strength == Strength::Password
        && mention.name.text.contains('_')
        && mention.starts_line();
    (declaration(mention).is_some() || is_option || is_sql(mention))
        && is_one_word(value)
        && !value.starts_with(['=', ':', '('])
        || is_among(DIRECTIVES, mention.name.text) && mention.starts_line()
        || mention.name.text == "password" && is_after_login(mention.above)
}

/// `.netrc` has `login NAME` or `machine NAME` just before, and mail clients have `user NAME`.
fn is_after_login(above: &str) -> bool {
    let is_on_own_line = without_gutter(above.rsplit('\n').next().unwrap_or_default()).trim().is_empty();
    let mut earlier = above.split_whitespace().rev().filter(|word| !is_number(word));
    match earlier.nth(1) {
        Some("login") => is_on_own_line || above.contains("machine ") || above.contains("default "),
        Some("machine" | "user") => is_on_own_line,
        _ => false,
    }
}

/// Columns are separated by a tab, or by several spaces under a rule.
fn is_in_listing(mention: &Mention, value: &str) -> bool {
    let has_columns =
        mention.after.starts_with('\t') || mention.after.starts_with("  ") && mention.above.contains("---");
    has_columns && mention.starts_line() && is_one_word(value)
}
