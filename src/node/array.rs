//! A JavaScript array as a source of messages. Only those that a plan asks for cross the boundary.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use napi::bindgen_prelude::Object;

use super::argument::Argument;
use super::batch::Batch;
use super::error;
use super::js::{Js, Realm, Threw};
use crate::transcript::{Age, MAX_MESSAGES, Message, Source, Unavailable};

const FIRST_BATCH: usize = 8;
/// JavaScript takes under a millisecond for so many messages.
const LARGEST_BATCH: usize = 256;
/// A message within so many of the last batch continues a pass over the array.
const NEAR: usize = 32;

/// An array that the `Caller` holds for us.
#[derive(Clone, Copy)]
pub struct Handle {
    /// `None` if the array is too long to be read.
    number: Option<u32>,
    length: usize,
    pub is_partial: bool,
}

impl Handle {
    pub fn read(messages: &Argument) -> error::Result<Self> {
        let length = messages.length()?;
        let mut handle = Self { number: None, length: length as usize, is_partial: false };
        if handle.length <= MAX_MESSAGES {
            let Js { realm, unknown } = messages.value;
            handle.number = realm.ask("hold", unknown, length)?.number().map(|number| number as u32);
        }
        Ok(handle)
    }
}

/// The messages that a plan needs next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Wanted {
    array: u32,
    age: Age,
    /// How many, from that age on to older ones.
    count: u32,
}

impl Wanted {
    pub fn to_js<'a>(self, env: &napi::Env) -> napi::Result<Object<'a>> {
        let mut wanted = Object::new(env)?;
        wanted.set("array", self.array)?;
        wanted.set("age", self.age.0)?;
        wanted.set("count", self.count)?;
        Ok(wanted)
    }
}

/// A plan's way to the JavaScript thread, whether it runs on that thread or on another.
pub trait Supplier {
    /// Gives at least the message of the wanted age.
    fn supply(&self, wanted: Wanted) -> Result<Batch, Unavailable>;

    /// Says what will probably be wanted next, so that it can be read while the plan is busy.
    /// JavaScript does more than a third of the work of a recall over 10,000 messages.
    fn announce(&self, _wanted: Wanted) {}

    /// A flag that is set when the plan is no longer wanted.
    fn stop_flag(&self) -> Arc<AtomicBool> {
        Arc::default()
    }
}

impl Supplier for Realm<'_> {
    fn supply(&self, wanted: Wanted) -> Result<Batch, Unavailable> {
        let read = || -> Result<Batch, Threw> { Batch::copy(self.ask("read", wanted.to_js(self.env)?, ())?) };
        // Without a scope, the handles of every batch would live until the export returns.
        match self.env.run_in_scope(|| Ok(read())) {
            Ok(Ok(batch)) => Ok(batch),
            _ => Err(Unavailable::Stopped),
        }
    }
}

/// A batch, and the age of its first message.
#[derive(Default)]
struct Supplied {
    first_age: usize,
    batch: Batch,
}

impl Supplied {
    fn end(&self) -> usize {
        self.first_age + self.batch.count()
    }

    fn message(&self, age: usize) -> Option<Message> {
        (self.first_age..self.end()).contains(&age).then(|| self.batch.message(age - self.first_age))
    }
}

pub struct Array<'a> {
    supplier: &'a dyn Supplier,
    number: u32,
    length: usize,
    is_partial: bool,
    latest: Supplied,
    /// A tool's result is often read again when its call is met, which may be one batch later.
    previous: Supplied,
    /// The last batch that was asked for out of order.
    revisited: Supplied,
    /// In order of age.
    carried_over: Vec<usize>,
}

impl<'a> Array<'a> {
    pub fn open(handle: Handle, supplier: &'a dyn Supplier) -> Result<Self, Unavailable> {
        Ok(Self {
            supplier,
            number: handle.number.ok_or(Unavailable::TOO_MANY_MESSAGES)?,
            length: handle.length,
            is_partial: handle.is_partial,
            latest: Supplied::default(),
            previous: Supplied::default(),
            revisited: Supplied::default(),
            carried_over: Vec::new(),
        })
    }

    fn wanted(&self, age: usize, count: usize) -> Wanted {
        let count = count.min(LARGEST_BATCH).min(self.length - age) as u32;
        Wanted { array: self.number, age: Age::at(age), count }
    }

    fn read_next_batch(&mut self) -> Result<(), Unavailable> {
        // A resume needs only the last few messages, so a batch is only as long as all before it.
        let age = self.latest.end();
        let batch = self.supplier.supply(self.wanted(age, age.max(FIRST_BATCH)))?;
        let carried_over = (0..batch.count()).filter(|&index| batch.is_carried_over(index));
        self.carried_over.extend(carried_over.map(|index| age + index));
        self.previous = std::mem::replace(&mut self.latest, Supplied { first_age: age, batch });
        if (LARGEST_BATCH..self.length).contains(&self.latest.end()) {
            self.supplier.announce(self.wanted(self.latest.end(), LARGEST_BATCH));
        }
        Ok(())
    }
}

impl Source for Array<'_> {
    fn next(&mut self, age: usize) -> Result<Option<Message>, Unavailable> {
        if age == self.latest.end() && age < self.length {
            self.read_next_batch()?;
        }
        Ok(self.latest.message(age))
    }

    fn read(&mut self, age: usize) -> Result<Message, Unavailable> {
        let at_hand = [&self.latest, &self.previous, &self.revisited];
        if let Some(message) = at_hand.iter().find_map(|supplied| supplied.message(age)) {
            return Ok(message);
        }
        // In a second pass over the array, the batches grow again.
        let goes_on = (self.revisited.end()..self.revisited.end() + NEAR).contains(&age);
        let count = if goes_on { 2 * self.revisited.batch.count() } else { 0 };
        self.revisited =
            Supplied { first_age: age, batch: self.supplier.supply(self.wanted(age, count + 1))? };
        Ok(self.revisited.batch.message(0))
    }

    fn length_hint(&self) -> usize {
        self.length
    }

    fn is_partial(&self) -> bool {
        self.is_partial
    }

    fn predates_reset(&self, age: usize) -> bool {
        self.carried_over.binary_search(&age).is_ok()
    }
}
