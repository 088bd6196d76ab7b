//! A JavaScript array as a history: only the messages and fields that a plan asks for are converted.

use std::borrow::Cow;

use super::bulk::{Flat, Node, Shape, flatten, stringify};
use super::js::Js;
use crate::transcript::{Detail, Field, Message, Source, Unavailable, Value, decode};

/// OpenClaw puts this symbol on the messages that it carries over a reset.
const RESET_PRELUDE: &str = "openclaw.sessionHistoryPrelude";
/// A resume needs only the last few messages, so batches start small and grow.
const FIRST_BATCH: usize = 12;
const LARGEST_BATCH: usize = 256;
/// What is kept is mostly recent, so the first batches stay for when it is read in full.
const RETAINED_BATCHES: usize = 16;

pub struct Array<'a> {
    array: Js<'a>,
    length: usize,
    is_partial: bool,
    batches: Vec<Batch<'a>>,
}

struct Batch<'a> {
    first_age: usize,
    flat: Flat<'a>,
    /// Each message's node.
    roots: Vec<usize>,
}

impl<'a> Array<'a> {
    pub fn new(array: Js<'a>, length: usize, is_partial: bool) -> Self {
        Self { array, length, is_partial, batches: Vec::new() }
    }

    /// `batch_size` says how many messages to read from `age` on, if that one is not at hand.
    fn decode(&mut self, age: usize, detail: Detail, batch_size: usize) -> Result<Message, Unavailable> {
        let has_age = |batch: &Batch| (batch.first_age..batch.first_age + batch.roots.len()).contains(&age);
        let index =
            self.batches.iter().rposition(has_age).map_or_else(|| self.read_batch(age, batch_size), Ok)?;
        let batch = &self.batches[index];
        let value = Lazy { flat: &batch.flat, at: batch.roots[age - batch.first_age] };
        // One odd message must not fail every later turn, so it becomes a marker.
        Ok(if value.node().shape == Shape::Unreadable {
            Message::unreadable()
        } else {
            decode(value, detail)
        })
    }

    fn read_batch(&mut self, age: usize, batch_size: usize) -> Result<usize, Unavailable> {
        let left = self.length - age;
        let flat = flatten(self.array, left - 1, batch_size.min(left)).map_err(|_| Unavailable::Stopped)?;
        let roots = std::iter::successors(Some(0), |&at| Some(at + size(flat.nodes.get(at)?)));
        let roots = roots.take(batch_size.min(left)).collect();
        self.batches.truncate(RETAINED_BATCHES);
        self.batches.push(Batch { first_age: age, flat, roots });
        Ok(self.batches.len() - 1)
    }
}

impl Source for Array<'_> {
    fn skim(&mut self, age: usize) -> Result<Option<Message>, Unavailable> {
        let batch_size = age.clamp(FIRST_BATCH, LARGEST_BATCH);
        (age < self.length).then(|| self.decode(age, Detail::Skim, batch_size)).transpose()
    }

    fn read(&mut self, age: usize) -> Result<Message, Unavailable> {
        self.decode(age, Detail::Full, 1)
    }

    fn length_hint(&self) -> usize {
        self.length
    }

    fn is_partial(&self) -> bool {
        self.is_partial
    }

    fn predates_reset(&self, age: usize) -> bool {
        let realm = self.array.realm;
        let message = || self.array.element((self.length - 1 - age) as u32);
        let flag = || message()?.get(realm.builtin("Symbol", "for", &[realm.string(RESET_PRELUDE)?])?);
        flag().is_ok_and(|flag| flag.boolean() == Some(true))
    }
}

/// How many nodes a value takes up.
fn size(node: &Node) -> usize {
    if matches!(node.shape, Shape::Object | Shape::List) { node.length as usize + 1 } else { 1 }
}

#[derive(Clone, Copy)]
struct Lazy<'f, 'a> {
    flat: &'f Flat<'a>,
    at: usize,
}

impl<'f, 'a> Lazy<'f, 'a> {
    fn node(self) -> &'f Node {
        &self.flat.nodes[self.at]
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let (mut at, end) = (self.at + 1, self.at + size(self.node()));
        std::iter::from_fn(move || {
            let child = (at < end).then_some(Self { at, ..self })?;
            at += size(child.node());
            Some(child)
        })
    }

    fn read_held<T: 'static>(self, read: impl FnOnce(Js<'a>) -> Option<T>) -> Option<T> {
        let (Node { shape, start, .. }, held) = (*self.node(), self.flat.held);
        (shape == Shape::Held).then(|| held.realm.scoped(|| read(held.element(start).ok()?)).ok()?)?
    }
}

impl<'f> Value<'f> for Lazy<'f, '_> {
    fn get(self, field: Field) -> Option<Self> {
        self.children().find(|child| child.node().field == field as u8).filter(|_| self.is_object())
    }

    fn items(self) -> Option<impl Iterator<Item = Self>> {
        (self.node().shape == Shape::List).then(|| self.children())
    }

    fn text(self) -> Option<Cow<'f, str>> {
        let Node { shape, start, length, .. } = *self.node();
        match shape {
            Shape::Text => Some(self.flat.text[start as usize..][..length as usize].into()),
            _ => self.read_held(Js::string).map(Cow::Owned),
        }
    }

    fn is_longer_than(self, bytes: usize) -> bool {
        matches!(self.node().shape, Shape::Text | Shape::Held) && self.node().length as usize > bytes
    }

    fn is_object(self) -> bool {
        self.node().shape == Shape::Object
    }

    fn is_set(self, field: Field) -> bool {
        self.get(field).and_then(|flag| flag.read_held(Js::boolean)) == Some(true)
    }

    fn source(self) -> Option<Cow<'f, str>> {
        match self.node().shape {
            Shape::Held => self.read_held(stringify).map(Cow::Owned),
            _ => serde_json::to_string(&self.text()?).ok().map(Cow::Owned),
        }
    }
}
