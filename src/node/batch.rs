//! Some messages of an array, as `lib/array-reader.js` writes them down.

use napi::bindgen_prelude::{FromNapiValue, JsObjectValue, Object, Uint8ArraySlice, Uint32ArraySlice};
use serde_json::json;

use super::js::{Js, Threw};
use crate::transcript::{Field, MAX_PARTS, MESSAGE_LEVELS, Message, Node, Shape, Tree, decode};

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

/// Messages of consecutive ages. It is a copy, so it can go to another thread.
#[derive(Default)]
pub struct Batch {
    /// For each message: where its values end, where its text ends, and whether it was carried over a reset.
    messages: Vec<[u32; 3]>,
    /// For each value: its shape, its field, and how many values or else bytes are within it.
    values: Vec<[u32; 3]>,
    text: Vec<u8>,
}

impl Batch {
    pub fn copy(batch: Js) -> Result<Self, Threw> {
        let batch = Object::from_unknown(batch.unknown)?;
        let triples = |name| -> Result<_, Threw> {
            let numbers: Uint32ArraySlice = batch.get_c_named_property_unchecked(name)?;
            Ok(numbers.as_chunks().0.to_vec())
        };
        let text: Uint8ArraySlice = batch.get_c_named_property_unchecked(c"text")?;
        Ok(Self { messages: triples(c"messages")?, values: triples(c"values")?, text: text.to_vec() })
    }

    pub fn count(&self) -> usize {
        self.messages.len()
    }

    pub fn is_carried_over(&self, index: usize) -> bool {
        let [_, _, is_carried_over] = self.messages[index];
        is_carried_over == 1
    }

    pub fn message(&self, index: usize) -> Message {
        let [values_start, text_start, _] =
            index.checked_sub(1).map_or([0; 3], |before| self.messages[before]);
        let [values_end, text_end, _] = self.messages[index];
        let nodes = nodes(&self.values[values_start as usize..values_end as usize]);
        let text = simdutf8::basic::from_utf8(&self.text[text_start as usize..text_end as usize]);
        let tree = Tree::new(text.expect("Node writes UTF-8"), &nodes);
        match tree.shape() {
            // One odd message must not fail every later turn, so it becomes a marker.
            Shape::Unreadable => Message::unreadable(),
            _ => decode(tree),
        }
    }
}

fn nodes(values: &[[u32; 3]]) -> Vec<Node> {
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
    values.iter().map(node).collect()
}
