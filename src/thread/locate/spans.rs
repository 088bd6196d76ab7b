//! Finds the coverage's stretches among the messages that were read.

use std::ops::Range;

use super::anchor::{Found, find_anchor};
use crate::coverage::{Edge, Stretch, StretchFate};
use crate::transcript::{Age, Row, Transcript, Unavailable};

/// A stretch as it lies in this history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub fate: StretchFate,
    pub ages: Range<Age>,
}

/// How the messages that were read divide into stretches.
#[derive(Debug)]
pub struct Layout {
    /// Newest first, and without gaps. There is at least one.
    pub spans: Vec<Span>,
    /// Whether the history that was given ends with the last span.
    pub is_read_to_the_end: bool,
    /// The stretches that begin before the messages that were read.
    pub older: Vec<Stretch>,
}

impl Layout {
    /// All that was read, as one span.
    pub fn uniform(fate: StretchFate, history: &mut Transcript) -> Result<Self, Unavailable> {
        let end = Age::at(history.rows().len());
        let spans = vec![Span { fate, ages: Age::NEWEST..end }];
        Ok(Self { spans, is_read_to_the_end: history.row(end)?.is_none(), older: Vec::new() })
    }

    /// One past the oldest message that it covers.
    pub fn end(&self) -> Age {
        self.last().ages.end
    }

    pub fn last(&self) -> &Span {
        self.spans.last().expect("there is at least one")
    }

    /// Gives the messages from this age back another fate.
    pub fn split(&mut self, age: Age, fate: StretchFate) {
        let last = self.spans.last_mut().expect("there is at least one");
        let end = std::mem::replace(&mut last.ages.end, age);
        self.spans.push(Span { fate, ages: age..end });
    }

    /// Splits the last span at the edges of these stretches.
    pub fn add(&mut self, stretches: &[Stretch], history: &mut Transcript) -> Result<(), Unavailable> {
        let mut unfound = Vec::new();
        for stretch in stretches {
            let Some(age) = find_edge(&stretch.edge, history, self.last().ages.clone())? else {
                unfound.push(stretch.clone());
                continue;
            };
            self.doubt(&std::mem::take(&mut unfound));
            self.split(age, stretch.fate);
        }
        if !self.is_read_to_the_end {
            self.older = unfound;
            return Ok(());
        }
        let is_ambiguous = |stretch: &Stretch| matches!(&stretch.edge, Edge::At(anchor) if anchor.ambiguous);
        if !history.has_lost_its_start()? || unfound.iter().any(is_ambiguous) {
            self.doubt(&unfound);
        }
        match history.start()?.filter(Row::is_compaction) {
            Some(summary) => self.give_to_summary(summary.age, &unfound),
            None if history.source().is_partial() => self.older = unfound,
            None => {}
        }
        Ok(())
    }

    /// These stretches may begin anywhere in the last span, so none of it can count as held if they do not.
    fn doubt(&mut self, stretches: &[Stretch]) {
        let fate = self.neediest(stretches).min(StretchFate::LeftOut).max(self.last().fate);
        self.spans.last_mut().expect("there is at least one").fate = fate;
    }

    /// A summary stands for the stretches that it has swallowed.
    fn give_to_summary(&mut self, summary: Age, swallowed: &[Stretch]) {
        let fate = self.neediest(swallowed);
        if fate != self.last().fate && self.last().ages.contains(&summary) {
            self.split(summary, fate);
        }
    }

    fn neediest(&self, stretches: &[Stretch]) -> StretchFate {
        stretches.iter().map(|stretch| stretch.fate).fold(self.last().fate, Ord::max)
    }
}

/// The age of a stretch's newest message, if it is among these.
fn find_edge(edge: &Edge, history: &mut Transcript, ages: Range<Age>) -> Result<Option<Age>, Unavailable> {
    let indices = ages.start.index()..ages.end.index();
    let anchor = match edge {
        Edge::At(anchor) if anchor.is_before_first_message() => return Ok(None),
        Edge::At(anchor) => anchor,
        Edge::Before(pin) => {
            let newer = history.rows()[indices].iter().find(|row| pin.matches(row));
            return Ok(newer.map(|row| row.age.older()));
        }
    };
    match find_anchor(anchor, history, ages)? {
        Found::Surely(age) => Ok(Some(age)),
        Found::Perhaps(age) if !anchor.ambiguous => Ok(Some(age)),
        _ if anchor.ambiguous => Ok(None),
        // The message at the edge was edited or removed, and one of those before it still marks the place.
        _ => {
            let is_in_trail =
                |row: &&Row| anchor.trail.iter().any(|pin| pin.names(row) || pin.is_edited_in(row));
            Ok(history.rows()[indices].iter().find(is_in_trail).map(|row| row.age))
        }
    }
}
