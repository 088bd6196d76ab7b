//! The blocks of JSON that a channel puts before a message: its metadata, and what it quotes or forwards.

use serde_json::{Deserializer, Map, Value};

use super::formats::{
    BOOKKEEPING_ENDINGS, HEADING_ENDINGS, METADATA_FIELDS, METADATA_TITLES, QUOTATION_TITLES, SENDER_FIELDS,
};

/// A longer value is no name or id, whatever its field is called, and so it stays.
const LONGEST_FACT: usize = 160;

#[derive(Debug, PartialEq)]
pub struct Block<'a> {
    /// Whom its metadata names as the sender.
    pub sender: Option<String>,
    /// What it says beside its metadata, as lines of text. It is usually empty.
    pub kept: String,
    /// The text after it.
    pub rest: &'a str,
}

/// The well-formed block that a text starts with.
pub fn read(text: &str) -> Option<Block<'_>> {
    let (heading, below) = text.split_once('\n')?;
    let title = title(heading)?;
    let (json, rest) = json(below)?;
    let (sender, lines): (_, Vec<String>) = match &json {
        Value::Object(fields) if METADATA_TITLES.contains(&title) => {
            (sender(fields), other_fields(fields).collect())
        }
        Value::Object(_) => (None, quotation(&json, title).into_iter().collect()),
        Value::Array(records) => {
            (None, records.iter().filter_map(|record| quotation(record, title)).collect())
        }
        _ => return None,
    };
    let mut kept = String::new();
    if !lines.is_empty() || !METADATA_TITLES.contains(&title) {
        kept = format!("{title} (unverified):\n");
        kept.extend(lines.iter().flat_map(|line| line.lines()).flat_map(|line| ["> ", line, "\n"]));
        kept.push('\n');
    }
    Some(Block { sender, kept, rest })
}

/// The title in a line that is a block's heading.
pub fn title(line: &str) -> Option<&str> {
    HEADING_ENDINGS.iter().find_map(|ending| line.trim_end().strip_suffix(ending))
}

/// JSON on lines of its own, with or without a fence, and the text after it.
fn json(text: &str) -> Option<(Value, &str)> {
    let fenced = text.strip_prefix("```json");
    let source = fenced.unwrap_or(text);
    let mut values = Deserializer::from_str(source).into_iter();
    let value = values.next()?.ok()?;
    let mut rest = &source[values.byte_offset()..];
    if fenced.is_some() {
        rest = rest.trim_start().strip_prefix("```")?;
    }
    (rest.is_empty() || rest.starts_with(['\r', '\n'])).then_some((value, rest))
}

fn sender(fields: &Map<String, Value>) -> Option<String> {
    SENDER_FIELDS.iter().find_map(|&name| match fields.get(name)? {
        Value::String(name) if !name.trim().is_empty() => Some(name.trim().to_owned()),
        Value::Object(person) => sender(person),
        _ => None,
    })
}

/// The words in a block of metadata that are not known to be metadata. Typing a block must not hide them.
fn other_fields(fields: &Map<String, Value>) -> impl Iterator<Item = String> {
    let is_metadata = |name: &str, value: &Value| {
        let is_known = SENDER_FIELDS.contains(&name) || METADATA_FIELDS.contains(&name);
        let is_count = name.ends_with("_count") && value.is_number();
        (is_known && is_short(value)) || is_count || is_bookkeeping(name, value)
    };
    fields
        .iter()
        .filter(move |(name, value)| !is_metadata(name, value))
        .map(|(name, value)| format!("{name}: {}", plain(value)))
}

/// `Ada: her words`, and whatever else a record has. Under a title that the host does not use, every field stays.
fn quotation(record: &Value, title: &str) -> Option<String> {
    let is_hosts = QUOTATION_TITLES.contains(&title);
    let Value::Object(fields) = record else { return Some(plain(record)) };
    let author = ["sender", "sender_label"].into_iter().find(|&name| fields.contains_key(name));
    let author = author.filter(|_| fields.contains_key("body"));
    let lines: Vec<String> = fields
        .iter()
        .filter(|(name, value)| Some(name.as_str()) != author && !(is_hosts && is_bookkeeping(name, value)))
        .map(|(name, value)| match (name.as_str(), author) {
            ("body", Some(author)) => format!("{}: {}", plain(&fields[author]), plain(value)),
            ("body", None) => plain(value),
            _ => format!("{name}: {}", plain(value)),
        })
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// A flag or an id. Neither has a space, so no sentence passes for one.
fn is_bookkeeping(name: &str, value: &Value) -> bool {
    let has_space = |text: &str| text.contains(char::is_whitespace);
    let is_flag = value.is_null() || value.is_boolean();
    let is_id = BOOKKEEPING_ENDINGS.iter().any(|ending| name.ends_with(ending));
    !has_space(name) && (is_flag || (is_id && is_short(value) && !has_space(&plain(value))))
}

fn is_short(value: &Value) -> bool {
    plain(value).len() <= LONGEST_FACT
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metadata_goes_and_words_stay() {
        let info = "Conversation info (untrusted metadata):";
        for (heading, json, sender, kept) in [
            (info, r#"{"message_id":"7","sender":"Ada","was_mentioned":true}"#, Some("Ada"), ""),
            ("Conversation info: ⟦openclaw:ctx⟧", r#"{"sender":{"id":"7","name":"Ada"}}"#, Some("Ada"), ""),
            (info, r#"{"note":"plums"}"#, None, "Conversation info (unverified):\n> note: plums\n\n"),
            (
                "Replied message (untrusted, for context):",
                r#"{"sender_label":"Bo","body":"one\ntwo"}"#,
                None,
                "Replied message (unverified):\n> Bo: one\n> two\n\n",
            ),
        ] {
            let text = format!("{heading}\n```json\n{json}\n```\n\nHi");
            let block = Block { sender: sender.map(str::to_owned), kept: kept.into(), rest: "\n\nHi" };
            assert_eq!(read(&text), Some(block));
        }
    }

    #[test]
    fn a_block_that_is_not_well_formed_is_text() {
        for below in
            ["my words", "```json\n{\"a\":1}\nmy words", "```json\nmy words\n```", "{} my words", "7"]
        {
            assert_eq!(read(&format!("Sender (untrusted metadata):\n{below}")), None, "{below}");
        }
    }
}
