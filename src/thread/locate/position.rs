//! Where a thread's coverage is in the history, and whether the conversation has taken any of it back.

use super::anchor::{Found, find_anchor};
use super::turns::{TurnRows, find_turns};
use crate::coverage::{Anchor, Coverage, Pin, Trace, Turn};
use crate::transcript::{Age, Identity, Mark, Role, Row, Transcript, Unavailable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// The anchor is the message of this age. For an anchor before the first message, it is the history's length.
    At(Age),
    /// A summary has taken the anchor's place.
    Compacted,
    /// The anchor is older than a partial history.
    BeforeTail,
    /// The thread remembers something that the conversation has taken back. Its anchor may still be there.
    Rewound(Option<Age>),
    /// The coverage has no anchor, because the thread has not been adopted yet.
    Unknown,
}

pub struct Location {
    pub position: Position,
    /// The messages of each of the coverage's turns.
    pub turns: Vec<TurnRows>,
}

impl Position {
    pub fn anchor(self) -> Option<Age> {
        match self {
            Self::At(age) | Self::Rewound(Some(age)) => Some(age),
            _ => None,
        }
    }
}

/// Something that the thread holds and that the history is known to have had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Landmark {
    Present,
    Missing,
}

pub fn locate(coverage: &Coverage, history: &mut Transcript) -> Result<Location, Unavailable> {
    let Some(anchor) = &coverage.holds().anchor else {
        let turns = find_turns(coverage, history.read_all()?, None);
        return Ok(Location { position: Position::Unknown, turns });
    };
    let age = anchor_age(anchor, coverage, history)?;
    let end = match age {
        Some(age) => age.index(),
        None => history.read_all()?.len(),
    };
    let turns = find_turns(coverage, &history.rows()[..end], history.rows().get(end).copied());
    let mut landmarks = Vec::new();
    for (turn, own) in coverage.turns().iter().zip(&turns) {
        landmarks.extend(landmarks_of(turn, own, coverage.thread(), history, end)?);
    }

    let is_taken_back = match age {
        Some(age) => landmarks.contains(&Landmark::Missing) || was_cut_without_summary(anchor, age, history)?,
        None => !history.has_lost_its_start()? || was_cut_at_the_end(anchor, coverage, &landmarks, history)?,
    };
    let mut own_rows = turns.iter().flat_map(|own| &own.0);
    let was_carried_over_reset = own_rows.any(|row| history.source().predates_reset(row.age.index()));
    let position = match age {
        _ if is_taken_back || was_carried_over_reset || was_edited(anchor, history.rows()) => {
            Position::Rewound(age)
        }
        Some(age) => Position::At(age),
        None if history.source().is_partial() => Position::BeforeTail,
        None => Position::Compacted,
    };
    Ok(Location { position, turns })
}

fn anchor_age(
    anchor: &Anchor,
    coverage: &Coverage,
    history: &mut Transcript,
) -> Result<Option<Age>, Unavailable> {
    if anchor.is_before_first_message() {
        let length = Age::at(history.read_all()?.len());
        return Ok((!history.has_lost_its_start()?).then_some(length));
    }
    Ok(match find_anchor(anchor, history, Age::NEWEST..Age(u32::MAX))? {
        Found::Surely(age) => Some(age),
        Found::Nowhere => None,
        // The doubt ends if the turn that was planned on the anchor comes after this place.
        Found::Perhaps(age) => {
            let is_of =
                |turn: &Turn, row: &Row| turn.has_mirrored(row, coverage.thread()) || turn.names_request(row);
            let newer = &history.rows()[..=age.index()];
            let is_followed =
                coverage.turns().first().is_some_and(|turn| newer.iter().any(|row| is_of(turn, row)));
            is_followed.then_some(age)
        }
    })
}

/// What the history shows of one turn, oldest first. The rows up to `end` are those after the anchor.
fn landmarks_of(
    turn: &Turn,
    own: &TurnRows,
    thread: Mark,
    history: &mut Transcript,
    end: usize,
) -> Result<Vec<Landmark>, Unavailable> {
    let landmark = |is_present| if is_present { Landmark::Present } else { Landmark::Missing };
    let has_rows = !own.0.is_empty();
    // Without the turn's id, anything that the thread wrote since may be its answer.
    let is_answer = |row: &Row| {
        row.role != Role::User
            && (own.has(row.age) || turn.id.is_none() && row.identity.thread() == Some(thread))
    };
    let has_answer = history.rows()[..end].iter().any(is_answer);
    Ok(match &turn.trace {
        Trace::Stored(pins) => {
            let rows = history.rows();
            let is_present =
                |pin: &Pin| own.0.iter().any(|row| pin.matches(row)) || rows.iter().any(|row| pin.names(row));
            pins.iter().map(|pin| landmark(is_present(pin))).collect()
        }
        Trace::Unknown if has_rows => vec![Landmark::Present],
        Trace::Unknown => vec![],
        _ if has_answer => vec![Landmark::Present],
        Trace::Message => vec![landmark(has_rows || find_request(turn, own, history, end)?.is_some())],
        Trace::Answer => match find_request(turn, own, history, end)? {
            Some(request) => {
                vec![Landmark::Present, landmark(has_plain_reply(turn, &request, own, history.rows()))]
            }
            None => vec![Landmark::Missing],
        },
    })
}

/// A message that may be the turn's request. One with its key may be older than the anchor.
fn find_request(
    turn: &Turn,
    own: &TurnRows,
    history: &mut Transcript,
    end: usize,
) -> Result<Option<Row>, Unavailable> {
    let known = own.0.iter().find(|row| row.role == Role::User);
    let resembling = history.rows()[..end].iter().rfind(|row| turn.resembles_request(row));
    match known.or(resembling) {
        Some(&request) => Ok(Some(request)),
        None => Ok(history.read_all()?.iter().find(|row| turn.names_request(row)).copied()),
    }
}

/// In a transcript that is not mirrored, an answer is known by its words, or by following its request.
fn has_plain_reply(turn: &Turn, request: &Row, own: &TurnRows, rows: &[Row]) -> bool {
    let later = || rows[..request.age.index()].iter().rev();
    let has_reply_words = |row: &Row| turn.replies.iter().any(|&words| row.identity.has_content(words));
    let mut exchange = later().take_while(|row| row.role != Role::User || row.steered || own.has(row.age));
    let is_plain_reply = |row: &Row| row.role == Role::Assistant && row.identity.mirror.is_none();
    later().any(has_reply_words) || request.identity.mirror.is_none() && exchange.any(is_plain_reply)
}

/// Whether a message that led up to the anchor now has other words under its key.
fn was_edited(anchor: &Anchor, rows: &[Row]) -> bool {
    let is_edited = |pin: &&Pin| rows.iter().any(|row| pin.is_edited_in(row));
    anchor.trail.iter().filter(is_edited).any(|pin| !rows.iter().any(|row| pin.names(row)))
}

/// A whole history that has lost its start, with no summary in its place, was reset.
fn was_cut_without_summary(anchor: &Anchor, age: Age, history: &mut Transcript) -> Result<bool, Unavailable> {
    if is_another_file(anchor, history)? {
        history.read_all()?;
    }
    let Some(first) = history.start()?.filter(|first| !first.is_compaction()) else { return Ok(false) };
    let messages = first.age.older().0.saturating_sub(age.0);
    Ok(match anchor.start {
        Some(start) => messages < start.messages && !start.first.matches(&first),
        None => (messages as usize) < anchor.trail.len(),
    })
}

/// Files only grow, so one that begins with another message has taken the place of the thread's.
fn is_another_file(anchor: &Anchor, history: &Transcript) -> Result<bool, Unavailable> {
    let Some(start) = anchor.start.filter(|_| anchor.summary.is_none()) else { return Ok(false) };
    let first = history.source().first_stored()?;
    Ok(first.is_some_and(|first| !start.first.matches(&Row::new(Age::NEWEST, Identity::of(&first), &first))))
}

/// A compaction takes messages from the start and a rewind from the end, so what is left tells them apart.
fn was_cut_at_the_end(
    anchor: &Anchor,
    coverage: &Coverage,
    landmarks: &[Landmark],
    history: &mut Transcript,
) -> Result<bool, Unavailable> {
    if has_same_summary(anchor, history.start()?) {
        return Ok(true);
    }
    let rows = history.rows();
    if !anchor.ambiguous && rows.iter().any(|row| anchor.trail.iter().any(|pin| pin.names(row))) {
        return Ok(true);
    }
    Ok(match landmarks.iter().position(|&landmark| landmark == Landmark::Present) {
        Some(oldest) => landmarks[oldest..].contains(&Landmark::Missing),
        // What the thread wrote before the anchor cannot outlast the anchor in a compaction.
        None => rows.iter().any(|row| row.identity.thread() == Some(coverage.thread())),
    })
}

/// With the same summary at its start, the history has not been compacted since.
fn has_same_summary(anchor: &Anchor, first: Option<Row>) -> bool {
    let is_same = |(summary, first): (Mark, Row)| {
        first.identity.has_content(summary) && anchor.start.is_none_or(|start| start.first.matches(&first))
    };
    anchor.summary.zip(first).is_some_and(is_same)
}

#[cfg(test)]
mod tests {
    use super::Position::*;
    use super::*;
    use crate::thread::fixture::{after_first_turn, answered, failed, with_source};

    #[test]
    fn a_thread_is_located_by_what_the_history_still_has() {
        // The history when the thread's turn was planned, how that turn ended, and the history now.
        for (before, outcome, now, expected) in [
            ("", answered(), "uq/1 ar/1", At(Age(2))),
            ("u1 a1", answered(), "u1 a1 uq/1 ar/1 u2", At(Age(3))),
            ("u1 a1", answered(), "u1 a1 uq ar", At(Age(2))),
            ("u1 a1", failed(), "u1 a1 u1 a1", At(Age(2))),
            ("u1@1 a1@2", failed(), "s u1@1 a1@2", At(Age(0))),
            ("u1@1 a1@2", failed(), "s u1@3 a1@4", Compacted),
            ("u1 a1", failed(), "s u1 a1", Compacted),
            ("u1 a1", answered(), "s u1 a1 uq/1 ar/1", At(Age(2))),
            ("u1 a1", answered(), "s ar/1", Compacted),
            ("u1@1 a1@2", failed(), "… u1@3 a1@4", BeforeTail),
            ("u1 a1", answered(), "u1 a1 uq/1", Rewound(Some(Age(1)))),
            ("uq@1 ar@2", answered(), "uq@1 ar@2", Rewound(Some(Age(0)))),
            ("u1 a1", answered(), "uq/1 ar/1", Rewound(None)),
            ("u1@1 a1@2 u2@3 a2@4", failed(), "u2@3 a2@4", Rewound(Some(Age(0)))),
            ("s u1@1 a1@2", failed(), "s", Rewound(None)),
            ("u1#k", failed(), "u2#k", Rewound(None)),
        ] {
            let binding = after_first_turn(before, outcome);
            let coverage = binding.coverage().unwrap();
            let position =
                with_source(now, |now| locate(coverage, &mut Transcript::new(now)).unwrap().position);
            assert_eq!(position, expected, "{before:?}, then {now:?}");
        }
    }
}
