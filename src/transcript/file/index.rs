//! A line of JSON, indexed in one pass by the fields that we know.
//!
//! `jiter`'s own tree of values gives up at 200 levels, which would lose a message over its tool's arguments. It also
//! builds what we skip: with it, a plan of 10,000 messages of a real session took 41 ms instead of 33.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};
use serde::de::IgnoredAny;

use crate::transcript::json::mend_surrogates;
use crate::transcript::tree::{Shape, Tree, TreeBuffer};
use crate::transcript::value::{Field, MESSAGE_LEVELS};

/// Reads lines. It keeps its buffers from one line to the next.
#[derive(Default)]
pub struct Index {
    tree: TreeBuffer,
    /// Where `jiter` undoes a string's escapes.
    tape: Vec<u8>,
}

impl Index {
    /// The object that a line holds. `None` if it holds anything else.
    pub fn object(&mut self, line: &[u8]) -> Option<Tree<'_>> {
        if self.fill(line).is_err() {
            self.fill(mend_surrogates(&String::from_utf8_lossy(line)).as_bytes()).ok()?;
        }
        Some(self.tree.tree()).filter(|tree| tree.shape() == Shape::Object)
    }

    fn fill(&mut self, line: &[u8]) -> Result<(), JiterError> {
        self.tree.clear();
        let jiter = Jiter::with_tape(line, std::mem::take(&mut self.tape));
        let mut indexer = Indexer { line, jiter, offset: 0, tree: &mut self.tree };
        // An entry is opened as a message is, and it holds one.
        indexer.add(Field::Message, MESSAGE_LEVELS + 1)?;
        indexer.jiter.finish()?;
        self.tape = indexer.jiter.into_tape();
        Ok(())
    }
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
    tree: &'a mut TreeBuffer,
}

impl Indexer<'_> {
    fn position(&self) -> usize {
        self.offset + self.jiter.current_index()
    }

    /// Adds the next value, and so many levels within it.
    fn add(&mut self, field: Field, levels: usize) -> Result<(), JiterError> {
        let has_fields = !field.within().is_empty();
        let (first, start) = (self.jiter.peek()?, self.position());
        match first {
            Peek::String => self.tree.add(field, Shape::Text, self.jiter.known_str()?),
            Peek::Object | Peek::Array if has_fields => {
                let shape = if first == Peek::Object { Shape::Object } else { Shape::List };
                let opened = self.tree.open(field, shape);
                match (shape, levels) {
                    (_, 0) => self.skip()?,
                    (Shape::Object, _) => self.add_fields(levels - 1)?,
                    _ => self.add_items(field, levels - 1)?,
                }
                self.tree.close(opened);
            }
            _ => {
                self.skip()?;
                let json = String::from_utf8_lossy(&self.line[start..self.position()]);
                self.tree.add(field, Shape::Json, &json);
            }
        }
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
