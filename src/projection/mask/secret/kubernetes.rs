//! Kubernetes Secrets, all of whose values are secret, whatever their names.

use super::block::{indentation, lines_under};
use super::text::{BLANKS, is_word_byte, line_before, near_after, quoted, range_in, run};

/// Whether `kind: Secret`, in YAML or JSON, has its last word at `at`.
pub fn is_kind(text: &str, at: usize) -> bool {
    let is_whole =
        text[at..].strip_prefix("Secret").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    is_whole && line_before(text, at).trim_end_matches([' ', ':', '"', '\'']).ends_with("kind")
}

/// Every value under `data` and `stringData` in the Secrets of a text. Other objects may stand between them.
pub fn values(text: &str) -> Vec<&str> {
    let mut values = Vec::new();
    let mut read = 0;
    for (at, key) in text.match_indices(['d', 's']).filter_map(|(at, _)| Some((at, data_key(text, at)?))) {
        let Some(rest) = text[at + key.len()..].trim_start_matches('"').strip_prefix(':') else { continue };
        let has_fields = near_after(rest, 0).trim_start_matches(BLANKS).starts_with(['{', '\n', '\r', '#']);
        if at < read || !has_fields || !is_in_secret(text, at) {
            continue;
        }
        match rest.trim_start_matches(BLANKS).strip_prefix('{') {
            Some(fields) => values.extend(object_values(fields)),
            None => values.extend(mapping_values(text, at)),
        }
        read = values.last().map_or(at, |last| range_in(text, last).end);
    }
    values.retain(|value| !value.starts_with(['$', '{', '<']));
    values
}

fn data_key(text: &str, at: usize) -> Option<&'static str> {
    let key = ["data", "stringData"].into_iter().find(|key| text[at..].starts_with(key));
    key.filter(|_| !text[..at].ends_with(char::is_alphanumeric))
}

/// `kubectl` sorts keys, so `kind` follows `data` there. People write it first.
fn is_in_secret(text: &str, at: usize) -> bool {
    const REACH: usize = 4096;
    let before = &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at];
    let after = &text[at..text.floor_char_boundary(at + REACH)];
    let own_before = before.rsplit("apiVersion").next().unwrap_or_default();
    let own_after = after.split("apiVersion").next().unwrap_or_default();
    let kind_in = |text: &str| {
        let mut kinds =
            text.match_indices("kind").map(|(at, word)| text[at + word.len()..].trim_start_matches('"'));
        let kind = kinds.find_map(|rest| rest.strip_prefix(':'))?.trim_start_matches([' ', '"', '\'']);
        Some(&kind[..run(kind, is_word_byte)] == "Secret")
    };
    kind_in(own_before).or_else(|| kind_in(own_after)).unwrap_or(true)
}

fn object_values(fields: &str) -> Vec<&str> {
    let mut values = Vec::new();
    let mut rest = fields;
    while let Some((_, value)) = near_after(rest, 0).split_once(':').filter(|(key, _)| !key.contains('}')) {
        let start = rest[range_in(rest, value).start..].trim_start();
        let value = quoted(start).unwrap_or_else(|| start.split([',', '}', '\n']).next().unwrap_or_default());
        values.push(value);
        rest = &rest[range_in(rest, value).end..];
    }
    values
}

/// The lines of a block scalar are values too.
fn mapping_values(text: &str, at: usize) -> Vec<&str> {
    let depth = indentation(line_before(text, at));
    let value_of = |line| match str::split_once(line, ": ") {
        Some((_, value)) if value.starts_with(['|', '>']) => None,
        Some((_, value)) => Some(quoted(value).unwrap_or(value)),
        None => Some(line).filter(|line| !line.starts_with('#') && !line.ends_with(':')),
    };
    lines_under(text, at, depth).filter_map(value_of).collect()
}
