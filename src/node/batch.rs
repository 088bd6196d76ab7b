//! Some messages of an array, as `lib/array-reader.js` writes them down.

use napi::bindgen_prelude::{FromNapiValue, JsObjectValue, Object, Uint8ArraySlice, Uint32ArraySlice};
use serde_json::json;

use super::js::{Js, Threw};
use crate::transcript::{Age, Field, MAX_PARTS, MESSAGE_LEVELS, Message, Node, Shape, Tree, decode};

/// The reader numbers the shapes in this order.
const SHAPES: [Shape; 5] = [Shape::Object, Shape::List, Shape::Text, Shape::Json, Shape::Unreadable];

/// What the reader must know of a message. It numbers the fields in the order of this list.
pub fn layout() -> serde_json::Value {
    let describe = |field: &Field| {
        let within: Vec<_> = field.within().iter().map(|&inner| inner as usize).collect();
        json!({ "name": field.name(), "within": within })
    };
    json!({
        "fields": Vec::from_iter(Field::ALL.iter().map(describe)),
        "message": Field::Message as usize,
        "levels": MESSAGE_LEVELS,
        "mostItems": MAX_PARTS,
    })
}

/// It is a copy, so it can go to another thread.
pub struct Batch {
    /// A shape, a field and a length for each value: the values within an object or a list, or else its bytes.
    values: Vec<u32>,
    text: Vec<u8>,
    /// The messages that OpenClaw marked as carried over a reset.
    pub carried_over: Vec<Age>,
}

impl Batch {
    pub fn copy(batch: Js) -> Result<Self, Threw> {
        let batch = Object::from_unknown(batch.unknown)?;
        let carried_over: Vec<u32> = batch.get_c_named_property_unchecked(c"carriedOver")?;
        Ok(Self {
            values: batch.get_c_named_property_unchecked::<Uint32ArraySlice>(c"values")?.to_vec(),
            text: batch.get_c_named_property_unchecked::<Uint8ArraySlice>(c"text")?.to_vec(),
            carried_over: carried_over.into_iter().map(Age).collect(),
        })
    }

    /// Newest first.
    pub fn messages(&self) -> Vec<Message> {
        let text = simdutf8::basic::from_utf8(&self.text).expect("Node writes UTF-8");
        let nodes = self.nodes();
        let message = |tree: Tree| match tree.shape() {
            // One odd message must not fail every later turn, so it becomes a marker.
            Shape::Unreadable => Message::unreadable(),
            _ => decode(tree),
        };
        Tree::each(text, &nodes).map(message).collect()
    }

    fn nodes(&self) -> Vec<Node> {
        let mut end = 0;
        let node = |&[shape, field, length]: &[u32; 3]| {
            let (shape, field, start) = (SHAPES[shape as usize], Field::ALL[field as usize], end);
            let mut descendants = 0;
            match shape {
                Shape::Object | Shape::List => descendants = length,
                _ => end += length,
            }
            Node { field, shape, bytes: start..end, descendants }
        };
        self.values.as_chunks().0.iter().map(node).collect()
    }
}
