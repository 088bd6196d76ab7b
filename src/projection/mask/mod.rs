//! Masks secrets and binary blobs in tool traffic. It is narrow, because the model reuses what it reads.

mod assignment;
mod blob;
mod name;
mod shape;

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use self::name::{Name, classify, flag_name, is_secret_field};
use super::memo::Memo;
use crate::transcript::parse_json;

/// It cannot pass for a value, and a shell refuses it.
const SECRET: &str = "<secret masked>";
/// Stands for a whole text that the caller's patterns could not be run on.
pub const UNCHECKED: &str = "<withheld: it could not be checked for secrets>";
const BLOB: &str = "<binary data omitted>";

#[derive(Clone, Debug, Default)]
pub struct Masker {
    patterns: Vec<regress::Regex>,
}

impl Masker {
    /// Adds a JavaScript regular expression. All that it matches is masked.
    pub fn add_pattern(&mut self, source: &str, flags: &str) -> Result<(), regress::Error> {
        self.patterns.push(regress::Regex::with_flags(source, flags)?);
        Ok(())
    }

    /// Masks tool output, and adds the number of secrets to `masked`.
    pub fn output<'a>(&self, text: &'a str, masked: &mut usize) -> Cow<'a, str> {
        static IS_CLEAN: Memo<bool> = Memo::new();
        match self.find_callers(text) {
            found if found.is_empty() => IS_CLEAN.rewrite(text, |text| mask(text, Vec::new(), masked)),
            found => mask(text, found, masked),
        }
    }

    /// Masks tool arguments, and writes them as compact JSON.
    pub fn arguments<'a>(&self, json: &'a str, masked: &mut usize) -> Cow<'a, str> {
        static IS_CLEAN: Memo<bool> = Memo::new();
        let mut mask = |json: &'a str| match self.mask_json(json, masked) {
            // Masking a marker again changes nothing but adds to `masked`, which the memo would not do.
            same if same == json && !json.contains(SECRET) => Cow::Borrowed(json),
            changed => Cow::Owned(changed),
        };
        if self.patterns.is_empty() { IS_CLEAN.rewrite(json, mask) } else { mask(json) }
    }

    /// Strings are masked before they are escaped, so that patterns see their text.
    fn mask_json(&self, json: &str, masked: &mut usize) -> String {
        let mut arguments = parse_json(json).unwrap_or_else(|| "(unreadable arguments)".into());
        self.mask_value("", &mut arguments, masked);
        let json = arguments.to_string();
        let mut across_fields = self.find_callers(&json);
        across_fields.retain(|range| !json[range.clone()].contains(SECRET));
        replace(json.into(), across_fields, SECRET, masked).into_owned()
    }

    /// `name` is that of the field or flag that holds the value.
    fn mask_value(&self, name: &str, value: &mut Value, masked: &mut usize) {
        let is_secret = match &*value {
            Value::String(text) => is_secret_field(name, text),
            Value::Number(_) => classify(name) == Some(Name::Password),
            _ => false,
        };
        match value {
            _ if is_secret => (*value, *masked) = (SECRET.into(), *masked + 1),
            Value::String(text) => {
                if let Cow::Owned(changed) = self.output(text, masked) {
                    *text = changed;
                }
            }
            Value::Array(items) => {
                let mut flag: Option<String> = None;
                for item in items {
                    let next_flag = item.as_str().and_then(flag_name).map(str::to_owned);
                    self.mask_value(flag.as_deref().unwrap_or(name), item, masked);
                    flag = next_flag;
                }
            }
            Value::Object(fields) => {
                let variable = fields.get("name").and_then(Value::as_str).map(str::to_owned);
                for (name, field) in fields {
                    self.mask_value(
                        variable.as_ref().filter(|_| name == "value").unwrap_or(name),
                        field,
                        masked,
                    );
                }
            }
            _ => {}
        }
    }

    fn find_callers(&self, text: &str) -> Vec<Range<usize>> {
        let matches = self.patterns.iter().flat_map(|pattern| pattern.find_iter(text));
        matches.map(|found| found.range()).filter(|range| !range.is_empty()).collect()
    }
}

/// Masks what is known by its shape or its name, and the `secrets` that were found otherwise.
fn mask<'a>(text: &'a str, mut secrets: Vec<Range<usize>>, masked: &mut usize) -> Cow<'a, str> {
    if blob::is_binary(text) {
        return Cow::Owned(BLOB.into());
    }
    shape::find_secrets(text, &mut secrets);
    assignment::find_secrets(text, &mut secrets);
    let text = replace(text.into(), secrets, SECRET, masked);
    let blobs = blob::find_blobs(&text);
    replace(text, blobs, BLOB, &mut 0)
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
