//! Finds a thread's coverage in the transcript, reading back no further than its anchor.

use super::coverage::Coverage;
use super::turn::{Trace, Turn};
use crate::transcript::{Row, Transcript, Unavailable};

pub struct Location {
    /// The thread holds the rows from this one on. `None` if the anchor is gone.
    pub anchor: Option<usize>,
    /// The thread remembers something that the conversation has taken back.
    pub is_rewound: bool,
}

pub fn locate(coverage: &Coverage, transcript: &mut Transcript) -> Result<Location, Unavailable> {
    // A turn that failed may have left nothing, and looking for it would read the whole transcript.
    let mut found = Vec::new();
    for turn in coverage.turns().iter().filter(|turn| turn.trace != Trace::Unknown) {
        found.push((turn, turn.find(transcript, coverage.thread())?));
    }
    // The anchor is older than the turn planned on it, however later messages repeat it.
    let first_turn = found.first().filter(|(turn, _)| **turn == coverage.turns()[0]);
    let anchor =
        coverage.holds().anchor.find(transcript, first_turn.and_then(|&(_, row)| row).unwrap_or(0))?;

    let rows = transcript.rows();
    let is_owned = |row: &Row| coverage.turns().iter().any(|turn| turn.owns(row, coverage.thread()));
    let oldest_own = found.iter().filter_map(|&(_, row)| row).chain(rows.iter().rposition(is_owned)).max();
    let is_reset = oldest_own.is_some_and(|row| transcript.source().predates_reset(rows[row].age as usize));
    let is_taken_back = match anchor {
        Some(_) => found.iter().any(|(_, row)| row.is_none()),
        None => was_anchor_taken_back(coverage, transcript, &found),
    };
    Ok(Location { anchor, is_rewound: is_taken_back || is_reset })
}

/// Compaction takes messages from the start and a rewind from the end, so what is left tells them apart.
fn was_anchor_taken_back(
    coverage: &Coverage,
    transcript: &Transcript,
    found: &[(&Turn, Option<usize>)],
) -> bool {
    let (rows, thread) = (transcript.rows(), coverage.thread());
    let is_of = |turn: &Turn, row: &Row| turn.owns(row, thread) || turn.resembles(row) && turn.id.is_none();
    let is_covered = |row: &Row| coverage.turns().iter().any(|turn| is_of(turn, row));
    // A host may cut the start off without saying so. A failed turn's request is too little to show that.
    let may_be_cut =
        transcript.has_lost_its_start() || !found.is_empty() && rows.last().is_some_and(is_covered);
    if !may_be_cut || rows.iter().any(|row| coverage.holds().anchor.follows(row)) {
        return true;
    }
    if rows.iter().any(is_covered) {
        return found.iter().any(|(_, row)| row.is_none());
    }
    rows.iter().any(|row| row.thread() == Some(thread))
        || coverage.holds().anchor.has_same_summary(transcript)
}
