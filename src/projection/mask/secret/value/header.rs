//! The values of HTTP headers, which have parts: credentials after a scheme, and lists of cookies.

use super::form::Form;
use crate::projection::mask::secret::look::{Look, look_of};
use crate::projection::mask::secret::name::Name;
use crate::projection::mask::secret::text::{ends_with_any, is_among, is_word_byte, near_after, run};

#[rustfmt::skip]
const SCHEMES: &[&str] =
    &["bearer", "basic", "token", "bot", "apikey", "api-key", "key", "negotiate", "ntlm", "ssws", "splunk", "dpop"];
/// After these comes a list of parameters.
const LIST_SCHEMES: &[&str] = &["digest", "oauth", "aws4-hmac-sha256", "hawk", "signature"];
/// What follows a scheme in a sentence about it.
const WORDS_AFTER_SCHEMES: &[&str] =
    &["token", "tokens", "key", "auth", "header", "scheme", "and", "or", "of"];

/// The secret part of the header value that `text` starts with.
pub fn secret_part<'a>(text: &'a str, name: Name) -> Option<&'a str> {
    let (first, rest) = text.split_at(run(near_after(text, 0), is_word_byte));
    if rest.starts_with('=') {
        let (_, value) = Form::Inline.value_in(near_after(text, 0)).split_once('=')?;
        let is_cookie = ends_with_any(name.text, &["cookie"]) && look_of(value) >= Look::Words;
        return is_cookie.then(|| up_to(text, &['\n', '\r', '"', '\'', '\\']));
    }
    let rest = rest.strip_prefix(' ')?;
    let credentials = Form::Inline.value_in(near_after(rest, 0));
    let is_authorization = ends_with_any(name.text, &["authorization"]);
    if is_authorization && is_among(LIST_SCHEMES, first) && credentials.contains('=') {
        return Some(up_to(rest, &['\n', '\r', '\'', '\\']));
    }
    let is_secret = match (is_authorization, is_among(SCHEMES, first)) {
        (false, false) => false,
        (true, true) => look_of(credentials) >= Look::Words && !is_among(WORDS_AFTER_SCHEMES, credentials),
        _ => look_of(credentials) >= Look::Mixed && credentials.len() >= 8,
    };
    (is_secret && !credentials.contains('(')).then(|| Form::Inline.value_in(rest))
}

/// `Bearer ${token}` is judged as a header alone, and not as two words.
pub fn has_scheme(value: &str) -> bool {
    value.split_once(' ').is_some_and(|(first, _)| is_among(SCHEMES, first))
}

fn up_to<'a>(text: &'a str, ends: &[char]) -> &'a str {
    text[..text.find(ends).unwrap_or(text.len())].trim_end()
}
