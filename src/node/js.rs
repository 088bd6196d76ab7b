//! JavaScript values, on napi-rs's safe types.
//!
//! Reading an argument can run the host's getters and proxies, which may throw. So every such read goes through
//! the `Caller` of `lib/caller.js`, which catches the exception: its message might quote a transcript.

use napi::bindgen_prelude::{
    FnArgs, FromNapiValue, Function, JsObjectValue, JsValuesTupleIntoVec, Null, Object, ToNapiValue,
};
use napi::{Env, Unknown, ValueType};

/// JavaScript threw, or its worker is being terminated.
#[derive(Clone, Copy, Debug)]
pub struct Threw;

impl From<napi::Error> for Threw {
    fn from(_: napi::Error) -> Self {
        Self
    }
}

type Result<T> = std::result::Result<T, Threw>;

/// The JavaScript thread, for the length of one call of an export.
#[derive(Clone, Copy)]
pub struct Realm<'a> {
    pub env: &'a Env,
    pub caller: Object<'a>,
}

impl<'a> Realm<'a> {
    pub fn value(self, value: impl ToNapiValue) -> Result<Js<'a>> {
        Ok(Js { realm: self, unknown: value.into_unknown(self.env)? })
    }

    pub fn string(self, text: &str) -> Result<Js<'a>> {
        self.value(text)
    }

    pub fn null(self) -> Result<Js<'a>> {
        self.value(Null)
    }

    pub fn object(self) -> Result<Js<'a>> {
        self.value(Object::new(self.env)?)
    }

    /// Calls a method of the `Caller`.
    pub fn ask<A, B>(self, method: &str, first: A, second: B) -> Result<Js<'a>>
    where
        for<'m> FnArgs<(&'m str, A, B)>: JsValuesTupleIntoVec,
    {
        let attempt: Function<_, Unknown> = self.caller.get_c_named_property_unchecked(c"attempt")?;
        let unknown = attempt.apply(self.caller, FnArgs::from((method, first, second)))?;
        if self.env.strict_equals(unknown, self.caller)? {
            return Err(Threw);
        }
        Ok(Js { realm: self, unknown })
    }
}

#[derive(Clone, Copy)]
pub struct Js<'a> {
    pub realm: Realm<'a>,
    pub unknown: Unknown<'a>,
}

impl<'a> Js<'a> {
    pub fn kind(self) -> ValueType {
        self.unknown.get_type().unwrap_or(ValueType::Unknown)
    }

    /// `None` for `null` and `undefined`.
    pub fn present(self) -> Option<Self> {
        (!matches!(self.kind(), ValueType::Null | ValueType::Undefined)).then_some(self)
    }

    pub fn boolean(self) -> Option<bool> {
        self.primitive(ValueType::Boolean)
    }

    pub fn number(self) -> Option<f64> {
        self.primitive(ValueType::Number)
    }

    /// Half a surrogate pair becomes U+FFFD.
    pub fn string(self) -> Option<String> {
        self.primitive(ValueType::String)
    }

    /// The type is checked first, because napi-rs would stringify a wrong value for its error.
    fn primitive<T: FromNapiValue>(self, kind: ValueType) -> Option<T> {
        if self.kind() == kind { T::from_unknown(self.unknown).ok() } else { None }
    }

    pub fn property(self, name: &str) -> Result<Self> {
        self.realm.ask("get", self.unknown, name)
    }

    pub fn element(self, index: u32) -> Result<Self> {
        self.realm.ask("get", self.unknown, index)
    }

    /// The names of its own enumerable properties.
    pub fn keys(self) -> Result<Vec<String>> {
        Ok(Vec::from_unknown(self.realm.ask("keys", self.unknown, ())?.unknown)?)
    }

    /// `None` if it is neither an array nor a proxy of one.
    pub fn array_length(self) -> Option<u32> {
        let length = self.realm.ask("arrayLength", self.unknown, ()).ok()?.number()?;
        Some(length as u32)
    }

    /// `None` for what JSON cannot hold, such as a cycle.
    pub fn stringify(self) -> Option<String> {
        self.realm.ask("stringify", self.unknown, ()).ok()?.string()
    }

    /// A new object with the same properties.
    pub fn copy(self) -> Result<Self> {
        self.realm.ask("copy", self.unknown, ())
    }

    /// Only for objects that the addon made, which have no setters.
    pub fn set(self, name: &str, value: Self) -> Result<()> {
        Ok(Object::from_unknown(self.unknown)?.set_named_property(name, value.unknown)?)
    }

    /// Only for objects that the addon made.
    pub fn delete(self, name: &str) -> Result<()> {
        Object::from_unknown(self.unknown)?.delete_named_property(name)?;
        Ok(())
    }
}
