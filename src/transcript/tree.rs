//! A stored message as a flat list of the values that we know. A line of JSON and a JavaScript object both become
//! one, so that they cannot be read differently. Any value but a string stays JSON until it is asked for.

use std::borrow::Cow;
use std::ops::Range;

use super::json::parse_json;
use super::value::{Field, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An object whose known fields follow it.
    Object,
    /// A list whose items follow it.
    List,
    /// A string, as it is.
    Text,
    /// Any value, as JSON.
    Json,
    /// A value that JSON cannot hold, or that threw when it was read.
    Unreadable,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// The items of a list have the list's field.
    pub field: Field,
    pub shape: Shape,
    /// Where its text or its JSON is.
    pub bytes: Range<u32>,
    /// How many of the nodes after it are within it.
    pub descendants: u32,
}

#[derive(Clone, Copy)]
pub struct Tree<'a> {
    text: &'a str,
    nodes: &'a [Node],
}

impl<'a> Tree<'a> {
    /// `nodes` has one value, and then its descendants.
    pub fn new(text: &'a str, nodes: &'a [Node]) -> Self {
        Self { text, nodes }
    }

    pub fn shape(self) -> Shape {
        self.nodes[0].shape
    }

    /// Whether the property is there, as null.
    pub fn is_null(self, field: Field) -> bool {
        self.property(field).is_some_and(|value| value.is_json("null"))
    }

    fn is_json(self, json: &str) -> bool {
        self.shape() == Shape::Json && self.raw() == json
    }

    fn raw(self) -> &'a str {
        let Range { start, end } = self.nodes[0].bytes;
        &self.text[start as usize..end as usize]
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = &self.nodes[1..];
        std::iter::from_fn(move || {
            let size = 1 + rest.first()?.descendants as usize;
            Some(Self::new(self.text, rest.split_off(..size)?))
        })
    }

    fn property(self, field: Field) -> Option<Self> {
        if self.shape() != Shape::Object {
            return None;
        }
        self.children().find(|child| child.nodes[0].field == field)
    }
}

impl<'a> Value<'a> for Tree<'a> {
    fn get(self, field: Field) -> Option<Self> {
        self.property(field).filter(|value| !value.is_json("null"))
    }

    fn items(self) -> Option<impl Iterator<Item = Self>> {
        (self.shape() == Shape::List).then(|| self.children())
    }

    fn text(self) -> Option<Cow<'a, str>> {
        match self.shape() {
            Shape::Text => Some(self.raw().into()),
            // A `Date` is no string, but its JSON is.
            Shape::Json if self.raw().starts_with('"') => parse_json(self.raw()).map(Cow::Owned),
            _ => None,
        }
    }

    fn is_object(self) -> bool {
        self.shape() == Shape::Object || self.shape() == Shape::Json && self.raw().starts_with('{')
    }

    fn is_set(self, field: Field) -> bool {
        self.property(field).is_some_and(|value| value.is_json("true"))
    }

    fn source(self) -> Option<Cow<'a, str>> {
        match self.shape() {
            Shape::Text => serde_json::to_string(self.raw()).ok().map(Cow::Owned),
            Shape::Json => Some(self.raw().into()),
            _ => None,
        }
    }
}

/// Builds a tree, value by value.
#[derive(Default)]
pub struct TreeBuffer {
    text: String,
    nodes: Vec<Node>,
}

/// An object or a list that takes all values until it is closed.
pub struct Opened(usize);

impl TreeBuffer {
    pub fn clear(&mut self) {
        self.text.clear();
        self.nodes.clear();
    }

    pub fn add(&mut self, field: Field, shape: Shape, text: &str) {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.nodes.push(Node { field, shape, bytes: start..self.text.len() as u32, descendants: 0 });
    }

    pub fn open(&mut self, field: Field, shape: Shape) -> Opened {
        self.add(field, shape, "");
        Opened(self.nodes.len() - 1)
    }

    pub fn close(&mut self, Opened(index): Opened) {
        self.nodes[index].descendants = (self.nodes.len() - index - 1) as u32;
    }

    pub fn tree(&self) -> Tree<'_> {
        Tree::new(&self.text, &self.nodes)
    }
}
