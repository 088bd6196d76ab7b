//! Some messages of an array, as `lib/array-reader.js` writes them down.

use encoding_rs::mem::convert_utf16_to_str_partial;
use napi::bindgen_prelude::{FromNapiValue, JsObjectValue, Object, Uint16ArraySlice, Uint32ArraySlice};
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
    /// For each message: where its nodes end, and whether it was carried over a reset.
    messages: Vec<[u32; 2]>,
    nodes: Vec<Node>,
    text: String,
}

impl Batch {
    pub fn copy(batch: Js) -> Result<Self, Threw> {
        let batch = Object::from_unknown(batch.unknown)?;
        let messages: Uint32ArraySlice = batch.get_c_named_property_unchecked(c"messages")?;
        let values: Uint32ArraySlice = batch.get_c_named_property_unchecked(c"values")?;
        let units: Uint16ArraySlice = batch.get_c_named_property_unchecked(c"text")?;
        let (nodes, text) = read_values(values.as_chunks().0, &units);
        Ok(Self { messages: messages.as_chunks().0.to_vec(), nodes, text })
    }

    pub fn count(&self) -> usize {
        self.messages.len()
    }

    pub fn is_carried_over(&self, index: usize) -> bool {
        let [_, is_carried_over] = self.messages[index];
        is_carried_over == 1
    }

    pub fn message(&self, index: usize) -> Message {
        let [start, _] = index.checked_sub(1).map_or([0; 2], |before| self.messages[before]);
        let [end, _] = self.messages[index];
        let tree = Tree::new(&self.text, &self.nodes[start as usize..end as usize]);
        match tree.shape() {
            // One odd message must not fail every later turn, so it becomes a marker.
            Shape::Unreadable => Message::unreadable(),
            _ => decode(tree),
        }
    }
}

/// Each value is its shape, its field, and how many values or else UTF-16 units are within it.
fn read_values(values: &[[u32; 3]], mut units: &[u16]) -> (Vec<Node>, String) {
    // This is room enough for ASCII.
    let mut text = "\0".repeat(units.len());
    let mut end = 0;
    let node = |&[shape, field, length]: &[u32; 3]| {
        let (shape, field, start) = (SHAPES[shape as usize], Field::ALL[field as usize], end);
        let mut descendants = 0;
        match shape {
            Shape::Object | Shape::List => descendants = length,
            _ => {
                let own = units.split_off(..length as usize).expect("the reader wrote them");
                end = convert(own, &mut text, start);
            }
        }
        Node { field, shape, bytes: start as u32..end as u32, descendants }
    };
    (values.iter().map(node).collect(), text)
}

/// Writes the units into the text at `end`, making more room as needed. Gives where they end.
fn convert(mut units: &[u16], text: &mut String, mut end: usize) -> usize {
    loop {
        let (read, written) = convert_utf16_to_str_partial(units, &mut text[end..]);
        (units, end) = (&units[read..], end + written);
        if units.is_empty() {
            return end;
        }
        text.push_str(&"\0".repeat(text.len() / 2 + char::MAX.len_utf8()));
    }
}
