//! A JavaScript array as a history: only the messages and fields that a plan asks for are converted.

use std::borrow::Cow;
use std::cell::Cell;

use napi::ValueType;

use super::js::{Js, Threw};
use crate::transcript::{Detail, Field, Message, Source, Unavailable, Value, decode, parse_json};

/// OpenClaw puts this symbol on the messages that it carries over a reset.
const RESET_PRELUDE: &str = "openclaw.sessionHistoryPrelude";

pub struct Array<'a> {
    array: Js<'a>,
    length: usize,
    is_partial: bool,
    /// By field, made once.
    keys: Vec<Js<'a>>,
    threw: Cell<bool>,
}

impl<'a> Array<'a> {
    pub fn new(array: Js<'a>, length: usize, is_partial: bool) -> Result<Self, Threw> {
        let keys = Field::NAMES.iter().map(|name| array.realm.string(name)).collect::<Result<_, _>>()?;
        Ok(Self { array, length, is_partial, keys, threw: Cell::new(false) })
    }

    fn element(&self, age: usize) -> Result<Js<'a>, Threw> {
        self.array.element((self.length - 1 - age) as u32)
    }

    /// One odd message must not fail every later turn, so it becomes a marker.
    fn decode(&self, age: usize, detail: Detail) -> Message {
        let read =
            || self.element(age).map(|value| decode(Lazy { value, kind: value.kind(), array: self }, detail));
        let message = self.array.realm.scoped(read).flatten();
        match (self.threw.take(), message) {
            (false, Ok(message)) => message,
            _ => Message::unreadable(),
        }
    }
}

impl Source for Array<'_> {
    fn skim(&mut self, age: usize) -> Result<Option<Message>, Unavailable> {
        Ok((age < self.length).then(|| self.decode(age, Detail::Skim)))
    }

    fn read(&mut self, age: usize) -> Result<Message, Unavailable> {
        Ok(self.decode(age, Detail::Full))
    }

    fn is_partial(&self) -> bool {
        self.is_partial
    }

    fn predates_reset(&self, age: usize) -> bool {
        let realm = self.array.realm;
        let flag =
            || self.element(age)?.get(realm.builtin("Symbol", "for", &[realm.string(RESET_PRELUDE)?])?);
        flag().is_ok_and(|flag| flag.boolean() == Some(true))
    }
}

#[derive(Clone, Copy)]
struct Lazy<'s, 'a> {
    value: Js<'a>,
    kind: ValueType,
    array: &'s Array<'a>,
}

impl<'a> Lazy<'_, 'a> {
    fn child(self, value: Result<Js<'a>, Threw>) -> Option<Self> {
        let value = value.inspect_err(|_| self.array.threw.set(true)).ok()?;
        let kind = value.kind();
        (!matches!(kind, ValueType::Null | ValueType::Undefined)).then_some(Self { value, kind, ..self })
    }
}

impl Value<'static> for Lazy<'_, '_> {
    fn get(self, field: Field) -> Option<Self> {
        (self.kind == ValueType::Object)
            .then(|| self.child(self.value.get(self.array.keys[field as usize])))?
    }

    fn items(self) -> Option<impl Iterator<Item = Self>> {
        let length = (self.kind == ValueType::Object).then(|| self.value.array_length())??;
        Some((0..length).map(move |index| {
            self.child(self.value.element(index)).unwrap_or(Self { kind: ValueType::Null, ..self })
        }))
    }

    fn text(self) -> Option<Cow<'static, str>> {
        (self.kind == ValueType::String).then(|| self.value.string())?.map(Cow::Owned)
    }

    fn is_longer_than(self, bytes: usize) -> bool {
        self.kind == ValueType::String && self.value.string_length().is_some_and(|length| length > bytes)
    }

    fn is_true(self) -> bool {
        self.kind == ValueType::Boolean && self.value.boolean() == Some(true)
    }

    fn json(self) -> Option<serde_json::Value> {
        parse_json(&self.value.stringify()?)
    }
}
