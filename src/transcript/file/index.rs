//! A line of JSON, indexed in one pass by the fields that we know.
//!
//! `jiter`'s own tree of values gives up at 200 levels, which would lose a message over its tool's arguments. It also
//! builds what we skip: with it, a plan of 10,000 messages of a real session took 41 ms instead of 33.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};
use serde::de::IgnoredAny;

use crate::transcript::json::mend_surrogates;
use crate::transcript::tree::{Node, Shape, Tree};
use crate::transcript::value::{Field, MESSAGE_LEVELS};

/// Reads a line that holds one object. `None` if it does not.
pub fn with_object<T>(line: &[u8], read: impl FnOnce(Tree) -> T) -> Option<T> {
    let mut line =
        simdutf8::basic::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed);
    let nodes = Indexer::index(&line).or_else(|_| {
        line = mend_surrogates(&line).into_owned().into();
        Indexer::index(&line)
    });
    let nodes = nodes.ok()?;
    let tree = Tree::new(&line, &nodes);
    (tree.shape() == Shape::Object).then(|| read(tree))
}

/// Whether a line would be JSON if it went on.
pub fn is_cut_short(line: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(line).is_err_and(|error| error.is_eof())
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
        // An entry is opened as a message is, and it holds one.
        indexer.add(Field::Message, MESSAGE_LEVELS + 1)?;
        indexer.jiter.finish().map(|()| indexer.nodes)
    }

    fn position(&self) -> usize {
        self.offset + self.jiter.current_index()
    }

    /// Adds the next value, and so many levels within it.
    fn add(&mut self, field: Field, levels: usize) -> Result<(), JiterError> {
        let shape = match self.jiter.peek()? {
            _ if field.within().is_empty() => Shape::Json,
            Peek::Object => Shape::Object,
            Peek::Array => Shape::List,
            _ => Shape::Json,
        };
        let (start, index) = (self.position() as u32, self.nodes.len());
        self.nodes.push(Node { field, shape, bytes: start..start, descendants: 0 });
        match shape {
            Shape::Object if levels > 0 => self.add_fields(levels - 1)?,
            Shape::List if levels > 0 => self.add_items(field, levels - 1)?,
            _ => self.skip()?,
        }
        self.nodes[index].bytes.end = self.position() as u32;
        self.nodes[index].descendants = (self.nodes.len() - index - 1) as u32;
        Ok(())
    }

    fn add_fields(&mut self, levels: usize) -> Result<(), JiterError> {
        let mut key = self.jiter.next_object_bytes()?.map(Field::named);
        while let Some(field) = key {
            match field {
                Some(field) => self.add(field, levels)?,
                None => self.skip()?,
            }
            key = self.jiter.next_key_bytes()?.map(Field::named);
        }
        Ok(())
    }

    fn add_items(&mut self, field: Field, levels: usize) -> Result<(), JiterError> {
        let mut item = self.jiter.known_array()?;
        while item.is_some() {
            self.add(field, levels)?;
            item = self.jiter.array_step()?;
        }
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
