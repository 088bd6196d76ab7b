//! A place in the transcript, named by the messages there.

use serde::{Deserialize, Serialize};

use super::pin::Pin;
use crate::transcript::{Age, Mark, Row, Transcript, Unavailable};

/// A trail has so many messages if a key or a timestamp names them.
const NAMED_TRAIL: usize = 4;
/// Without names it takes more messages to tell one place from another.
const NAMELESS_TRAIL: usize = 8;

/// The default is the place before the first message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Anchor {
    /// The message at the anchor and those before it, newest first. One key is not enough, because a host may
    /// store a message a second time.
    pub trail: Vec<Pin>,
    /// The trail has no names, and is short or repeats itself, so it may match in several places.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ambiguous: bool,
    /// Known for an array, and for a file once it was read to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// The content of the compaction summary that the transcript was last seen to begin with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Mark>,
    /// Version 1 wrote it, so it passes over the messages which that version hid.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub migrated: bool,
    /// What version 1 has in place of `start`: the number of visible messages up to the anchor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
}

/// Where the anchor is, counted from the start of a whole history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Start {
    /// The first message that is not hidden.
    pub first: Pin,
    /// The number of messages from that one up to the anchor's, both included.
    pub messages: u32,
}

impl Anchor {
    /// The place of the message of this age. If that one is hidden, it is the place of the next visible one.
    pub fn at(age: Age, transcript: &mut Transcript) -> Result<Self, Unavailable> {
        let trail = read_trail(age, transcript)?;
        let Some(newest) = trail.first() else { return Ok(Self::default()) };
        let ambiguous = !is_named(&trail) && (trail.len() < NAMELESS_TRAIL || repeats_itself(&trail));
        if ambiguous && transcript.source().length_hint() == 0 {
            transcript.read_all()?;
        }
        let first = transcript.start()?;
        Ok(Self {
            trail: trail.iter().map(Pin::of).collect(),
            ambiguous,
            start: first
                .map(|first| Start { first: Pin::of(&first), messages: first.age.0 - newest.age.0 + 1 }),
            summary: first.filter(Row::is_compaction).map(|summary| summary.identity.content),
            ..Self::default()
        })
    }

    /// Whether the trail and the position take this row into account.
    pub fn counts(&self, row: &Row) -> bool {
        !(row.is_hidden() || self.migrated && row.identity.is_unknown_to_version_1)
    }

    /// A file's start is not read at each turn, so what an earlier anchor knew of it is carried on.
    /// `messages_since` is how many came after that anchor, if it was found.
    pub fn inherit_start(&mut self, earlier: &Self, messages_since: Option<u32>) {
        if self.start.is_none() {
            let moved = |(start, since): (Start, u32)| Start { messages: start.messages + since, ..start };
            self.start = earlier.start.zip(messages_since).map(moved);
            self.summary = earlier.summary;
        }
    }

    pub fn is_before_first_message(&self) -> bool {
        self.trail.is_empty()
    }
}

fn read_trail(mut age: Age, transcript: &mut Transcript) -> Result<Vec<Row>, Unavailable> {
    let mut trail = Vec::new();
    while let Some(row) = transcript.row(age)? {
        if !row.is_hidden() {
            trail.push(row);
        }
        if trail.len() == NAMELESS_TRAIL || trail.len() >= NAMED_TRAIL && is_named(&trail) {
            break;
        }
        age = age.older();
    }
    Ok(trail)
}

/// A timestamp that every message shares, such as 0, names nothing.
fn is_named(trail: &[Row]) -> bool {
    let has_key = trail.iter().any(|row| row.identity.id().is_some());
    match trail {
        _ if has_key => true,
        [only] => only.time.is_some(),
        _ => trail.iter().any(|row| row.time != trail[0].time),
    }
}

fn repeats_itself(trail: &[Row]) -> bool {
    let has_period = |period: usize| {
        trail
            .iter()
            .zip(&trail[period..])
            .all(|(newer, older)| newer.identity.name() == older.identity.name())
    };
    (1..trail.len() - 1).any(has_period)
}
