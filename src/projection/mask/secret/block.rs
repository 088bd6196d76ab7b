//! Values that take several lines or items: YAML blocks, lists, Kubernetes Secrets and the columns of tables.

use super::look::{Look, look_of};
use super::name::{Strength, is_env_name, strength_of};
use super::text::{
    BLANKS, QUOTES, first_line, is_word_byte, line_after, line_before, near_after, range_in, run,
    without_gutter,
};
use super::value::{Form, Name, is_secret, quoted};

/// How far a line's text is from its start. A list's dash counts as indentation.
fn indentation(line: &str) -> usize {
    run(without_gutter(line), |b| b == b' ' || b == b'\t')
}

/// The lines after the one that holds `at` that are indented further than `depth`, without their indentation.
fn lines_under(text: &str, at: usize, depth: usize) -> impl Iterator<Item = &str> {
    let lines = text[at..].lines().skip(1).map(without_gutter).filter(|line| !line.trim().is_empty());
    lines.take_while(move |line| run(line, |b| b == b' ' || b == b'\t') > depth).map(str::trim)
}

/// The value of a YAML key whose line ends at `at`: a block, a list, or one scalar on the next line.
pub fn yaml_value<'a>(text: &'a str, at: usize, name: Name) -> Vec<&'a str> {
    let key_line = without_gutter(line_before(text, at));
    let depth = run(key_line, |b| b" \t-".contains(&b));
    let mut lines = lines_under(text, at, depth).peekable();
    let Some(&first) = lines.peek() else { return Vec::new() };
    let is_data = |value: &&str| is_secret(name, Form::Line, value);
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
    while let Some(item) = quoted(rest.trim_start()).filter(|item| is_secret(name, Form::Inline, item)) {
        items.push(item);
        rest = text[range_in(text, item).end..].trim_start_matches(QUOTES).trim_start_matches(',');
    }
    items
}

/// Whether `kind: Secret`, in YAML or JSON, has its last word at `at`.
pub fn is_kubernetes_secret(text: &str, at: usize) -> bool {
    let is_whole =
        text[at..].strip_prefix("Secret").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    is_whole && line_before(text, at).trim_end_matches([' ', ':', '"', '\'']).ends_with("kind")
}

/// Every value under `data` and `stringData` in the Secrets of a text. Other objects may stand between them.
pub fn kubernetes_values(text: &str) -> Vec<&str> {
    let mut values = Vec::new();
    let mut read = 0;
    for (at, _) in text.match_indices("ata") {
        let before = text[..at].trim_end_matches("stringD").trim_end_matches('d');
        let is_key = before.len() < at && !before.ends_with(|c: char| c.is_alphanumeric());
        let Some(rest) = text[at + "ata".len()..].trim_start_matches('"').strip_prefix(':') else { continue };
        if at < read || !is_key || !is_in_secret(text, before.len()) {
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

/// What separates the cells of a line that has nothing but short headings.
fn separator_of(header: &str) -> Option<char> {
    let mut signs = header.chars().filter(|&c| !(c.is_ascii_alphanumeric() || "_- \"".contains(c)));
    let separator = signs.next().filter(|sign| ['|', '│', '\t', ','].contains(sign))?;
    let is_code =
        header.starts_with('\t') || separator == ',' && (header.contains(", ") || header.ends_with(','));
    (!is_code && signs.all(|sign| sign == separator)).then_some(separator)
}

/// The cells under a heading such as `password`, in CSV or in a drawn table, and where the table ends.
pub fn column_cells(text: &str, at: usize) -> (Vec<&str>, usize) {
    let (before, after) = (line_before(text, at), line_after(text, at));
    let header = without_gutter(&text[at - before.len()..at + after.len()]);
    let no_table = (Vec::new(), at + after.len());
    let Some(separator) = separator_of(header) else { return no_table };
    let name_of = |cell| {
        let text = str::trim_matches(cell, [' ', '"']);
        strength_of(text).map(|strength| Name { text, strength })
    };
    let names: Vec<Option<Name>> = header.split(separator).map(name_of).collect();
    // `DB_PASSWORD,x` is a name with its value, and no heading.
    if names.len() == 2 && names[0].is_some_and(|name| is_env_name(name.text)) {
        return no_table;
    }
    let is_rule =
        |row: &&str| row.contains("--") && !row.contains(char::is_alphanumeric) || row.contains("──");
    let rows = text[at..].lines().skip(1).map(without_gutter).filter(|row| !is_rule(row));
    let (mut cells, mut end) = (Vec::new(), at + first_line(&text[at..]).len());
    for row in rows.take_while(|row| row.split(separator).count() == names.len()) {
        for (cell, name) in row.split(separator).zip(&names) {
            let cell = cell.trim_matches([' ', '"', '`']);
            cells.extend(name.is_some_and(|name| is_secret(name, Form::Line, cell)).then_some(cell));
        }
        end = range_in(text, row).end;
    }
    (cells, end)
}
