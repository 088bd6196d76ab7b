//! Masks secrets and binary blobs in tool traffic. All else stays, because the model reuses what it reads.

mod blob;
mod json;
mod pattern;
mod secret;

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use self::pattern::{GaveUp, InvalidPattern, Patterns};
use crate::transcript::parse_json;

/// It cannot pass for a value, and a shell refuses it.
const SECRET: &str = "<secret masked>";
/// Stands for a whole text that the caller's patterns could not be run on.
pub const UNCHECKED: &str = "<withheld: it could not be checked for secrets>";
const BLOB: &str = "<binary data omitted>";

/// The masker of one plan, whose texts share one limit on the work of the caller's patterns.
#[derive(Clone, Debug, Default)]
pub struct Masker {
    patterns: Patterns,
}

impl Masker {
    /// Adds a JavaScript regular expression. All that it matches is masked.
    pub fn add_pattern(&mut self, source: &str, flags: &str) -> Result<(), InvalidPattern> {
        self.patterns.add(source, flags)
    }

    /// Masks tool output, and adds the number of secrets to `masked`.
    pub fn output<'a>(&self, text: &'a str, masked: &mut usize) -> Cow<'a, str> {
        self.mask_text(text, masked).unwrap_or_else(|GaveUp| UNCHECKED.to_owned().into())
    }

    /// Masks tool arguments, and writes them as compact JSON.
    pub fn arguments(&self, json: &str, masked: &mut usize) -> String {
        let mut secrets = 0;
        let Ok(arguments) = self.mask_json(json, &mut secrets) else { return UNCHECKED.to_owned() };
        *masked += secrets;
        arguments
    }

    fn mask_text<'a>(&self, text: &'a str, masked: &mut usize) -> Result<Cow<'a, str>, GaveUp> {
        if blob::is_binary(text) {
            return Ok(BLOB.to_owned().into());
        }
        let mut secrets = self.patterns.find(text)?;
        secrets.extend(secret::find(text));
        let text = replace(text.into(), secrets, SECRET, masked);
        let blobs = blob::find_blobs(&text);
        Ok(replace(text, blobs, BLOB, &mut 0))
    }

    /// Each string is masked as the text that it is. Then the JSON is, for what only its field's name gives away.
    fn mask_json(&self, json: &str, masked: &mut usize) -> Result<String, GaveUp> {
        let mut arguments = parse_json(json).unwrap_or_else(|| "(unreadable arguments)".into());
        self.mask_strings(&mut arguments, masked)?;
        let json = arguments.to_string();
        let mut secrets = self.patterns.find(&json)?;
        secrets.extend(secret::find_as_written(&json));
        let markers: Vec<usize> = json.match_indices(SECRET).map(|(start, _)| start).collect();
        secrets.retain(|secret| {
            let marker = markers[..markers.partition_point(|&start| start <= secret.start)].last();
            marker.is_none_or(|start| secret.end > start + SECRET.len())
        });
        Ok(json::replace(json, secrets, SECRET, masked))
    }

    fn mask_strings(&self, value: &mut Value, masked: &mut usize) -> Result<(), GaveUp> {
        match value {
            Value::String(text) => {
                if let Cow::Owned(changed) = self.mask_text(text, masked)? {
                    *text = changed;
                }
                Ok(())
            }
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.mask_strings(item, masked)),
            Value::Object(fields) => {
                fields.values_mut().try_for_each(|field| self.mask_strings(field, masked))
            }
            _ => Ok(()),
        }
    }
}

/// Data URLs are not worth their tokens in any message.
pub fn without_data_urls(text: &str) -> Cow<'_, str> {
    replace(text.into(), blob::find_data_urls(text), BLOB, &mut 0)
}

/// Ranges that overlap become one marker.
fn replace<'a>(
    text: Cow<'a, str>,
    mut ranges: Vec<Range<usize>>,
    marker: &str,
    count: &mut usize,
) -> Cow<'a, str> {
    if ranges.is_empty() {
        return text;
    }
    ranges.sort_unstable_by_key(|range| range.start);
    let mut replaced = String::new();
    let mut copied = 0;
    for range in ranges {
        if range.start >= copied {
            replaced.push_str(&text[copied..range.start]);
            replaced.push_str(marker);
            *count += 1;
        }
        copied = copied.max(range.end);
    }
    (replaced + &text[copied..]).into()
}
