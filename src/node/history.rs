//! The forms in which a history can be given.

use std::path::PathBuf;

use super::argument::Argument;
use super::array::{Array, Handle, Supplier};
use super::error;
use crate::transcript::{History, SessionFile, Source, Unavailable};

pub enum Given {
    Array(Handle),
    File(PathBuf),
    Unavailable(String),
}

impl Given {
    pub fn read(history: &Argument) -> error::Result<Self> {
        const FORMS: &str =
            "must be an array of messages, { messages, partial }, { sessionFile } or { unavailable }";
        if history.value.array_length().is_some() {
            return Handle::read(history).map(Self::Array);
        }
        history.names().map_err(|_| history.invalid(FORMS))?;
        if let Some(mut handle) = history.optional("messages", Handle::read)? {
            history.only(&["messages", "partial"])?;
            handle.is_partial = history.optional("partial", Argument::boolean)?.unwrap_or(false);
            Ok(Self::Array(handle))
        } else if let Some(path) = history.optional("sessionFile", Argument::id)? {
            history.only(&["sessionFile"])?;
            Ok(Self::File(path.into()))
        } else if let Some(reason) = history.optional("unavailable", Argument::string)? {
            history.only(&["unavailable"])?;
            Ok(Self::Unavailable(reason))
        } else {
            history.only(&["messages", "partial", "sessionFile", "unavailable"])?;
            Err(history.invalid(FORMS))
        }
    }

    pub fn open<'a>(&self, supplier: &'a dyn Supplier) -> Result<Box<dyn Source + 'a>, Unavailable> {
        match self {
            Self::Array(handle) => Ok(Box::new(Array::open(*handle, supplier)?)),
            Self::File(path) => Ok(Box::new(SessionFile::open(path, supplier.stop_flag())?)),
            Self::Unavailable(reason) => Err(Unavailable::Host(reason.clone())),
        }
    }

    /// Opens the history, and lends it to the core.
    pub fn lend<T>(&self, supplier: &dyn Supplier, work: impl FnOnce(History) -> T) -> T {
        match self.open(supplier) {
            Ok(mut source) => work(Ok(&mut *source)),
            Err(cause) => work(Err(cause)),
        }
    }
}

/// `Given::lend`, for the calls that also work without a history.
pub fn lend_if_given<T>(
    history: Option<Given>,
    supplier: &dyn Supplier,
    work: impl FnOnce(Option<History>) -> T,
) -> T {
    match history {
        Some(history) => history.lend(supplier, |history| work(Some(history))),
        None => work(None),
    }
}
