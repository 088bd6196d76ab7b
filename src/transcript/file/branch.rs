//! The path from the newest entry to the root, around whatever is torn or missing.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::body::{Body, Span};
use super::entry::{Entry, Parent};
use super::header::Header;
use super::lines::Lines;
use super::replies::Replies;
use crate::transcript::mark::Mark;
use crate::transcript::source::Unavailable;

/// One step towards the root.
pub struct Step {
    /// How many torn lines or broken links were on the way.
    pub damage: usize,
    /// `None` past the root.
    pub entry: Option<(Span, Entry)>,
}

pub struct Branch {
    lines: Lines,
    is_list: bool,
    wanted: Parent,
    /// Where the entries on the path start. It moves into the index once there is one.
    path: Vec<u64>,
    /// The lowest of those offsets.
    floor: u64,
    /// Only built once a parent was not found before its child.
    index: Option<Index>,
    damage: Damage,
    replies: Replies,
}

struct Index {
    entries: HashMap<Mark, Span>,
    visited: HashSet<u64>,
}

/// The search for a parent can run far ahead of the path, so what it meets waits here for the path to get there.
struct Damage {
    /// Where the torn lines start, the last one first.
    torn_lines: VecDeque<u64>,
    /// Torn lines from this offset on have been met before.
    met_from: u64,
    has_broken_link: bool,
    has_torn_header: bool,
}

impl Damage {
    fn meet_torn_line(&mut self, start: u64) {
        if start < self.met_from {
            self.met_from = start;
            self.torn_lines.push_back(start);
        }
    }

    /// Counts what lies after the line at this offset, or all that is left if there is no line.
    fn take_after(&mut self, offset: Option<u64>) -> usize {
        let passed = self.torn_lines.partition_point(|&start| Some(start) > offset);
        self.torn_lines.drain(..passed);
        let header = offset.is_none() && std::mem::take(&mut self.has_torn_header);
        // A link that leads to a torn line is the same damage as that line.
        let link = std::mem::take(&mut self.has_broken_link);
        (passed + usize::from(header)).max(link.into())
    }
}

impl Branch {
    pub fn new(lines: Lines, header: &Header) -> Self {
        let end = lines.body.bytes.end;
        let damage = Damage {
            torn_lines: VecDeque::new(),
            met_from: end,
            has_broken_link: false,
            has_torn_header: header.is_torn,
        };
        Self {
            lines,
            is_list: header.is_list,
            wanted: Parent::Latest,
            path: Vec::new(),
            floor: end,
            index: None,
            damage,
            replies: Replies::default(),
        }
    }

    pub fn body(&self) -> &Body {
        &self.lines.body
    }

    pub fn entry_at(&self, span: Span) -> Result<Option<Entry>, Unavailable> {
        self.lines.body.entry_at(span)
    }

    /// Goes to the next older entry of the conversation.
    pub fn step(&mut self) -> Result<Step, Unavailable> {
        let mut found = match self.wanted {
            Parent::None => None,
            Parent::Latest => self.latest()?,
            Parent::Id(id) if self.index.is_some() => self.look_up(id)?,
            Parent::Id(id) => self.scan_for(id)?,
        };
        self.wanted = Parent::None;
        if let Some((span, entry)) = &mut found {
            self.wanted = if self.is_list { Parent::Latest } else { entry.parent };
            self.floor = self.floor.min(span.start);
            self.replies.follow(entry);
            match &mut self.index {
                Some(index) => index.visited.extend([span.start]),
                None => self.path.push(span.start),
            }
        }
        let damage = self.damage.take_after(found.as_ref().map(|(span, _)| span.start));
        Ok(Step { damage, entry: found })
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
            let is_parent = entry.id == Some(id);
            if is_adjacent && is_parent && entry.is_aside {
                return self.latest();
            }
            if is_parent || is_adjacent && entry.alias == Some(id) {
                return Ok(Some((span, entry)));
            }
            is_adjacent = false;
        }
        self.build_index()?;
        self.look_up(id)
    }

    fn build_index(&mut self) -> Result<(), Unavailable> {
        let mut entries = HashMap::default();
        self.lines.seek(self.lines.body.bytes.end);
        while let Some((span, entry)) = self.previous()? {
            entries.extend(entry.id.map(|id| (id, span)));
        }
        self.index = Some(Index { entries, visited: self.path.drain(..).collect() });
        Ok(())
    }

    /// A parent that is missing, or closes a cycle, is damage: go on with the line before the path.
    fn look_up(&mut self, id: Mark) -> Result<Option<(Span, Entry)>, Unavailable> {
        if let Some(index) = &self.index
            && let Some(&span) = index.entries.get(&id)
            && !index.visited.contains(&span.start)
        {
            self.lines.check_stop()?;
            return Ok(self.entry_at(span)?.map(|entry| (span, entry)));
        }
        self.damage.has_broken_link = true;
        self.latest()
    }

    /// The next whole entry, going backwards.
    fn previous(&mut self) -> Result<Option<(Span, Entry)>, Unavailable> {
        while let Some((span, entry)) = self.lines.previous()? {
            match entry {
                Some(entry) => {
                    self.replies.meet(&entry);
                    return Ok(Some((span, entry)));
                }
                None => self.damage.meet_torn_line(span.start),
            }
        }
        Ok(None)
    }
}
