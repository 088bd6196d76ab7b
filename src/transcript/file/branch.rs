//! The path from the newest entry to the root, around whatever is torn or missing.

use foldhash::{HashMap, HashSet};

use super::body::Span;
use super::entry::{Entry, Parent};
use super::lines::Lines;
use crate::transcript::{Mark, Unavailable};

pub struct Branch {
    lines: Lines,
    is_list: bool,
    wanted: Parent,
    /// Where the entries on the path start.
    path: Vec<u64>,
    /// The lowest of those offsets.
    floor: u64,
    /// Only built once a parent was not found before its child.
    index: Option<Index>,
    /// Torn lines from this offset on are already counted.
    counted_from: u64,
    damaged_lines: usize,
}

struct Index {
    entries: HashMap<Mark, Span>,
    visited: HashSet<u64>,
}

impl Branch {
    pub fn new(lines: Lines, is_list: bool, is_header_torn: bool) -> Self {
        let end = lines.body.bytes.end;
        Self {
            lines,
            is_list,
            wanted: Parent::Latest,
            path: Vec::new(),
            floor: end,
            index: None,
            counted_from: end,
            damaged_lines: is_header_torn.into(),
        }
    }

    pub fn damaged_lines(&self) -> usize {
        self.damaged_lines
    }

    pub fn entry_at(&self, span: Span) -> Result<Option<Entry>, Unavailable> {
        self.lines.body.entry_at(span)
    }

    /// The next older entry of the conversation.
    pub fn next(&mut self) -> Result<Option<(Span, Entry)>, Unavailable> {
        let found = match self.wanted {
            Parent::None => None,
            Parent::Latest => self.latest()?,
            Parent::Id(id) if self.index.is_some() => self.look_up(id)?,
            Parent::Id(id) => self.scan_for(id)?,
        };
        self.wanted = Parent::None;
        if let Some((span, entry)) = &found {
            self.wanted = if self.is_list { Parent::Latest } else { entry.parent };
            self.floor = self.floor.min(span.start);
            match &mut self.index {
                Some(index) => index.visited.extend([span.start]),
                None => self.path.push(span.start),
            }
        }
        Ok(found)
    }

    fn latest(&mut self) -> Result<Option<(Span, Entry)>, Unavailable> {
        if self.index.is_some() {
            self.lines.seek(self.floor);
        }
        while let Some((span, entry)) = self.previous()? {
            if !entry.is_aside {
                return Ok(Some((span, entry)));
            }
        }
        Ok(None)
    }

    /// Files are only appended to, so a parent is before its child, and usually right before it.
    fn scan_for(&mut self, id: Mark) -> Result<Option<(Span, Entry)>, Unavailable> {
        let mut is_adjacent = true;
        while let Some((span, entry)) = self.previous()? {
            match entry.id == Some(id) {
                true if entry.is_aside && is_adjacent => return self.latest(),
                false if !(is_adjacent && entry.alias == Some(id)) => is_adjacent = false,
                _ => return Ok(Some((span, entry))),
            }
        }
        let mut entries = HashMap::default();
        self.lines.seek(self.lines.body.bytes.end);
        while let Some((span, entry)) = self.previous()? {
            entries.extend(entry.id.map(|id| (id, span)));
        }
        self.index = Some(Index { entries, visited: self.path.drain(..).collect() });
        self.look_up(id)
    }

    /// A parent that is missing, or closes a cycle, is damage: go on with the line before the path.
    fn look_up(&mut self, id: Mark) -> Result<Option<(Span, Entry)>, Unavailable> {
        let unvisited =
            |index: &Index| index.entries.get(&id).filter(|s| !index.visited.contains(&s.start)).copied();
        if let Some(span) = self.index.as_ref().and_then(unvisited) {
            return Ok(self.entry_at(span)?.map(|entry| (span, entry)));
        }
        self.damaged_lines += 1;
        self.latest()
    }

    /// The next whole entry, going backwards.
    fn previous(&mut self) -> Result<Option<(Span, Entry)>, Unavailable> {
        while let Some((span, entry)) = self.lines.previous()? {
            if let Some(entry) = entry {
                return Ok(Some((span, entry)));
            }
            if span.start < self.counted_from {
                self.counted_from = span.start;
                self.damaged_lines += 1;
            }
        }
        Ok(None)
    }
}
