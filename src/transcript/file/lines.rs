//! The lines of a file, last first. A short read stays on its thread, and a long one is shared among several.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use super::body::{Body, Line};
use crate::transcript::Unavailable;

/// A resume needs only the last few lines, so stretches start small and double.
const FIRST_STRETCH: u64 = 8 << 10;
const LARGEST_STRETCH: u64 = 256 << 10;
const MOST_HELPERS: usize = 4;

type Skimmed = Result<Vec<Line>, Unavailable>;

pub struct Lines {
    pub body: Arc<Body>,
    stop: Arc<AtomicBool>,
    skimmed: Vec<Line>,
    /// The lines that start before this offset are not skimmed yet.
    unread: u64,
    stretch: u64,
    /// They take the remaining stretches in turn, and end when they are dropped.
    helpers: VecDeque<Receiver<Skimmed>>,
}

impl Lines {
    pub fn new(body: Body, stop: Arc<AtomicBool>) -> Self {
        let (unread, skimmed, helpers) = (body.bytes.end, Vec::new(), VecDeque::new());
        Self { body: Arc::new(body), stop, skimmed, unread, stretch: FIRST_STRETCH, helpers }
    }

    /// Goes on with the line before this offset.
    pub fn seek(&mut self, offset: u64) {
        (self.unread, self.stretch) = (offset, FIRST_STRETCH);
        self.skimmed.clear();
        self.helpers.clear();
    }

    pub fn previous(&mut self) -> Result<Option<Line>, Unavailable> {
        while self.skimmed.is_empty() && self.unread > self.body.bytes.start {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Unavailable::Stopped);
            }
            if self.stretch == LARGEST_STRETCH && self.helpers.is_empty() {
                self.start_helpers()?;
            }
            let start = self.unread.saturating_sub(self.stretch).max(self.body.bytes.start);
            self.skimmed = match self.helpers.pop_front() {
                None => self.body.skim(start..self.unread)?,
                Some(helper) => {
                    let skimmed = helper.recv().expect("a helper ends early only by a panic");
                    self.helpers.push_back(helper);
                    skimmed?
                }
            };
            (self.unread, self.stretch) = (start, LARGEST_STRETCH.min(self.stretch * 2));
        }
        Ok(self.skimmed.pop())
    }

    fn start_helpers(&mut self) -> io::Result<()> {
        let count = thread::available_parallelism().map_or(1, usize::from).min(MOST_HELPERS);
        let ends = (self.body.bytes.start + 1..=self.unread).rev().step_by(LARGEST_STRETCH as usize);
        for number in 0..count {
            let (sender, receiver) = sync_channel(2);
            let (body, ends) = (self.body.clone(), ends.clone().skip(number).step_by(count));
            let skim =
                move |end: u64| body.skim(end.saturating_sub(LARGEST_STRETCH).max(body.bytes.start)..end);
            thread::Builder::new().spawn(move || ends.map(skim).try_for_each(|lines| sender.send(lines)))?;
            self.helpers.push_back(receiver);
        }
        Ok(())
    }
}
