//! Masks secrets and binary blobs in tool traffic. It is narrow, because the model reuses what it reads.

mod assignment;
mod shape;

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

/// It cannot pass for a value, and a shell refuses it.
const SECRET: &str = "<secret masked>";
const BLOB: &str = "<binary data omitted>";

#[derive(Clone, Debug, Default)]
pub struct Masker {
    patterns: Vec<regress::Regex>,
}

impl Masker {
    /// Adds a JavaScript regular expression. Its last group that matched is masked, or else the whole match.
    pub fn add_pattern(&mut self, source: &str, flags: &str) -> Result<(), regress::Error> {
        self.patterns.push(regress::Regex::with_flags(source, flags)?);
        Ok(())
    }

    /// Masks tool output, and adds the number of secrets to `masked`.
    pub fn output<'a>(&self, text: &'a str, masked: &mut usize) -> Cow<'a, str> {
        if shape::is_binary(text) {
            return Cow::Owned(BLOB.into());
        }
        let mut secrets = self.find_callers(text);
        shape::find_secrets(text, &mut secrets);
        assignment::find_secrets(text, &mut secrets);
        let text = replace(text.into(), secrets, SECRET, masked);
        let blobs = shape::find_blobs(&text);
        replace(text, blobs, BLOB, &mut 0)
    }

    /// Tool arguments as JSON. Strings are masked before they are escaped, so that patterns see their text.
    pub fn arguments(&self, mut arguments: Value, masked: &mut usize) -> String {
        self.mask_value(&mut arguments, masked);
        let json = arguments.to_string();
        let mut across_fields = self.find_callers(&json);
        across_fields.retain(|range| !json[range.clone()].contains(SECRET));
        replace(json.into(), across_fields, SECRET, masked).into_owned()
    }

    fn mask_value(&self, value: &mut Value, masked: &mut usize) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(changed) = self.output(text, masked) {
                    *text = changed;
                }
            }
            Value::Array(items) => {
                let mut follows_flag = false;
                for item in items {
                    let is_flag = item.as_str().is_some_and(assignment::is_secret_flag);
                    self.mask_field(item, follows_flag, masked);
                    follows_flag = is_flag;
                }
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    let is_secret = match &*field {
                        Value::String(text) => assignment::is_secret_field(name, text),
                        Value::Number(_) => assignment::is_password_name(name),
                        _ => false,
                    };
                    self.mask_field(field, is_secret, masked);
                }
            }
            _ => {}
        }
    }

    fn mask_field(&self, field: &mut Value, is_secret: bool, masked: &mut usize) {
        if is_secret {
            *field = SECRET.into();
            *masked += 1;
        } else {
            self.mask_value(field, masked);
        }
    }

    fn find_callers(&self, text: &str) -> Vec<Range<usize>> {
        let matches = self.patterns.iter().flat_map(|pattern| pattern.find_iter(text));
        matches
            .filter_map(|found| found.groups().flatten().filter(|group| !group.is_empty()).last())
            .collect()
    }
}

/// Data URLs are not worth their tokens in any message.
pub fn without_data_urls(text: &str) -> Cow<'_, str> {
    replace(text.into(), shape::find_data_urls(text), BLOB, &mut 0)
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
