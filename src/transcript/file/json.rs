//! JSON parsed in one pass into the fields that we know. Their strings stay undecoded until they are read.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::transcript::{Field, Value};

pub enum Json<'a> {
    Object(Vec<(Field, Json<'a>)>),
    Array(Vec<Json<'a>>),
    Text(Cow<'a, str>),
    Raw(&'a str),
}

const NULL: &str = "null";

/// Reads a line that holds one object. `None` if it does not.
pub fn with_object<T>(line: &[u8], read: impl FnOnce(&Json) -> T) -> Option<T> {
    let text = simdutf8::basic::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed);
    let mended;
    let json = match serde_json::from_str(&text) {
        Ok(json) => json,
        Err(_) => {
            mended = mend_surrogates(&text);
            serde_json::from_str(&mended).ok()?
        }
    };
    matches!(json, Json::Object(_)).then(|| read(&json))
}

/// Whether a line would be JSON if it went on.
pub fn is_cut_short(line: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(line).is_err_and(|error| error.is_eof())
}

/// Parses JSON that JavaScript wrote.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&mend_surrogates(text))).ok()
}

/// JavaScript writes half a surrogate pair as an escape, which no Rust string can hold.
fn mend_surrogates(json: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
            .expect("valid")
    });
    ESCAPE.replace_all(json, |escape: &Captures| escape.get(1).map_or(&escape[0], |_| "\u{fffd}").to_owned())
}

impl Json<'_> {
    /// Whether the property is there, as null.
    pub fn is_null(&self, field: Field) -> bool {
        self.get(field).is_none()
            && matches!(self, Json::Object(fields) if fields.iter().any(|(name, _)| *name == field))
    }
}

impl<'a> Value<'a> for &'a Json<'a> {
    fn get(self, field: Field) -> Option<Self> {
        let Json::Object(fields) = self else { return None };
        let (_, value) = fields.iter().rfind(|(name, _)| *name == field)?;
        (!matches!(value, Json::Raw(NULL))).then_some(value)
    }

    fn items(self) -> Option<impl Iterator<Item = Self>> {
        let Json::Array(items) = self else { return None };
        Some(items.iter())
    }

    fn text(self) -> Option<Cow<'a, str>> {
        match self {
            Json::Text(text) => Some(Cow::Borrowed(text)),
            Json::Raw(raw) => match raw.strip_prefix('"')?.strip_suffix('"')? {
                plain if memchr::memchr(b'\\', plain.as_bytes()).is_none() => Some(Cow::Borrowed(plain)),
                _ => parse_json(raw).map(Cow::Owned),
            },
            _ => None,
        }
    }

    fn is_longer_than(self, bytes: usize) -> bool {
        match self {
            Json::Text(text) => text.len() > bytes,
            // The quotes take two bytes, and an escape at most five more than it stands for.
            Json::Raw(raw) if raw.starts_with('"') => {
                raw.len() > bytes + 2 + 5 * memchr::memchr_iter(b'\\', raw.as_bytes()).count()
            }
            _ => false,
        }
    }

    fn is_object(self) -> bool {
        matches!(self, Json::Object(_))
    }

    fn is_set(self, field: Field) -> bool {
        matches!(self.get(field), Some(Json::Raw("true")))
    }

    fn json(self) -> Option<serde_json::Value> {
        let Json::Raw(raw) = self else { return None };
        parse_json(raw)
    }
}

impl<'a> Deserialize<'a> for Json<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

/// Where a message expects structure, a number or a boolean is as good as null.
macro_rules! as_null {
    ($($visit:ident($($scalar:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $scalar)?) -> Result<Json<'a>, E> {
            Ok(Json::Raw(NULL))
        }
    )*};
}

impl<'a> Visitor<'a> for JsonVisitor {
    type Value = Json<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Json<'a>, A::Error> {
        let mut fields = Vec::with_capacity(8);
        while let Some(key) = map.next_key::<Json>()? {
            match key.text().and_then(|name| Field::named(&name)) {
                Some(field @ (Field::Message | Field::Content | Field::Host | Field::Media)) => {
                    fields.push((field, map.next_value()?));
                }
                Some(field) => fields.push((field, Json::Raw(map.next_value::<&RawValue>()?.get()))),
                None => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(Json::Object(fields))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut seq: A) -> Result<Json<'a>, A::Error> {
        std::iter::from_fn(|| seq.next_element().transpose()).collect::<Result<_, _>>().map(Json::Array)
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::Text(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::Text(Cow::Owned(text.to_owned())))
    }

    as_null!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));
}
