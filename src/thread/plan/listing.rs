//! The messages that a turn deals with, in the order in which they would be quoted.

use std::ops::Range;

use foldhash::HashMap;

use crate::coverage::Name;
use crate::projection::{Candidate, Place, Standing, Transcripts};
use crate::thread::owe::{Assembled, Debt, Reach, ThreadState};
use crate::transcript::{Age, Fate, Origin, Role, Row, Verdict};

/// A message of the history or of the assembly.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    /// Where the host finds it.
    pub place: Place,
    /// The same message in the history. The engine's own messages have none.
    pub stored: Option<Age>,
    pub verdict: Verdict,
}

/// The assembly comes first, and then the messages of the history that it does not stand for. Oldest first.
pub fn list(debt: &Debt, thread: ThreadState) -> Vec<Listed> {
    let mut listing = Vec::with_capacity(debt.verdicts.len());
    let mut is_listed = vec![false; debt.verdicts.len()];
    let assembled = debt.assembly.as_ref().map_or(&[][..], |assembly| &assembly.messages);
    for (index, message) in assembled.iter().enumerate().rev() {
        let place = Place { source: Origin::Engine, age: Age::at(index) };
        match *message {
            Assembled::Own(verdict) => listing.push(Listed { place, stored: None, verdict }),
            // What came after a resumed thread's anchor is told in the history's order, with nothing missing.
            Assembled::Stored(age) if !thread.is_new() && debt.layout.spans[0].ages.contains(&age) => {}
            Assembled::Stored(age) => {
                is_listed[age.index()] = true;
                listing.push(Listed { place, stored: Some(age), verdict: debt.verdicts[age.index()] });
            }
        }
    }
    for (index, &verdict) in debt.verdicts.iter().enumerate().rev().filter(|&(index, _)| !is_listed[index]) {
        let age = Age::at(index);
        listing.push(Listed { place: Place { source: Origin::History, age }, stored: Some(age), verdict });
    }
    listing
}

impl Listed {
    /// Its row in the history if it has one, since engines drop keys, times and speakers.
    pub fn row<'t>(&self, transcripts: &'t Transcripts) -> &'t Row {
        match self.stored {
            Some(age) => &transcripts.history.rows()[age.index()],
            None => &transcripts.assembly.rows()[self.place.age.index()],
        }
    }

    /// What coverage lists it under.
    pub fn name(&self, transcripts: &Transcripts) -> Name {
        let identity = &self.row(transcripts).identity;
        if self.stored.is_some() { Name::of_stored(identity) } else { Name::of_assembled(identity) }
    }

    /// Its text is the stored message's, unless it is tool output that the engine has shortened.
    fn text_place(&self, transcripts: &Transcripts) -> Place {
        let Some(age) = self.stored else { return self.place };
        let (stored, given) =
            (self.row(transcripts), &transcripts.of(self.place.source).rows()[self.place.age.index()]);
        let is_shortened =
            stored.role == Role::ToolResult && given.role == Role::ToolResult && given.bytes < stored.bytes;
        // Only the stored message has the mark of outside content.
        if is_shortened && !stored.is_outside { self.place } else { Place { source: Origin::History, age } }
    }
}

/// What the projection may choose from, and for each candidate its index in the listing.
pub fn candidates(
    listing: &[Listed],
    thread: ThreadState,
    reach: Reach,
    transcripts: &Transcripts,
) -> (Vec<Candidate>, Vec<usize>) {
    let excerpts: HashMap<Name, &Vec<Range<usize>>> = thread
        .holding()
        .iter()
        .flat_map(|holding| &holding.sent.excerpts)
        .map(|(name, shown)| (*name, shown))
        .collect();
    let standing = |listed: &Listed| match (listed.verdict.fate, reach) {
        (Fate::Owed, _) => Some(Standing::Owed),
        (Fate::Held, Reach::Everything) => Some(Standing::Held),
        (Fate::LeftOut, Reach::Everything) => Some(match excerpts.get(&listed.name(transcripts)) {
            Some(&shown) => Standing::HeldInPart(shown.clone()),
            None => Standing::LeftOut,
        }),
        _ => None,
    };
    let candidate = |(index, listed): (usize, &Listed)| {
        let Verdict { kind, times, is_answer, .. } = listed.verdict;
        let (place, time) = (listed.text_place(transcripts), listed.row(transcripts).time);
        Some((Candidate { place, standing: standing(listed)?, kind, time, times, is_answer }, index))
    };
    listing.iter().enumerate().filter_map(candidate).unzip()
}
