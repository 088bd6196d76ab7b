//! Threads that parse the stretches of a long file before the plan asks for them.
//!
//! Reading and parsing are about half of the work of planning a long file.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, JoinHandle};

use super::body::{Body, Line};
use crate::transcript::source::Unavailable;

pub const STRETCH: u64 = 256 << 10;
const MOST_THREADS: usize = 4;
/// How many stretches each thread may have ready.
const STRETCHES_AHEAD: usize = 2;

type Parsed = Result<Vec<Line>, Unavailable>;

/// The threads take the stretches in turn, so taking their results in turn keeps the order.
pub struct ReadAhead {
    results: Vec<Receiver<Parsed>>,
    threads: Vec<JoinHandle<()>>,
    taken: usize,
}

impl ReadAhead {
    /// Starts with the stretch before `end`. `None` if there is one core, or a thread cannot start.
    pub fn start(body: &Arc<Body>, end: u64) -> Option<Self> {
        let count = thread::available_parallelism().ok()?.get().min(MOST_THREADS);
        if count == 1 {
            return None;
        }
        let mut ahead = Self { results: Vec::new(), threads: Vec::new(), taken: 0 };
        for turn in 0..count {
            let ends = (body.bytes.start + 1..=end).rev().step_by(STRETCH as usize);
            let (body, (sender, receiver)) = (body.clone(), sync_channel(STRETCHES_AHEAD));
            let work = move || {
                for end in ends.skip(turn).step_by(count) {
                    if sender.send(body.lines_before(end, STRETCH)).is_err() {
                        return;
                    }
                }
            };
            ahead.threads.push(thread::Builder::new().spawn(work).ok()?);
            ahead.results.push(receiver);
        }
        Some(ahead)
    }

    pub fn next(&mut self) -> Parsed {
        let turn = self.taken % self.results.len();
        self.taken += 1;
        self.results[turn].recv().expect("a thread ends early only by a panic")
    }
}

/// No thread may outlive the call, since Node can unload the addon afterwards.
impl Drop for ReadAhead {
    fn drop(&mut self) {
        // A thread ends when nobody takes its results.
        self.results.clear();
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}
