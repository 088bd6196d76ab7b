//! What a compaction or a reset keeps of the entries before it.

use foldhash::HashSet;

use super::body::Span;
use super::branch::Branch;
use super::entry::{Boundary, FirstKept};
use crate::transcript::mark::Mark;
use crate::transcript::message::{Message, Role};
use crate::transcript::source::Unavailable;

/// How to read a message again.
#[derive(Clone, Copy)]
pub struct Place {
    pub span: Span,
    /// Its own line does not say so.
    pub has_lost_reply: bool,
}

impl Place {
    pub fn of(span: Span, message: &Message) -> Self {
        Self { span, has_lost_reply: message.has_lost_reply }
    }

    pub fn read(self, branch: &Branch) -> Result<Message, Unavailable> {
        let changed = || std::io::Error::other("it was rewritten while it was being read");
        let message = branch.entry_at(self.span)?.and_then(|entry| entry.message).ok_or_else(changed)?;
        Ok(Message { has_lost_reply: self.has_lost_reply, ..message })
    }
}

/// A step of the branch, without the text.
pub struct Kept {
    /// The torn lines and broken links on the way to it.
    pub damage: usize,
    /// `None` if it yields no message.
    pub place: Option<Place>,
}

/// Walks the branch from a boundary to the first entry that it keeps. Newest first.
pub fn kept_by(boundary: Boundary, branch: &mut Branch) -> Result<Vec<Kept>, Unavailable> {
    let Some(first_kept) = boundary.first_kept else { return Ok(Vec::new()) };
    let mut kept = back_to(first_kept, branch)?;
    if boundary.is_reset {
        keep_only_the_dialogue(&mut kept, branch)?;
    }
    Ok(kept)
}

fn back_to(first_kept: FirstKept, branch: &mut Branch) -> Result<Vec<Kept>, Unavailable> {
    let mut kept = Vec::new();
    let damage_at_the_root = loop {
        let step = branch.step()?;
        let Some((span, entry)) = step.entry else { break step.damage };
        let message = entry.message.as_ref().filter(|_| entry.boundary.is_none());
        kept.push(Kept { damage: step.damage, place: message.map(|message| Place::of(span, message)) });
        if entry.id.map(FirstKept::Id) == Some(first_kept) {
            return Ok(kept);
        }
    };
    // A torn line may have been the first kept entry, or have shifted its index: then keep more.
    let entries = kept.len();
    kept.push(Kept { damage: damage_at_the_root, place: None });
    let damage: usize = kept.iter().map(|step| step.damage).sum();
    match first_kept {
        FirstKept::Index(index) if index > 0 => kept.truncate((entries + damage + 1).saturating_sub(index)),
        FirstKept::Id(_) if damage > 0 => {}
        _ => kept.clear(),
    }
    Ok(kept)
}

/// A reset carries over what the user and the assistant said, and the results of the calls among that.
fn keep_only_the_dialogue(kept: &mut [Kept], branch: &Branch) -> Result<(), Unavailable> {
    let mut calls = HashSet::<Mark>::default();
    for step in kept.iter_mut().rev() {
        let Some(place) = step.place else { continue };
        let message = place.read(branch)?;
        let is_paired = message.results.iter().any(|id| calls.contains(id));
        if !is_paired && !matches!(message.role, Role::User | Role::Assistant) {
            step.place = None;
        }
        calls.extend(message.calls);
    }
    Ok(())
}
