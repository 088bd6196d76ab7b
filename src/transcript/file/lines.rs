//! The lines of a file, last first.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::transcript::Unavailable;

/// A resume needs only the last few lines, so reads start small and double.
const FIRST_BLOCK: usize = 8 << 10;
const LARGEST_BLOCK: usize = 256 << 10;
const MAX_LINE_BYTES: usize = 256 << 20;

/// Where a line is, without its line feed.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: u64,
    pub length: usize,
}

pub struct Lines {
    file: File,
    body: Range<u64>,
    stop: Arc<AtomicBool>,
    /// The first `unread` bytes are those of the file from `buffer_start` on.
    buffer: Vec<u8>,
    buffer_start: u64,
    unread: usize,
    block: usize,
}

impl Lines {
    pub fn new(file: File, body: Range<u64>, stop: Arc<AtomicBool>) -> Self {
        Self { file, buffer_start: body.end, body, stop, buffer: Vec::new(), unread: 0, block: FIRST_BLOCK }
    }

    /// Where the file ended when it was opened.
    pub fn end(&self) -> u64 {
        self.body.end
    }

    /// Goes on with the line before this offset.
    pub fn seek(&mut self, offset: u64) {
        (self.buffer_start, self.unread, self.block) = (offset, 0, FIRST_BLOCK);
    }

    /// The next line that is not blank, going backwards.
    pub fn previous(&mut self) -> Result<Option<(Span, &[u8])>, Unavailable> {
        loop {
            let end = self.unread;
            let start = match memchr::memrchr(b'\n', &self.buffer[..end]) {
                Some(feed) => feed + 1,
                None if self.buffer_start > self.body.start => {
                    self.read_block()?;
                    continue;
                }
                None if end == 0 => return Ok(None),
                None => 0,
            };
            self.unread = start.saturating_sub(1);
            if !self.buffer[start..end].trim_ascii_start().is_empty() {
                let span = Span { start: self.buffer_start + start as u64, length: end - start };
                return Ok(Some((span, &self.buffer[start..end])));
            }
        }
    }

    fn read_block(&mut self) -> Result<(), Unavailable> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Unavailable::Stopped);
        }
        if self.unread > MAX_LINE_BYTES {
            return Err(Unavailable::TooLarge("256 MiB in a line"));
        }
        // Growing with the line keeps a very long one linear.
        let wanted = self.block.max(self.unread.min(MAX_LINE_BYTES - self.unread));
        let size = (wanted as u64).min(self.buffer_start - self.body.start) as usize;
        self.block = LARGEST_BLOCK.min(self.block * 2);
        self.buffer.resize(self.buffer.len().max(size + self.unread), 0);
        self.buffer.copy_within(..self.unread, size);
        self.buffer_start -= size as u64;
        self.unread += size;
        self.file.seek(SeekFrom::Start(self.buffer_start))?;
        Ok(self.file.read_exact(&mut self.buffer[..size])?)
    }

    pub fn at(&mut self, span: Span) -> Result<Vec<u8>, Unavailable> {
        let mut line = vec![0; span.length];
        self.file.seek(SeekFrom::Start(span.start))?;
        self.file.read_exact(&mut line)?;
        Ok(line)
    }
}
