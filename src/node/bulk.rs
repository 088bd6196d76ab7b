//! The Rust side of `bulk.mjs`.

use super::js::{Js, Realm, Threw, push_utf16};
use crate::projection::{Kept, Origin};
use crate::thread::Run;
use crate::transcript::{BULKY_BYTES, Field, MAX_PARTS, MESSAGE_LEVELS};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Object,
    List,
    /// A short string, at `start` in the shared text.
    Text,
    /// Any other value, at index `start` of those that are held.
    Held,
    /// A message that threw when it was read.
    Unreadable,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub shape: Shape,
    pub field: u8,
    pub start: u32,
    /// Bytes of a short string, UTF-16 units of a held one, or the nodes within an object or a list.
    pub length: u32,
}

/// Some messages, newest first, with the fields that the core knows.
pub struct Flat<'a> {
    pub nodes: Vec<Node>,
    pub text: String,
    pub held: Js<'a>,
}

/// Reads `count` messages, backwards from the index `last`.
pub fn flatten(messages: Js, last: usize, count: usize) -> Result<Flat, Threw> {
    const SHAPES: [Shape; 5] = [Shape::Object, Shape::List, Shape::Text, Shape::Held, Shape::Unreadable];
    let number = |number: usize| Js::from(messages.realm, number as u32);
    let flat = script(messages.realm)?.call("flatten", &[messages, number(last)?, number(count)?])?;
    let units = flat.element(1)?.units().ok_or(Threw)?;
    let mut text = String::with_capacity(3 * units.len());
    let (mut unread, mut held) = (&units[..], 0..);
    let node = |&[kind, length]: &[i32; 2]| {
        let [shape, field, ..] = kind.to_le_bytes();
        let (shape, mut start, mut length) = (SHAPES[usize::from(shape)], 0, length as usize);
        match shape {
            Shape::Text => {
                start = text.len();
                push_utf16(&mut text, unread.split_off(..length).unwrap_or_default());
                length = text.len() - start;
            }
            Shape::Held => start = held.next().unwrap_or_default(),
            _ => {}
        }
        Node { shape, field, start: start as u32, length: length as u32 }
    };
    let nodes = flat.element(0)?.integers()?.as_chunks().0.iter().map(node).collect();
    Ok(Flat { nodes, text, held: flat.element(2)? })
}

/// `None` for what JSON cannot hold, such as a cycle.
pub fn stringify(value: Js) -> Option<String> {
    script(value.realm).ok()?.call("stringify", &[value]).ok()?.string()
}

pub fn kept_messages<'a>(realm: Realm<'a>, kept: &[Kept]) -> Result<Js<'a>, Threw> {
    let numbers = kept.iter().flat_map(|kept| {
        let Kept { place, ref range, clipped, attachments, attachable } = *kept;
        let source = usize::from(place.source == Origin::Engine);
        [source, place.age as usize, range.start, range.end, clipped.into(), attachments, attachable.into()]
    });
    build(realm, "keptMessages", numbers)
}

pub fn runs<'a>(realm: Realm<'a>, runs: &[Run]) -> Result<Js<'a>, Threw> {
    let numbers =
        |run: &Run| [usize::from(run.source == Origin::Engine), run.age as usize, run.count as usize];
    build(realm, "runs", runs.iter().flat_map(numbers))
}

fn build<'a>(realm: Realm<'a>, list: &str, numbers: impl Iterator<Item = usize>) -> Result<Js<'a>, Threw> {
    script(realm)?.call(list, &[realm.integers(&Vec::from_iter(numbers.map(|n| n as i32)))?])
}

fn script(realm: Realm) -> Result<Js, Threw> {
    realm.evaluate_once(|| {
        let (_, factory) = include_str!("bulk.mjs").split_once("export default").expect("one export");
        let factory = factory.trim_end().trim_end_matches(';');
        let readers: Vec<_> = Field::ALL.iter().map(|&field| reader(field)).collect();
        let most = format!("{{ levels: {MESSAGE_LEVELS}, parts: {MAX_PARTS}, shortText: {BULKY_BYTES} }}");
        format!("({factory})([{}], {}, {most})", readers.join(","), Field::Message as u8)
    })
}

/// The source of a `Reader`. V8 optimises a property read only where the name is written out.
fn reader(field: Field) -> String {
    let read = |&inner: &Field| {
        format!("if ((value = object.{}) != null) flat.add({}, value, levels);", inner.name(), inner as u8)
    };
    match String::from_iter(field.within().iter().map(read)).as_str() {
        "" => "undefined".into(),
        reads => format!("(object, flat, levels) => {{ let value; {reads} }}"),
    }
}
