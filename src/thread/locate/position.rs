//! Where a thread's coverage is in the history, and whether the conversation has taken any of it back.

use super::anchor::{Found, find_anchor};
use super::rewind::is_rewound;
use super::turns::{TurnRows, find_turns};
use crate::coverage::{Anchor, Coverage, Turn};
use crate::transcript::{Age, Row, Transcript, Unavailable};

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

pub fn locate(coverage: &Coverage, history: &mut Transcript) -> Result<Location, Unavailable> {
    let (age, turns) = find_anchor_and_turns(coverage, history)?;
    let Some(anchor) = &coverage.holds().anchor else {
        return Ok(Location { position: Position::Unknown, turns });
    };
    let position = match age {
        _ if is_rewound(coverage, anchor, age, &turns, history)? => Position::Rewound(age),
        Some(age) => Position::At(age),
        None if history.source().is_partial() => Position::BeforeTail,
        None => Position::Compacted,
    };
    Ok(Location { position, turns })
}

/// The anchor's age if it is there, and the messages of each turn after it. Nothing is judged yet.
pub fn find_anchor_and_turns(
    coverage: &Coverage,
    history: &mut Transcript,
) -> Result<(Option<Age>, Vec<TurnRows>), Unavailable> {
    let age = match &coverage.holds().anchor {
        Some(anchor) => anchor_age(anchor, coverage, history)?,
        None => None,
    };
    let end = match age {
        Some(age) => age.index(),
        None => history.read_all()?.len(),
    };
    Ok((age, find_turns(coverage, &history.rows()[..end], history.rows().get(end).copied())))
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
