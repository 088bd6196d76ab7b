//! The lines of a file, last first. A short read stays on its thread, and a long one is shared among several.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::body::{Body, Line, check_line_length};
use super::read_ahead::{self, ReadAhead};
use crate::transcript::source::Unavailable;

/// A resume needs only the last few lines, so a stretch is only as long as all that was read before it.
const FIRST_STRETCH: u64 = 6 << 10;

pub struct Lines {
    pub body: Arc<Body>,
    stop: Arc<AtomicBool>,
    /// What is left of the last stretch.
    parsed: Vec<Line>,
    /// The lines that start before this offset are not parsed yet.
    unread: u64,
    /// Where the line starts that `previous` gave last.
    last_given: Option<u64>,
    bytes_read: u64,
    ahead: Option<ReadAhead>,
}

impl Lines {
    pub fn new(body: Body, stop: Arc<AtomicBool>) -> Self {
        let (unread, parsed) = (body.bytes.end, Vec::new());
        Self { body: Arc::new(body), stop, parsed, unread, last_given: None, bytes_read: 0, ahead: None }
    }

    /// Goes on with the line before this offset.
    pub fn seek(&mut self, offset: u64) {
        if self.last_given != Some(offset) {
            self.last_given = Some(offset);
            self.parsed.clear();
            self.unread = offset;
            self.bytes_read = 0;
            self.ahead = None;
        }
    }

    pub fn check_stop(&self) -> Result<(), Unavailable> {
        if self.stop.load(Ordering::Relaxed) { Err(Unavailable::Stopped) } else { Ok(()) }
    }

    pub fn previous(&mut self) -> Result<Option<Line>, Unavailable> {
        let end = self.unread;
        while self.parsed.is_empty() && self.unread > self.body.bytes.start {
            self.check_stop()?;
            check_line_length((end - self.unread) as usize)?;
            self.parse_a_stretch()?;
        }
        self.last_given = self.parsed.last().map(|(span, _)| span.start);
        Ok(self.parsed.pop())
    }

    fn parse_a_stretch(&mut self) -> Result<(), Unavailable> {
        let stretch = self.bytes_read.clamp(FIRST_STRETCH, read_ahead::STRETCH);
        self.parsed = match &mut self.ahead {
            Some(ahead) => ahead.next()?,
            None => self.body.lines_before(self.unread, stretch)?,
        };
        let becomes_long = stretch < read_ahead::STRETCH && self.bytes_read + stretch >= read_ahead::STRETCH;
        self.unread = self.unread.saturating_sub(stretch);
        self.bytes_read += stretch;
        if becomes_long {
            self.ahead = ReadAhead::start(&self.body, self.unread);
        }
        Ok(())
    }
}
