//! Secrets that are known by their name. Each syntax leads from the name to a site, where the value is judged.

mod assignment;
mod field;
mod mention;
mod spaced;

use self::mention::{Mention, Site};
use super::block::{list_items, yaml_value};
use super::name::{Name, Strength};
use super::nearby;
use super::text::{QUOTES, line_after, near_after, near_before, range_in};
use super::value::{Form, is_secret_string, secret_at};

type Syntax = for<'a> fn(&Mention<'a>) -> Option<Site<'a>>;

/// The first that leads to a secret counts.
const SYNTAXES: &[Syntax] = &[
    field::value_field,
    assignment::assignment,
    spaced::flag,
    field::element,
    field::form_part,
    field::typed,
    field::setter,
    field::next_argument,
    field::table_row,
    spaced::linked,
    spaced::directive,
    spaced::announced,
    field::csv_row,
    field::earlier_value_field,
];

/// The secrets under the name that has a trigger at `at`.
pub fn find(text: &str, at: usize) -> Vec<&str> {
    let Some(mention) = Mention::at(text, at) else { return Vec::new() };
    for (site, form) in SYNTAXES.iter().filter_map(|syntax| syntax(&mention)) {
        let secrets = secrets_at(text, range_in(text, site).start, mention.name, form);
        if !secrets.is_empty() {
            return secrets;
        }
    }
    let is_strong = matches!(mention.name.strength, Strength::Password | Strength::Secret);
    if !is_strong || mention.after.starts_with('=') {
        return Vec::new();
    }
    Vec::from_iter(nearby::password(text, range_in(text, mention.after).start))
}

fn secrets_at<'a>(text: &'a str, at: usize, name: Name, form: Form) -> Vec<&'a str> {
    match line_after(text, at).trim_end() {
        // A formatter moves a long string to the line after the `=`.
        "" if near_before(text, at).trim_end().ends_with('=') => {
            let next = &text[range_in(text, near_after(text, at).trim_start()).start..];
            Vec::from_iter(secret_at(next, name, Form::Inline).filter(|_| next.starts_with(QUOTES)))
        }
        "" | "|" | "|-" | "|+" | ">" | ">-" | ">+" if form == Form::Line => yaml_value(text, at, name),
        list if list.starts_with("[\"") || list.starts_with("['") || list == "[" => {
            list_items(&text[at..], name)
        }
        line if line.starts_with("<![CDATA[") => Vec::from_iter(
            line["<![CDATA[".len()..].split("]]>").next().filter(|data| is_secret_string(name, form, data)),
        ),
        // Terraform shows a change as `"old" -> "new"`.
        line if line.starts_with('"') && line.contains("\" -> \"") => {
            line.split(" -> ").filter_map(|value| secret_at(value, name, form)).collect()
        }
        line => Vec::from_iter(secret_at(&text[at..], name, form).or_else(|| nearby::wrapped_string(line))),
    }
}
