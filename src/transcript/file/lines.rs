//! The lines of a file, last first. A short read stays on its thread, and a long one is shared among several.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, JoinHandle};

use super::body::{Body, Line, check_line_length};
use crate::transcript::Unavailable;

/// A resume needs only the last few lines, so a stretch is only as long as all that was read before it.
const FIRST_STRETCH: u64 = 6 << 10;
const LARGEST_STRETCH: u64 = 256 << 10;
const MOST_THREADS: usize = 4;

type Skimmed = Result<Vec<Line>, Unavailable>;

pub struct Lines {
    pub body: Arc<Body>,
    stop: Arc<AtomicBool>,
    skimmed: Vec<Line>,
    /// The lines that start before this offset are not skimmed yet.
    unread: u64,
    /// Where the line starts that `previous` gave last.
    last_given: Option<u64>,
    bytes_read: u64,
    ahead: Option<ReadAhead>,
}

impl Lines {
    pub fn new(body: Body, stop: Arc<AtomicBool>) -> Self {
        let (unread, skimmed) = (body.bytes.end, Vec::new());
        Self { body: Arc::new(body), stop, skimmed, unread, last_given: None, bytes_read: 0, ahead: None }
    }

    /// Goes on with the line before this offset.
    pub fn seek(&mut self, offset: u64) {
        if self.last_given.replace(offset) != Some(offset) {
            (self.skimmed, self.unread, self.bytes_read, self.ahead) = (Vec::new(), offset, 0, None);
        }
    }

    pub fn previous(&mut self) -> Result<Option<Line>, Unavailable> {
        let end = self.unread;
        while self.skimmed.is_empty() && self.unread > self.body.bytes.start {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Unavailable::Stopped);
            }
            check_line_length((end - self.unread) as usize)?;
            let stretch = self.bytes_read.clamp(FIRST_STRETCH, LARGEST_STRETCH);
            if stretch == LARGEST_STRETCH && self.ahead.is_none() {
                self.ahead = Some(ReadAhead::start(&self.body, self.unread)?);
            }
            self.skimmed = match &mut self.ahead {
                Some(ahead) => ahead.next()?,
                None => self.body.skim_before(self.unread, stretch)?,
            };
            self.unread = self.unread.saturating_sub(stretch);
            self.bytes_read += stretch;
        }
        self.last_given = self.skimmed.last().map(|(span, _)| span.start);
        Ok(self.skimmed.pop())
    }
}

/// Threads that take the stretches in turn, each a few ahead of the reader.
#[derive(Default)]
struct ReadAhead {
    turns: VecDeque<Receiver<Skimmed>>,
    threads: Vec<JoinHandle<()>>,
}

impl ReadAhead {
    fn start(body: &Arc<Body>, end: u64) -> io::Result<Self> {
        let count = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let ends = (body.bytes.start + 1..=end).rev().step_by(LARGEST_STRETCH as usize);
        let mut ahead = Self::default();
        for number in 0..count {
            let (sender, receiver) = sync_channel(4);
            let (body, mut ends) = (body.clone(), ends.clone().skip(number).step_by(count));
            let work =
                move || drop(ends.try_for_each(|end| sender.send(body.skim_before(end, LARGEST_STRETCH))));
            ahead.threads.push(thread::Builder::new().spawn(work)?);
            ahead.turns.push_back(receiver);
        }
        Ok(ahead)
    }

    fn next(&mut self) -> Skimmed {
        let skimmed = self.turns[0].recv().expect("a thread ends early only by a panic");
        self.turns.rotate_left(1);
        skimmed
    }
}

/// No thread may outlive the call: Node can unload the addon afterwards.
impl Drop for ReadAhead {
    fn drop(&mut self) {
        self.turns.clear();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
