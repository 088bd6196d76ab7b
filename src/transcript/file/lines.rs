//! The lines of a file, last first. A short read stays on its thread, and a long one is shared among several.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};

use super::body::{Body, Line, check_line_length};
use crate::transcript::{Threads, Unavailable};

/// A resume needs only the last few lines, so a stretch is only as long as all that was read before it.
const FIRST_STRETCH: u64 = 6 << 10;
const LARGEST_STRETCH: u64 = 256 << 10;
const STRETCHES_AHEAD: usize = 8;
/// With every core busy, the event loop would wait for a time slice to end. So threads step aside now and then.
const STRETCHES_PER_YIELD: usize = 4;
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
            self.skimmed = match &self.ahead {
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

/// Threads that each take the next stretch when they are free.
struct ReadAhead {
    /// The stretches that were taken, in order. It is dropped first, which ends the threads.
    taken: Receiver<Receiver<Skimmed>>,
    threads: Threads,
}

impl ReadAhead {
    fn start(body: &Arc<Body>, end: u64) -> io::Result<Self> {
        let ends = (body.bytes.start + 1..=end).rev().step_by(LARGEST_STRETCH as usize);
        let (queue, taken) = sync_channel(STRETCHES_AHEAD);
        // Taking a stretch queues its result, under the lock. That keeps the order, and waits while the queue is full.
        let stretches = Arc::new(Mutex::new(ends.map_while(move |end| {
            let (sender, receiver) = sync_channel(1);
            queue.send(receiver).ok().map(|()| (end, sender))
        })));
        let mut ahead = Self { taken, threads: Threads::default() };
        for _ in 0..Threads::cores().min(MOST_THREADS) {
            let (body, stretches) = (body.clone(), stretches.clone());
            let take = move || stretches.lock().ok()?.next();
            ahead.threads.spawn(move || {
                for (done, (end, sender)) in (1..).zip(std::iter::from_fn(take)) {
                    drop(sender.send(body.skim_before(end, LARGEST_STRETCH)));
                    if done % STRETCHES_PER_YIELD == 0 {
                        std::thread::yield_now();
                    }
                }
            })?;
        }
        Ok(ahead)
    }

    fn next(&self) -> Skimmed {
        self.taken.recv().and_then(|stretch| stretch.recv()).expect("a thread ends early only by a panic")
    }
}
