//! Values that take several lines or items: YAML's blocks, and lists.

use super::look::{Look, look_of};
use super::name::{Name, Strength};
use super::text::{
    QUOTES, is_word_byte, line_after, line_before, near_after, quoted, range_in, run, without_gutter,
};
use super::value::{Form, is_secret_string};

pub fn indentation(line: &str) -> usize {
    run(without_gutter(line), |b| b == b' ' || b == b'\t')
}

/// The lines after the one that holds `at` that are indented further than `depth`, without their indentation.
pub fn lines_under(text: &str, at: usize, depth: usize) -> impl Iterator<Item = &str> {
    let next_line = near_after(text, at).find('\n').map_or(text.len(), |end| at + end + 1);
    let lines = text[next_line..].lines().map(without_gutter).filter(|line| !line.trim().is_empty());
    lines.take_while(move |line| run(line, |b| b == b' ' || b == b'\t') > depth).map(str::trim)
}

/// The value of a YAML key whose line ends at `at`: a block, a list, or one scalar on the next line.
pub fn yaml_value<'a>(text: &'a str, at: usize, name: Name) -> Vec<&'a str> {
    let key_line = without_gutter(line_before(text, at));
    let depth = run(key_line, |b| b" \t-".contains(&b));
    let mut lines = lines_under(text, at, depth).peekable();
    let Some(&first) = lines.peek() else { return Vec::new() };
    let is_data = |value: &&str| is_secret_string(name, Form::Line, value);
    if line_after(text, at).starts_with(['|', '>']) {
        let is_sentence = look_of(first) == Look::Prose && name.strength != Strength::Password;
        if is_sentence || !is_data(&first) && !first.starts_with('{') {
            return Vec::new();
        }
        let last = lines.last().unwrap_or(first);
        return vec![&text[range_in(text, first).start..range_in(text, last).end]];
    }
    if first.starts_with("- ") {
        let items = lines.map_while(|line| line.strip_prefix("- ")).map(|item| quoted(item).unwrap_or(item));
        return items.take_while(|item| !item.contains(": ") && is_data(item)).collect();
    }
    // Python's `if password:` and a `case` label are followed by code.
    let scalar = quoted(first).filter(|inside| inside.len() + 2 == first.len()).unwrap_or(first);
    let is_key =
        key_line[depth..].trim_end().strip_suffix(':').is_some_and(|key| key.bytes().all(is_word_byte));
    let is_plain = !scalar.contains([' ', '(', '[', '{', '"']) && !scalar.ends_with([':', ',', ';']);
    if is_key && is_plain && is_data(&scalar) { vec![scalar] } else { Vec::new() }
}

/// The secrets among the strings of the list that `text` starts with.
pub fn list_items<'a>(text: &'a str, name: Name) -> Vec<&'a str> {
    let mut items = Vec::new();
    let mut rest = &text[1..];
    while let Some(item) = quoted(rest.trim_start()).filter(|item| is_secret_string(name, Form::Inline, item))
    {
        items.push(item);
        rest = text[range_in(text, item).end..].trim_start_matches(QUOTES).trim_start_matches(',');
    }
    items
}
