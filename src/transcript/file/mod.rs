//! OpenClaw's session files, read from the end so that the cost follows what a plan needs.

mod body;
mod branch;
mod entry;
mod header;
mod json;
mod lines;

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use foldhash::HashSet;

use self::body::{Body, Span};
use self::branch::Branch;
use self::entry::{Boundary, Entry, FirstKept};
pub use self::json::parse_json;
use self::lines::Lines;
use super::{Age, Message, Role, Source, Unavailable};

const MAX_FILE_BYTES: u64 = 4 << 30;

/// The messages that OpenClaw's `buildSessionContext` finds in a file.
pub struct SessionFile {
    /// `None` if the file is missing or empty.
    branch: Option<Branch>,
    /// Where the messages are, by age.
    spans: Vec<Span>,
    /// Whether the last compaction or reset was met, which completes `spans`.
    is_complete: bool,
    /// The age from which messages were carried over a reset.
    reset_age: usize,
    damage: Vec<Age>,
}

impl SessionFile {
    /// Opens a file for reading. Setting `stop` ends the reading early, with an error.
    pub fn open(path: &Path, stop: Arc<AtomicBool>) -> Result<Self, Unavailable> {
        let branch = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error.into()),
            Ok(facts) if facts.is_dir() => return Err(Unavailable::NotASession("a directory")),
            // Opening a pipe would block, so this comes first.
            Ok(facts) if !facts.is_file() => {
                return Err(Unavailable::NotASession("a pipe, socket or device"));
            }
            Ok(facts) if facts.len() > MAX_FILE_BYTES => {
                return Err(Unavailable::TooLarge("4 GiB in a file"));
            }
            Ok(facts) => {
                let file = File::open(path)?;
                header::read(&file)?.map(|header| {
                    let body = Body::new(file, header.end..facts.len().max(header.end));
                    Branch::new(Lines::new(body, stop), header.is_list, header.is_torn)
                })
            }
        };
        Ok(Self { branch, spans: Vec::new(), is_complete: false, reset_age: usize::MAX, damage: Vec::new() })
    }

    /// Lists the messages that a compaction or reset keeps from before it, and then its summary.
    fn cross(&mut self, boundary: Boundary, span: Span) -> Result<(), Unavailable> {
        self.is_complete = true;
        let Some(branch) = &mut self.branch else { return Ok(()) };
        let kept = kept_entries(branch, boundary.first_kept)?;
        self.damage.resize(branch.damaged_lines(), Age::at(self.spans.len() + kept.len()));
        if boundary.is_reset {
            self.reset_age = self.spans.len();
            let mut calls = HashSet::default();
            let mut carried = Vec::new();
            for span in kept.into_iter().rev() {
                let message = read_message(branch, span)?;
                let is_paired = message.results.iter().any(|id| calls.contains(id));
                if matches!(message.role, Role::User | Role::Assistant) || is_paired {
                    carried.push(span);
                }
                calls.extend(message.calls);
            }
            self.spans.extend(carried.into_iter().rev());
        } else {
            self.spans.extend(kept);
            self.spans.push(span);
        }
        Ok(())
    }

    fn message_at(&self, age: usize) -> Result<Option<Message>, Unavailable> {
        let place = self.branch.as_ref().zip(self.spans.get(age));
        place.map(|(branch, &span)| read_message(branch, span)).transpose()
    }
}

impl Source for SessionFile {
    fn skim(&mut self, age: usize) -> Result<Option<Message>, Unavailable> {
        while !self.is_complete
            && let Some(branch) = &mut self.branch
        {
            let next = branch.next()?;
            self.damage.resize(branch.damaged_lines(), Age::at(age));
            match next {
                None => self.is_complete = true,
                Some((span, Entry { boundary: Some(boundary), .. })) => self.cross(boundary, span)?,
                Some((span, Entry { message: Some(message), .. })) => {
                    self.spans.push(span);
                    return Ok(Some(message));
                }
                Some(_) => {}
            }
        }
        self.message_at(age)
    }

    fn read(&mut self, age: usize) -> Result<Message, Unavailable> {
        Ok(self.message_at(age)?.unwrap_or_default())
    }

    fn is_absent(&self) -> bool {
        self.branch.is_none()
    }

    fn damage(&self) -> &[Age] {
        &self.damage
    }

    fn predates_reset(&self, age: usize) -> bool {
        age >= self.reset_age
    }
}

fn read_message(branch: &Branch, span: Span) -> Result<Message, Unavailable> {
    let changed = || io::Error::other("it was rewritten while it was being read");
    Ok(branch.entry_at(span)?.and_then(|entry| entry.message).ok_or_else(changed)?)
}

/// The messages between a boundary and the first entry that it keeps, newest first.
fn kept_entries(branch: &mut Branch, first_kept: Option<FirstKept>) -> Result<Vec<Span>, Unavailable> {
    let Some(first_kept) = first_kept else { return Ok(Vec::new()) };
    let damage_before = branch.damaged_lines();
    let mut entries = Vec::new();
    let mut is_found = false;
    while !is_found && let Some((span, entry)) = branch.next()? {
        is_found = entry.id.is_some_and(|id| first_kept == FirstKept::Id(id));
        entries.push((entry.message.is_some() && entry.boundary.is_none()).then_some(span));
    }
    // A torn line may have been the first kept entry, or have shifted its index: then keep more.
    let torn = branch.damaged_lines() - damage_before;
    match first_kept {
        FirstKept::Index(index) if index > 0 => {
            entries.truncate((entries.len() + torn + 1).saturating_sub(index))
        }
        FirstKept::Id(_) if is_found || torn > 0 => {}
        _ => entries.clear(),
    }
    Ok(entries.into_iter().flatten().collect())
}
