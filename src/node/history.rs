//! The forms in which a history can be given.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::argument::Argument;
use super::array::Array;
use super::error::Result;
use super::js::Js;
use crate::transcript::{MAX_MESSAGES, SessionFile, Source, Unavailable};

pub type SourceResult<S> = std::result::Result<Box<S>, Unavailable>;

/// `A` is how an array is held: as a live handle, or as a copy for another thread.
pub enum Given<A> {
    Array(A),
    File(PathBuf),
    Unavailable(String),
}

#[derive(Clone, Copy)]
pub struct Handle<'a> {
    pub array: Js<'a>,
    pub length: usize,
    pub is_partial: bool,
}

impl<'a> Handle<'a> {
    pub fn read(messages: &Argument<'a>) -> Result<Self> {
        Ok(Self { array: messages.value, length: messages.length()? as usize, is_partial: false })
    }

    pub fn open(self) -> std::result::Result<Array<'a>, Unavailable> {
        if self.length > MAX_MESSAGES {
            return Err(Unavailable::TOO_MANY_MESSAGES);
        }
        Ok(Array::new(self.array, self.length, self.is_partial))
    }
}

impl<'a> Given<Handle<'a>> {
    pub fn read(history: &Argument<'a>) -> Result<Self> {
        const FORMS: &str =
            "must be an array of messages, { messages, partial }, { sessionFile } or { unavailable }";
        if history.value.array_length().is_some() {
            return Handle::read(history).map(Self::Array);
        }
        history.names().map_err(|_| history.invalid(FORMS))?;
        if let Some(handle) = history.optional("messages", Handle::read)? {
            history.only(&["messages", "partial"])?;
            let is_partial = history.optional("partial", Argument::boolean)?.unwrap_or(false);
            Ok(Self::Array(Handle { is_partial, ..handle }))
        } else if let Some(path) = history.optional("sessionFile", Argument::id)? {
            history.only(&["sessionFile"]).map(|()| Self::File(path.into()))
        } else if let Some(reason) = history.optional("unavailable", Argument::string)? {
            history.only(&["unavailable"]).map(|()| Self::Unavailable(reason))
        } else {
            history.only(&["messages", "partial", "sessionFile", "unavailable"])?;
            Err(history.invalid(FORMS))
        }
    }

    pub fn open(&self) -> SourceResult<dyn Source + 'a> {
        self.open_with(Arc::default(), |handle| Ok(Box::new(handle.open()?)))
    }
}

impl<A> Given<A> {
    pub fn open_with<'g, 's>(
        &'g self,
        stop: Arc<AtomicBool>,
        open_array: impl FnOnce(&'g A) -> SourceResult<dyn Source + 's>,
    ) -> SourceResult<dyn Source + 's> {
        match self {
            Self::Array(array) => open_array(array),
            Self::File(path) => Ok(Box::new(SessionFile::open(path, stop)?)),
            Self::Unavailable(reason) => Err(Unavailable::Host(reason.clone())),
        }
    }
}

/// Lends an opened history to the core.
pub fn lend<'s, T>(
    opened: SourceResult<dyn Source + 's>,
    work: impl FnOnce(crate::thread::History) -> T,
) -> T {
    match opened {
        Ok(mut source) => work(Ok(&mut *source)),
        Err(cause) => work(Err(cause)),
    }
}
