//! Checked reading of arguments. Every error names the field, and says what belongs there.

use napi::{Unknown, ValueType};
use serde::de::DeserializeOwned;

use super::error::{Error, Result};
use super::js::{Js, Realm};
use crate::transcript::parse_json;

/// A value that was passed in, with the name that errors call it by.
#[derive(Clone)]
pub struct Argument<'a> {
    pub value: Js<'a>,
    name: String,
}

impl<'a> Argument<'a> {
    /// The fields of an argument called `input` go by their own names.
    pub fn new(name: &str, value: Js<'a>) -> Self {
        Self { value, name: name.into() }
    }

    /// An argument as an export received it.
    pub fn of(realm: Realm<'a>, name: &str, unknown: Unknown<'a>) -> Self {
        Self::new(name, Js { realm, unknown })
    }

    pub fn invalid(&self, mend: impl Into<String>) -> Error {
        Error::Invalid { field: self.name.clone(), mend: mend.into() }
    }

    fn child(&self, name: &str, value: Js<'a>) -> Self {
        Self {
            value,
            name: if self.name == "input" { name.into() } else { [&self.name, ".", name].concat() },
        }
    }

    /// `null` is as good as leaving a field out.
    pub fn optional<T>(&self, name: &str, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.field(name)?.if_present(read)
    }

    pub fn if_present<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.value.present().map(|_| read(self)).transpose()
    }

    pub fn field(&self, name: &str) -> Result<Self> {
        if self.value.kind() != ValueType::Object {
            return Err(self.invalid("must be an object"));
        }
        match self.value.property(name) {
            Ok(value) => Ok(self.child(name, value)),
            Err(_) => Err(self.child(name, self.value).invalid("threw when it was read; pass plain data")),
        }
    }

    pub fn names(&self) -> Result<Vec<String>> {
        if self.value.kind() != ValueType::Object || self.value.array_length().is_some() {
            return Err(self.invalid("must be an object"));
        }
        Ok(self.value.keys()?)
    }

    /// Refuses misspelt options.
    pub fn only(&self, known: &[&str]) -> Result<()> {
        match self.names()?.iter().find(|name| !known.contains(&name.as_str())) {
            None => Ok(()),
            Some(name) => {
                let name: String = name.escape_debug().take(40).collect();
                Err(self
                    .child(&name, self.value)
                    .invalid(format!("is not an option; use {}", known.join(", "))))
            }
        }
    }

    pub fn length(&self) -> Result<u32> {
        self.value.array_length().ok_or_else(|| self.invalid("must be an array"))
    }

    pub fn list<T>(&self, mut read: impl FnMut(&Self) -> Result<T>) -> Result<Vec<T>> {
        let item = |index| {
            read(&Self { value: self.value.element(index)?, name: format!("{}[{index}]", self.name) })
        };
        (0..self.length()?).map(item).collect()
    }

    pub fn string(&self) -> Result<String> {
        self.value.string().ok_or_else(|| self.invalid("must be a string"))
    }

    pub fn id(&self) -> Result<String> {
        self.value
            .string()
            .filter(|id| !id.is_empty())
            .ok_or_else(|| self.invalid("must be a string that is not empty"))
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value.boolean().ok_or_else(|| self.invalid("must be true or false"))
    }

    pub fn count(&self) -> Result<usize> {
        let number = self.value.number().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        // Saturates far above anything that Codex accepts.
        number
            .map(|number| number as u32 as usize)
            .ok_or_else(|| self.invalid("must be a whole number, 0 or more"))
    }

    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let given = self.value.string();
        choices
            .iter()
            .find(|(name, _)| Some(*name) == given.as_deref())
            .map(|&(_, choice)| choice)
            .ok_or_else(|| {
                let names: Vec<_> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
                self.invalid(format!("must be one of {}", names.join(", ")))
            })
    }

    pub fn json<T: DeserializeOwned>(&self, mend: &str) -> Result<T> {
        self.value.stringify().and_then(|json| parse_json(&json)).ok_or_else(|| self.invalid(mend))
    }
}
