//! The cells of a table that stand under a heading such as `password`.

use super::name::{Name, is_env_name};
use super::text::{first_line, line_after, line_before, range_in, without_gutter};
use super::value::{Form, is_secret_string};

/// What separates the cells of a line that has nothing but short headings.
fn separator_of(header: &str) -> Option<char> {
    let mut signs = header.chars().filter(|&c| !(c.is_ascii_alphanumeric() || "_- \"".contains(c)));
    let separator = signs.next().filter(|sign| ['|', '│', '\t', ','].contains(sign))?;
    let is_code =
        header.starts_with('\t') || separator == ',' && (header.contains(", ") || header.ends_with(','));
    // A union of types has a bar before each line.
    let has_two_headings = header.trim_matches([separator, ' ']).contains(separator);
    (!is_code && has_two_headings && signs.all(|sign| sign == separator)).then_some(separator)
}

/// The secret cells of the CSV or drawn table whose header holds `at`, and where the table ends.
pub fn cells(text: &str, at: usize) -> (Vec<&str>, usize) {
    let (before, after) = (line_before(text, at), line_after(text, at));
    let header = without_gutter(&text[at - before.len()..at + after.len()]);
    let no_table = (Vec::new(), at + after.len());
    let Some(separator) = separator_of(header) else { return no_table };
    let names: Vec<Option<Name>> = header.split(separator).map(Name::of_column).collect();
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
            cells.extend(name.is_some_and(|name| is_secret_string(name, Form::Line, cell)).then_some(cell));
        }
        end = range_in(text, row).end;
    }
    (cells, end)
}
