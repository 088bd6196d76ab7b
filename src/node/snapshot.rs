//! A copy of a JavaScript array for another thread, made in slices so that the event loop keeps turning.

use std::cell::Cell;

use super::error::Result;
use super::history::{Handle, SourceResult};
use super::js::{Realm, Retained};
use crate::transcript::{MAX_MESSAGES, Message, Source, Unavailable};

/// A slice ends at either of these. Each takes about a millisecond.
const SLICE_MESSAGES: usize = 256;
const SLICE_BYTES: usize = 1 << 20;
/// Only a thread's own newest turns are ever asked whether they predate a reset.
const RESET_DEPTH: usize = 64;

pub struct Snapshot {
    /// Newest first: the skim, and the whole message where that is more.
    messages: Vec<(Message, Option<Message>)>,
    predates_reset: Vec<bool>,
    length: usize,
    is_partial: bool,
    /// What is still to be copied.
    rest: Option<Retained>,
    /// Whether a plan has asked for a message that is not copied yet.
    pub is_starved: Cell<bool>,
}

impl Snapshot {
    /// Copies the first slice now. The caller may change its array afterwards.
    pub fn begin(handle: Handle) -> Result<Self> {
        let Handle { length, is_partial, .. } = handle;
        let (messages, predates_reset, is_starved) = Default::default();
        let mut snapshot = Self { messages, predates_reset, length, is_partial, rest: None, is_starved };
        if length <= MAX_MESSAGES && !snapshot.copy_slice(handle)? {
            snapshot.rest = Some(handle.array.call("slice", &[])?.retain()?);
        }
        Ok(snapshot)
    }

    pub fn is_complete(&self) -> bool {
        self.rest.is_none()
    }

    pub fn advance(&mut self, realm: Realm) -> Result<()> {
        let Some(rest) = self.rest.take() else { return Ok(()) };
        let array = rest.release(realm)?;
        if !self.copy_slice(Handle { array, length: self.length, is_partial: self.is_partial })? {
            self.rest = Some(array.retain()?);
        }
        Ok(())
    }

    /// Says whether that was the last slice.
    fn copy_slice(&mut self, handle: Handle) -> Result<bool> {
        let mut array = handle.open()?;
        let mut bytes = 0;
        for age in (self.messages.len()..).take(SLICE_MESSAGES) {
            let Some(skim) = (bytes < SLICE_BYTES).then(|| array.skim(age)).transpose()?.flatten() else {
                break;
            };
            let whole = skim.is_abridged().then(|| array.read(age)).transpose()?;
            bytes += whole.as_ref().unwrap_or(&skim).texts().map(str::len).sum::<usize>();
            self.predates_reset.extend((age < RESET_DEPTH).then(|| array.predates_reset(age)));
            self.messages.push((skim, whole));
        }
        Ok(self.messages.len() == self.length)
    }

    pub fn release(&mut self, realm: Realm) {
        let _ = self.rest.take().map(|rest| rest.release(realm));
    }

    pub fn open(&self) -> SourceResult<dyn Source + '_> {
        if self.length > MAX_MESSAGES { Err(Unavailable::TOO_MANY_MESSAGES) } else { Ok(Box::new(self)) }
    }
}

impl Source for &Snapshot {
    fn skim(&mut self, age: usize) -> std::result::Result<Option<Message>, Unavailable> {
        if (self.messages.len()..self.length).contains(&age) {
            self.is_starved.set(true);
            return Err(Unavailable::Stopped);
        }
        Ok(self.messages.get(age).map(|(skim, _)| skim.clone()))
    }

    fn read(&mut self, age: usize) -> std::result::Result<Message, Unavailable> {
        let (skim, whole) = &self.messages[age];
        Ok(whole.as_ref().unwrap_or(skim).clone())
    }

    fn is_partial(&self) -> bool {
        self.is_partial
    }

    fn predates_reset(&self, age: usize) -> bool {
        self.predates_reset.get(age) == Some(&true)
    }
}
