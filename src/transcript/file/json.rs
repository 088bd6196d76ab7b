//! A line of JSON, indexed in one pass by the fields that we know. Values stay undecoded until they are read.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};
use regex::{Captures, Regex};
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::transcript::{Field, MESSAGE_LEVELS, Value};

#[derive(Clone, Copy)]
pub struct Json<'a> {
    line: &'a str,
    /// The value itself, and then those within it.
    nodes: &'a [Node],
}

struct Node {
    field: Option<Field>,
    kind: Peek,
    bytes: Range<u32>,
    /// How many nodes it takes up, with those within it.
    size: u32,
    /// Which fields it has.
    fields: u64,
}

/// Reads a line that holds one object. `None` if it does not.
pub fn with_object<T>(line: &[u8], read: impl FnOnce(Json) -> T) -> Option<T> {
    let mut line =
        simdutf8::basic::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed);
    let nodes = Indexer::index(&line).or_else(|_| {
        line = mend_surrogates(&line).into_owned().into();
        Indexer::index(&line)
    });
    let json = Json { line: &line, nodes: &nodes.ok()? };
    json.is_object().then(|| read(json))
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

impl<'a> Json<'a> {
    /// Whether the property is there, as null.
    pub fn is_null(self, field: Field) -> bool {
        self.property(field).is_some_and(|value| value.kind() == Peek::Null)
    }

    fn kind(self) -> Peek {
        self.nodes[0].kind
    }

    fn raw(self) -> &'a str {
        let Range { start, end } = self.nodes[0].bytes;
        &self.line[start as usize..end as usize]
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = &self.nodes[1..];
        std::iter::from_fn(move || {
            let nodes = rest.split_off(..rest.first()?.size as usize)?;
            Some(Self { nodes, ..self })
        })
    }

    fn property(self, field: Field) -> Option<Self> {
        (self.nodes[0].fields & field.bit() != 0)
            .then(|| self.children().find(|child| child.nodes[0].field == Some(field)))?
    }
}

impl<'a> Value<'a> for Json<'a> {
    fn get(self, field: Field) -> Option<Self> {
        self.property(field).filter(|value| value.kind() != Peek::Null)
    }

    fn items(self) -> Option<impl Iterator<Item = Self>> {
        (self.kind() == Peek::Array).then(|| self.children())
    }

    fn text(self) -> Option<Cow<'a, str>> {
        match self.raw().strip_prefix('"')?.strip_suffix('"')? {
            plain if memchr::memchr(b'\\', plain.as_bytes()).is_none() => Some(plain.into()),
            _ => {
                let mut jiter = Jiter::with_tape(self.raw().as_bytes(), Vec::with_capacity(self.raw().len()));
                jiter.next_str().ok().map(|text| text.to_owned().into())
            }
        }
    }

    fn is_longer_than(self, bytes: usize) -> bool {
        // The quotes take two bytes, and an escape at most five more than it stands for.
        let is_longer = |escapes: usize| self.raw().len() > bytes + 2 + 5 * escapes;
        self.kind() == Peek::String
            && (is_longer(bytes) || is_longer(memchr::memchr_iter(b'\\', self.raw().as_bytes()).count()))
    }

    fn is_object(self) -> bool {
        self.kind() == Peek::Object
    }

    fn is_set(self, field: Field) -> bool {
        self.property(field).is_some_and(|value| value.kind() == Peek::True)
    }

    fn source(self) -> Option<Cow<'a, str>> {
        Some(self.raw().into())
    }
}

struct Indexer<'a> {
    line: &'a [u8],
    jiter: Jiter<'a>,
    /// Where in the line `jiter` began.
    offset: usize,
    nodes: Vec<Node>,
}

impl<'a> Indexer<'a> {
    fn index(line: &'a str) -> Result<Vec<Node>, JiterError> {
        let line = line.as_bytes();
        let mut indexer = Self { line, jiter: Jiter::new(line), offset: 0, nodes: Vec::with_capacity(24) };
        indexer.add(None, MESSAGE_LEVELS + 1)?;
        indexer.jiter.finish().map(|()| indexer.nodes)
    }

    fn position(&self) -> usize {
        self.offset + self.jiter.current_index()
    }

    /// Adds the next value, and so many levels within it.
    fn add(&mut self, field: Option<Field>, levels: usize) -> Result<(), JiterError> {
        let peek = self.jiter.peek()?;
        let (start, index) = (self.position() as u32, self.nodes.len());
        self.nodes.push(Node { field, kind: peek, bytes: start..start, size: 1, fields: 0 });
        match peek {
            Peek::Object if levels > 0 => {
                let mut key = self.jiter.next_object_bytes()?.map(Field::named);
                while let Some(field) = key {
                    match field {
                        Some(field) => {
                            self.nodes[index].fields |= field.bit();
                            self.add(Some(field), if field.within().is_empty() { 0 } else { levels - 1 })?
                        }
                        None => self.skip()?,
                    }
                    key = self.jiter.next_key_bytes()?.map(Field::named);
                }
            }
            Peek::Array if levels > 0 => {
                let mut item = self.jiter.known_array()?;
                while item.is_some() {
                    self.add(None, levels - 1)?;
                    item = self.jiter.array_step()?;
                }
            }
            _ => self.skip()?,
        }
        (self.nodes[index].bytes.end, self.nodes[index].size) =
            (self.position() as u32, (self.nodes.len() - index) as u32);
        Ok(())
    }

    /// `jiter` gives up at 200 levels. Deep tool arguments do not make a line torn, so `serde_json` skips those.
    fn skip(&mut self) -> Result<(), JiterError> {
        let start = self.position();
        match self.jiter.next_skip() {
            Err(error)
                if error.error_type == JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded) =>
            {
                let mut values =
                    serde_json::Deserializer::from_slice(&self.line[start..]).into_iter::<IgnoredAny>();
                values.next().and_then(Result::ok).ok_or(error)?;
                self.offset = start + values.byte_offset();
                self.jiter = Jiter::new(&self.line[self.offset..]);
                Ok(())
            }
            skipped => skipped,
        }
    }
}
