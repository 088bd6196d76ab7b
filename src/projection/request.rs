//! What a projection is asked to do.

use std::ops::Range;

use jiff::tz::TimeZone;

use super::budget::{Budget, Ceiling};
use super::wording::Wording;
use crate::transcript::{Age, Kind, Origin, Row, Transcript};

/// Where a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub source: Origin,
    pub age: Age,
}

/// A turn's two lists of messages. Without an engine, the assembly is empty.
pub struct Transcripts<'a> {
    pub history: Transcript<'a>,
    pub assembly: Transcript<'a>,
}

impl<'a> Transcripts<'a> {
    pub fn of(&self, origin: Origin) -> &Transcript<'a> {
        match origin {
            Origin::Engine => &self.assembly,
            Origin::History => &self.history,
        }
    }

    /// The row of a message that was read.
    pub fn row(&self, place: Place) -> &Row {
        &self.of(place.source).rows()[place.age.index()]
    }

    pub fn of_mut(&mut self, origin: Origin) -> &mut Transcript<'a> {
        match origin {
            Origin::Engine => &mut self.assembly,
            Origin::History => &mut self.history,
        }
    }
}

/// A candidate's place in the list of candidates. A greater one is newer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Index(pub usize);

/// A message of the conversation, as the selection sees it.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Where its row and its text are read.
    pub place: Place,
    pub standing: Standing,
    pub kind: Kind,
    /// Milliseconds since 1970.
    pub time: Option<i64>,
    /// How many equal messages it stands for, itself included.
    pub times: u32,
    /// It settles the request that began its exchange.
    pub is_answer: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It is never sent. It only shows how well the thread can answer the request already.
    Held,
    Owed,
    LeftOut,
    /// The thread holds these bytes of its body. The rest is left out, and only recall sends it.
    HeldInPart(Vec<Range<usize>>),
}

/// Which of the messages that are left out a turn gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Earlier {
    /// What bears on the request.
    Recall,
    /// For an adopted thread: the summaries and the instructions too, at a recall's budget.
    Introduction,
    /// After a compaction: the summaries, the instructions, the last exchange and what bears on the request.
    Restoration,
    /// For a thread that a background turn opened with so many tokens: the rest of a new thread's budget.
    TopUp { spent: usize },
}

pub struct Request<'a> {
    pub prompt: &'a str,
    pub budget: Budget,
    /// The default budget for what is owed.
    pub ceiling: Ceiling,
    pub earlier: Earlier,
    /// A retry's limit, which only ever lowers the budget.
    pub most_tokens: Option<usize>,
    pub wording: &'a Wording,
    pub time_zone: &'a TimeZone,
    /// The host's sentence for a thread that has messages left out.
    pub omitted_hint: Option<&'a str>,
    /// A heartbeat or a scheduled wake: no person is speaking.
    pub is_background: bool,
    /// Whether to tell the model that the history has holes that cannot be counted.
    pub is_incomplete: bool,
}
