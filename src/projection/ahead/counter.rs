//! A queue of texts to count, which a helper thread works on and its owner finishes.

use crossbeam_channel::{Receiver, Sender, unbounded};
use foldhash::HashMap;

use crate::projection::memo::Key;
use crate::projection::tokens::{COUNTS, count_tokens, pieces};
use crate::transcript::Threads;

/// Less than this is counted sooner than a thread starts.
const FEWEST_BYTES: usize = 2048;

pub struct Counter {
    /// The texts that are being counted, with the tokens of their finished pieces.
    totals: HashMap<Key, usize>,
    unfinished_pieces: usize,
    bytes: usize,
    /// Whether one of them was asked for since this was last cleared.
    pub is_awaited: bool,
    queue: Sender<(Key, String)>,
    waiting: Receiver<(Key, String)>,
    /// For the helper, until it starts.
    reporter: Option<Sender<(Key, usize)>>,
    reported: Receiver<(Key, usize)>,
    /// Last, because it ends when the channels close.
    helper: Threads,
}

impl Default for Counter {
    fn default() -> Self {
        let ((queue, waiting), (reporter, reported)) = (unbounded(), unbounded());
        let (totals, unfinished_pieces, bytes, is_awaited, helper) = Default::default();
        Self {
            totals,
            unfinished_pieces,
            bytes,
            is_awaited,
            queue,
            waiting,
            reporter: Some(reporter),
            reported,
            helper,
        }
    }
}

impl Counter {
    /// A text's tokens, if they are known. If not, counting begins.
    pub fn recall_or_begin(&mut self, text: &str) -> Option<usize> {
        let key = Key::of(text);
        let known = COUNTS.recall(key);
        self.is_awaited |= known.is_none();
        if known.is_none() && self.totals.insert(key, 0).is_none() {
            self.bytes += text.len();
            self.start_helper();
            for piece in pieces(text) {
                self.queue.send((key, piece.to_owned())).expect("we hold a receiver");
                self.unfinished_pieces += 1;
            }
        }
        known
    }

    /// Joins in until every text that was begun is in the memo.
    pub fn catch_up(&mut self) {
        let mut pieces = self.waiting.try_iter().map(count).chain(&self.reported);
        for _ in 0..std::mem::take(&mut self.unfinished_pieces) {
            let (key, tokens) = pieces.next().expect("the helper ends early only by a panic");
            *self.totals.entry(key).or_default() += tokens;
        }
        self.totals.drain().for_each(|(key, tokens)| _ = COUNTS.remember(key, tokens));
    }

    /// Lets the helper end, without waiting for it yet.
    pub fn dismiss(self) -> Threads {
        self.helper
    }

    /// Without one, `catch_up` counts everything.
    fn start_helper(&mut self) {
        if let Some(reporter) = self.reporter.take_if(|_| self.bytes >= FEWEST_BYTES && Threads::cores() > 1)
        {
            let waiting = self.waiting.clone();
            let help = move || _ = waiting.iter().try_for_each(|piece| reporter.send(count(piece)));
            let _ = self.helper.spawn(help);
        }
    }
}

fn count((key, piece): (Key, String)) -> (Key, usize) {
    (key, count_tokens(&piece))
}
