//! The lines after the header. Any stretch of them can be read by itself, on any thread.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::entry::Entry;
use super::index::{Index, is_cut_short};
use crate::transcript::message::Message;
use crate::transcript::source::Unavailable;

const MAX_LINE_BYTES: usize = 256 << 20;
/// Enough to finish the last line of a stretch, usually.
const OVERHANG: usize = 4 << 10;

/// Where a line is, without its line feed.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: u64,
    pub length: usize,
}

/// A parsed line. It has no entry if it is torn.
pub type Line = (Span, Option<Entry>);

pub struct Body {
    file: Mutex<File>,
    /// From after the header to where the file ended when it was opened.
    pub bytes: Range<u64>,
}

impl Body {
    pub fn new(file: File, bytes: Range<u64>) -> Self {
        Self { file: Mutex::new(file), bytes }
    }

    pub fn entry_at(&self, span: Span) -> Result<Option<Entry>, Unavailable> {
        let mut line = Vec::new();
        self.append(&mut line, span.start, span.length)?;
        Ok(Entry::parse(&line, &mut Index::default()))
    }

    /// The first visible message, if one starts near the start of the file.
    pub fn first_message(&self) -> Result<Option<Message>, Unavailable> {
        const SEARCHED_BYTES: u64 = 2 << 10;
        let end = self.bytes.end.min(self.bytes.start + SEARCHED_BYTES);
        let entries = self.lines_before(end, SEARCHED_BYTES)?.into_iter().filter_map(|(_, entry)| entry);
        Ok(entries.filter_map(|entry| entry.message).find(|message| !message.is_hidden()))
    }

    /// The lines that start in the `stretch` before `end`, but for blank ones and one that is still being written.
    pub fn lines_before(&self, end: u64, stretch: u64) -> Result<Vec<Line>, Unavailable> {
        // A line starts after a line feed, so reading begins a byte early.
        let base = end.saturating_sub(stretch).max(self.bytes.start) - 1;
        let length = (end - 1 - base) as usize;
        let mut buffer = Vec::new();
        self.append(&mut buffer, base, length + OVERHANG)?;
        let mut feed = memchr::memchr(b'\n', &buffer).unwrap_or(length);
        let mut lines = Vec::with_capacity(length / 1024);
        let mut index = Index::default();
        while feed < length {
            let start = feed + 1;
            feed = self.end_of_line(&mut buffer, base, start)?;
            let line = &buffer[start..feed];
            let entry = Entry::parse(line, &mut index);
            let is_last = base + feed as u64 == self.bytes.end;
            if entry.is_some() || !(line.trim_ascii_start().is_empty() || is_last && is_cut_short(line)) {
                lines.push((Span { start: base + start as u64, length: line.len() }, entry));
            }
        }
        Ok(lines)
    }

    fn end_of_line(&self, buffer: &mut Vec<u8>, base: u64, start: usize) -> Result<usize, Unavailable> {
        let mut searched = start;
        loop {
            if let Some(feed) = memchr::memchr(b'\n', &buffer[searched..]) {
                return Ok(searched + feed);
            }
            searched = buffer.len();
            let length = searched - start;
            check_line_length(length)?;
            // Growing with the line keeps a very long one linear.
            self.append(
                buffer,
                base + searched as u64,
                length.max(OVERHANG).min(MAX_LINE_BYTES + 1 - length),
            )?;
            if buffer.len() == searched {
                return Ok(searched);
            }
        }
    }

    /// Reads `length` bytes, or as many as there are.
    fn append(&self, buffer: &mut Vec<u8>, offset: u64, length: usize) -> io::Result<()> {
        let filled = buffer.len();
        buffer.resize(filled + (self.bytes.end - offset).min(length as u64) as usize, 0);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut buffer[filled..])
    }
}

pub fn check_line_length(bytes: usize) -> Result<(), Unavailable> {
    if bytes > MAX_LINE_BYTES { Err(Unavailable::TooLarge("256 MiB in a line")) } else { Ok(()) }
}
