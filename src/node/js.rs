//! JavaScript values over Node-API. All unsafe code of this crate is here.
//!
//! napi-rs's own conversions are eager, make a new key for every property read, and quote their input in errors.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::marker::PhantomData;
use std::ptr;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue, TypeName};
use napi::{Env, ValueType, sys};

/// JavaScript threw. The exception is cleared, since its message might quote a transcript.
#[derive(Clone, Copy, Debug)]
pub struct Threw;

type Result<T> = std::result::Result<T, Threw>;

/// The JavaScript thread, for the length of one native call.
#[derive(Clone, Copy)]
pub struct Realm<'a>(sys::napi_env, PhantomData<&'a Env>);

/// A value that lives as long as the native call or [`Realm::scoped`] block that produced it.
#[derive(Clone, Copy)]
pub struct Js<'a> {
    pub realm: Realm<'a>,
    raw: sys::napi_value,
}

/// Calls a Node-API function whose last parameter is its result.
macro_rules! call {
    ($realm:expr, $function:ident($($argument:expr),*), $initial:expr) => {{
        let mut result = $initial;
        // SAFETY: a `Realm` is a live environment on its own thread, and every `Js` a live handle of it.
        let status = unsafe { sys::$function($realm.0, $($argument,)* &mut result) };
        $realm.check(status).map(|()| result)
    }};
}

macro_rules! value {
    ($realm:expr, $function:ident($($argument:expr),*)) => {
        call!($realm, $function($($argument),*), ptr::null_mut()).map(|raw| Js { realm: $realm, raw })
    };
}

impl<'a> Realm<'a> {
    pub fn of(env: &'a Env) -> Self {
        Self(env.raw(), PhantomData)
    }

    fn check(self, status: sys::napi_status) -> Result<()> {
        if status == sys::Status::napi_ok {
            return Ok(());
        }
        if !matches!(status, sys::Status::napi_string_expected | sys::Status::napi_boolean_expected) {
            // SAFETY: the environment is live. With nothing pending, this yields `undefined`.
            unsafe { sys::napi_get_and_clear_last_exception(self.0, &mut ptr::null_mut()) };
        }
        Err(Threw)
    }

    pub fn string(self, text: &str) -> Result<Js<'a>> {
        value!(self, napi_create_string_utf8(text.as_ptr().cast(), text.len() as isize))
    }

    pub fn null(self) -> Result<Js<'a>> {
        value!(self, napi_get_null())
    }

    pub fn object(self) -> Result<Js<'a>> {
        value!(self, napi_create_object())
    }

    pub fn error(self, code: &str, message: &str) -> Result<Js<'a>> {
        // Reading a property fails in a worker that is being terminated. Making an error would cancel that.
        self.object()?.property("code")?;
        let (code, message) = (self.string(code)?, self.string(message)?);
        value!(self, napi_create_error(code.raw, message.raw))
    }

    pub fn integers(self, numbers: &[i32]) -> Result<Js<'a>> {
        let mut data = ptr::null_mut();
        let buffer = value!(self, napi_create_arraybuffer(size_of_val(numbers), &mut data))?;
        if !numbers.is_empty() {
            // SAFETY: the buffer is new, aligned, and of that size.
            unsafe { ptr::copy_nonoverlapping(numbers.as_ptr(), data.cast(), numbers.len()) };
        }
        value!(self, napi_create_typedarray(sys::TypedarrayType::int32_array, numbers.len(), buffer.raw, 0))
    }

    /// The value of a script, which runs once in each environment.
    pub fn evaluate_once(self, script: impl FnOnce() -> String) -> Result<Js<'a>> {
        let kept = call!(self, napi_get_instance_data(), ptr::null_mut())?;
        if !kept.is_null() {
            return value!(self, napi_get_reference_value(kept.cast()));
        }
        let source = self.string(&script())?;
        let value = value!(self, napi_run_script(source.raw))?;
        let Retained(kept) = value.retain()?;
        // SAFETY: the environment frees its references when it ends, and nothing else uses its data.
        self.check(unsafe { sys::napi_set_instance_data(self.0, kept.cast(), None, ptr::null_mut()) })?;
        Ok(value)
    }

    /// Calls a built-in such as `JSON.parse`.
    pub fn builtin(self, object: &str, method: &str, arguments: &[Js<'a>]) -> Result<Js<'a>> {
        value!(self, napi_get_global())?.property(object)?.call(method, arguments)
    }

    /// Frees the handles that `work` makes. Its result must hold none, which `'static` ensures.
    pub fn scoped<T: 'static>(self, work: impl FnOnce() -> T) -> Result<T> {
        let scope = call!(self, napi_open_handle_scope(), ptr::null_mut()).map(|scope| Scope(self, scope))?;
        let result = work();
        drop(scope);
        Ok(result)
    }
}

/// Closes on unwinding too: Node aborts if a call leaves a scope open.
struct Scope<'a>(Realm<'a>, sys::napi_handle_scope);

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        // SAFETY: scopes are only opened by `Realm::scoped`, so they close in order.
        unsafe { sys::napi_close_handle_scope(self.0.0, self.1) };
    }
}

impl<'a> Js<'a> {
    pub fn kind(self) -> ValueType {
        call!(self.realm, napi_typeof(self.raw), 0).map_or(ValueType::Unknown, ValueType::from)
    }

    /// `None` for `null` and `undefined`.
    pub fn present(self) -> Option<Self> {
        (!matches!(self.kind(), ValueType::Null | ValueType::Undefined)).then_some(self)
    }

    pub fn get(self, key: Self) -> Result<Self> {
        value!(self.realm, napi_get_property(self.raw, key.raw))
    }

    pub fn property(self, name: &str) -> Result<Self> {
        match CString::new(name) {
            Ok(name) => value!(self.realm, napi_get_named_property(self.raw, name.as_ptr())),
            // Slower, but the name may hold a NUL.
            Err(_) => self.get(self.realm.string(name)?),
        }
    }

    pub fn set(self, name: &str, value: Self) -> Result<()> {
        let key = self.realm.string(name)?;
        // SAFETY: as in `call!`.
        self.realm.check(unsafe { sys::napi_set_property(self.realm.0, self.raw, key.raw, value.raw) })
    }

    pub fn delete(self, name: &str) -> Result<()> {
        let key = self.realm.string(name)?;
        call!(self.realm, napi_delete_property(self.raw, key.raw), false).map(drop)
    }

    pub fn element(self, index: u32) -> Result<Self> {
        value!(self.realm, napi_get_element(self.raw, index))
    }

    /// `None` if it is not an array. Node-API does not know proxies of arrays, but `Array.isArray` does.
    pub fn array_length(self) -> Option<u32> {
        let is_proxy =
            || self.realm.builtin("Array", "isArray", &[self]).ok()?.boolean().filter(|&is_array| is_array);
        call!(self.realm, napi_get_array_length(self.raw), 0).ok().or_else(|| {
            is_proxy().and_then(|_| self.property("length").ok()?.number()).map(|length| length as u32)
        })
    }

    pub fn boolean(self) -> Option<bool> {
        call!(self.realm, napi_get_value_bool(self.raw), false).ok()
    }

    pub fn number(self) -> Option<f64> {
        call!(self.realm, napi_get_value_double(self.raw), 0.0).ok()
    }

    /// The numbers of an `Int32Array`.
    pub fn integers(self) -> Result<Vec<i32>> {
        let (mut kind, mut length, mut data) = (0, 0, ptr::null_mut());
        call!(
            self.realm,
            napi_get_typedarray_info(self.raw, &mut kind, &mut length, &mut data, ptr::null_mut()),
            0
        )?;
        match kind {
            // SAFETY: the array is live, and has that many numbers of this type.
            sys::TypedarrayType::int32_array if length > 0 => {
                Ok(unsafe { std::slice::from_raw_parts(data.cast(), length) }.to_vec())
            }
            _ => Err(Threw),
        }
    }

    /// Half a surrogate pair becomes U+FFFD.
    pub fn string(self) -> Option<String> {
        let units = self.units()?;
        let mut text = String::with_capacity(units.len());
        push_utf16(&mut text, &units);
        text.shrink_to_fit();
        Some(text)
    }

    /// A string as JavaScript has it. V8's own conversions to and from UTF-8 are slow unless it is ASCII.
    pub fn units(self) -> Option<Vec<u16>> {
        let length = call!(self.realm, napi_get_value_string_utf16(self.raw, ptr::null_mut(), 0), 0).ok()?;
        // Node adds a NUL.
        let mut units = Vec::with_capacity(length + 1);
        let written =
            call!(self.realm, napi_get_value_string_utf16(self.raw, units.as_mut_ptr(), length + 1), 0)
                .ok()?;
        // SAFETY: Node wrote that many units.
        unsafe { units.set_len(written) };
        Some(units)
    }

    pub fn call(self, method: &str, arguments: &[Self]) -> Result<Self> {
        let function = self.property(method)?;
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.raw).collect();
        value!(self.realm, napi_call_function(self.raw, function.raw, arguments.len(), arguments.as_ptr()))
    }

    /// Keeps the value alive between native calls.
    pub fn retain(self) -> Result<Retained> {
        call!(self.realm, napi_create_reference(self.raw, 1), ptr::null_mut()).map(Retained)
    }

    /// Makes this the pending exception.
    pub fn throw(self) -> napi::Error {
        // SAFETY: as in `call!`.
        unsafe { sys::napi_throw(self.realm.0, self.raw) };
        napi::Error::from_status(napi::Status::PendingException)
    }

    /// Any value that napi-rs can convert.
    pub fn from(realm: Realm<'a>, value: impl ToNapiValue) -> Result<Self> {
        // SAFETY: the environment is live.
        unsafe { ToNapiValue::to_napi_value(realm.0, value) }
            .map(|raw| Self { realm, raw })
            .map_err(|_| Threw)
    }
}

/// Half a surrogate pair becomes U+FFFD.
pub fn push_utf16(text: &mut String, units: &[u16]) {
    text.push_str(&String::from_utf16_lossy(units));
}

/// An object that outlives a native call. It must be released on the thread that retained it.
pub struct Retained(sys::napi_ref);

// SAFETY: it can only be used with a `Realm`, which never leaves the JavaScript thread.
unsafe impl Send for Retained {}

impl Retained {
    pub fn release(self, realm: Realm) -> Result<Js> {
        let value = value!(realm, napi_get_reference_value(self.0));
        // SAFETY: taking `self` deletes the reference once.
        unsafe { sys::napi_delete_reference(realm.0, self.0) };
        value
    }
}

impl TypeName for Js<'_> {
    fn type_name() -> &'static str {
        "unknown"
    }

    fn value_type() -> ValueType {
        ValueType::Unknown
    }
}

impl FromNapiValue for Js<'_> {
    unsafe fn from_napi_value(env: sys::napi_env, raw: sys::napi_value) -> napi::Result<Self> {
        Ok(Self { realm: Realm(env, PhantomData), raw })
    }
}

impl ToNapiValue for Js<'_> {
    unsafe fn to_napi_value(_: sys::napi_env, value: Self) -> napi::Result<sys::napi_value> {
        Ok(value.raw)
    }
}
