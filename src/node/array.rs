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
        let read = || self.element(age).map(|value| decode(Lazy::new(value, self), detail));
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

/// Asking for a value's type costs as much as reading it, so most reads just try.
#[derive(Clone, Copy)]
struct Lazy<'s, 'a> {
    value: Js<'a>,
    kind: ValueType,
    array: &'s Array<'a>,
}

impl<'s, 'a> Lazy<'s, 'a> {
    fn new(value: Js<'a>, array: &'s Array<'a>) -> Self {
        Self { value, kind: value.kind(), array }
    }

    fn property(self, field: Field) -> Option<Js<'a>> {
        let read =
            (self.kind == ValueType::Object).then(|| self.value.get(self.array.keys[field as usize]))?;
        self.unless_thrown(read)
    }

    fn unless_thrown(self, read: Result<Js<'a>, Threw>) -> Option<Js<'a>> {
        read.inspect_err(|_| self.array.threw.set(true)).ok()
    }
}

impl Value<'static> for Lazy<'_, '_> {
    fn get(self, field: Field) -> Option<Self> {
        let child = Self::new(self.property(field)?, self.array);
        (!matches!(child.kind, ValueType::Null | ValueType::Undefined)).then_some(child)
    }

    fn items(self) -> Option<impl Iterator<Item = Self>> {
        let length = (self.kind == ValueType::Object).then(|| self.value.array_length())??;
        Some((0..length).map_while(move |index| {
            Some(Self::new(self.unless_thrown(self.value.element(index))?, self.array))
        }))
    }

    fn text(self) -> Option<Cow<'static, str>> {
        self.value.string().map(Cow::Owned)
    }

    fn text_of(self, field: Field) -> Option<Cow<'static, str>> {
        self.property(field)?.string().filter(|text| !text.is_empty()).map(Cow::Owned)
    }

    fn is_longer_than(self, bytes: usize) -> bool {
        self.value.string_length().is_some_and(|length| length > bytes)
    }

    fn is_object(self) -> bool {
        self.kind == ValueType::Object && self.value.array_length().is_none()
    }

    fn is_set(self, field: Field) -> bool {
        self.property(field).and_then(Js::boolean) == Some(true)
    }

    fn json(self) -> Option<serde_json::Value> {
        parse_json(&self.value.stringify()?)
    }
}
