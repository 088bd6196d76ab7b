//! A name, a sign and a value. The spaces around the sign and the rest of the line tell a setting from code.

use super::mention::{Mention, Site, is_first_parameter};
use crate::projection::mask::secret::name::{Strength, is_env_name};
use crate::projection::mask::secret::text::{
    BLANKS, QUOTES, after_prefix, ends_with_any, is_among, quoted, run, without_gutter,
};
use crate::projection::mask::secret::value::Form;

/// Longer signs come first.
const SIGNS: &[&str] = &["===", "==", "!==", "!=", ":=", "=>", "?=", "||=", "<-", "=", ":", "："];

/// `password = x`, `"password": x`, `env["PASSWORD"] = x`, `password: str = x`, `**Password:** x`.
pub fn assignment<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let closed = mention.after.trim_start_matches(['"', '\'', '`', '[', ']', '*']);
    let signed = without_type(closed).trim_start_matches(BLANKS);
    let sign = *SIGNS.iter().find(|sign| signed.bytes().take(sign.len()).eq(sign.bytes()))?;
    let rest = &signed[sign.len()..];
    let value = rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches(BLANKS);
    let is_tight = mention.after.starts_with(sign) && value.len() == rest.len();
    let form = match sign {
        "===" | "==" | "!==" | "!=" => return quoted(value).map(|_| (value, Form::Aside)),
        ":" if is_tight && mention.before.ends_with("${") => {
            return Some((value.strip_prefix('-')?, Form::Data));
        }
        ":" if is_other_colon(mention, rest) => return None,
        ":" | "：" => colon_form(mention, value),
        "=" if is_tight => tight_form(mention),
        // To a shell, `PASSWORD= run` sets nothing.
        "=" if mention.after.starts_with("= ") && is_env_name(mention.name.text) => Form::Aside,
        _ if is_statement(mention, value) => Form::Inline,
        _ => Form::Line,
    };
    Some((value, form))
}

/// Skips the type in `password: str = …` and `var password string = …`.
fn without_type(after: &str) -> &str {
    let typed = after.strip_prefix(": ").or(after.strip_prefix(' ')).unwrap_or_default();
    let length = run(typed, |b| b.is_ascii_alphanumeric() || b"&'<>[]?_".contains(&b));
    if length > 0 && typed[length..].starts_with(" = ") { &typed[length..] } else { after }
}

/// `Token::new`, `secret://a`, `shown ? "password" : "text"`, and a test run's `PASS: TestLogin`.
fn is_other_colon(mention: &Mention, rest: &str) -> bool {
    let is_choice = mention.before.trim_end_matches(QUOTES).ends_with("? ");
    let is_test = mention.name.text == "PASS" && after_prefix(rest, " test").is_some();
    rest.starts_with([':', '/']) || is_choice || is_test
}

fn colon_form(mention: &Mention, value: &str) -> Form {
    let is_header = after_prefix(mention.name.text, "x-").is_some() && !mention.is_quoted();
    let is_json = mention.is_quoted() && value.starts_with('"');
    // `"secret:github"` is one word.
    let is_tag = mention.before.ends_with(QUOTES) && !mention.after.starts_with(": ") && !mention.is_quoted();
    if is_header || is_json && is_among(&["token", "credential"], mention.name.text) {
        Form::Pair
    } else if mention.is_in_flow_mapping() && !mention.is_quoted() {
        Form::Flow
    } else if (mention.starts_line() || is_label(mention)) && !mention.is_in_brackets() && !is_tag {
        Form::Line
    } else {
        Form::Inline
    }
}

/// `Initial admin password: x` and `ROOT PASSWORD: x` have plain words before the name, and start with a capital.
fn is_label(mention: &Mention) -> bool {
    let lead = mention
        .before
        .rsplit(|c: char| !c.is_alphabetic() && c != ' ' && c != '-')
        .next()
        .unwrap_or_default();
    mention.name.strength == Strength::Password
        && lead.trim_start().starts_with(char::is_uppercase)
        && lead.ends_with(' ')
}

/// For an `=` without spaces.
fn tight_form(mention: &Mention) -> Form {
    let is_env = is_env_name(mention.name.text);
    let follows_parameter = mention.before.ends_with(['?', '&']) && !mention.before.ends_with("&&");
    let leads_parameters = mention.name.strength == Strength::Hint && is_first_parameter(mention.after);
    let is_code = is_in_tight_code(mention);
    if !is_code && (follows_parameter || leads_parameters) {
        Form::Query
    } else if is_code || mention.is_in_brackets() {
        if is_env { Form::Pair } else { Form::Inline }
    } else if is_env && ends_with_any(mention.before, &["=\"", "-e \"", "-e '"]) {
        Form::Enclosed
    } else if mention.is_flag() || is_env && !mention.before.ends_with(';') {
        Form::Data
    } else {
        Form::Pair
    }
}

/// `this.token=x`, or minified code, whose objects have names of one or two letters.
fn is_in_tight_code(mention: &Mention) -> bool {
    match mention.name.text.split_once('.') {
        Some(("db", _)) => false,
        Some((owner, _)) => owner == "this" || owner == "self" || owner.len() <= 2,
        None => mention.before.ends_with([';', '{', '}', ')']) && mention.before.contains("){"),
    }
}

/// `password = x` is a setting at the margin. Indented, and with a plain word as its value, it is Python.
fn is_statement(mention: &Mention, value: &str) -> bool {
    let is_indented = without_gutter(mention.before).starts_with("  ");
    let is_variable = value.starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
    !mention.starts_line() || is_indented && is_variable
}
