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
    let mut is_missing = false;
    let mut is_reset = false;
    let mut search_from = 0;
    for (number, turn) in coverage.turns().iter().enumerate().filter(|(_, turn)| turn.trace != Trace::Unknown)
    {
        match newest_row(transcript, |row| turn.is_shown_by(row, coverage.thread()))? {
            Some(index) => {
                is_reset |= transcript.source().predates_reset(transcript.rows()[index].age as usize);
                // The anchor is older than the turn planned on it, however later messages repeat it.
                search_from = if number == 0 { index } else { search_from };
            }
            None => is_missing = true,
        }
    }
    let anchor = coverage.holds().anchor.find(transcript, search_from)?;
    let is_rewound = if anchor.is_some() { is_missing } else { was_anchor_taken_back(coverage, transcript) };
    Ok(Location { anchor, is_rewound: is_rewound || is_reset })
}

fn newest_row(
    transcript: &mut Transcript,
    is_wanted: impl Fn(&Row) -> bool,
) -> Result<Option<usize>, Unavailable> {
    let mut index = 0;
    while let Some(row) = transcript.row(index)? {
        if is_wanted(&row) {
            return Ok(Some(index));
        }
        index += 1;
    }
    Ok(None)
}

/// Compaction takes messages from the start and a rewind from the end, so what is left tells them apart.
fn was_anchor_taken_back(coverage: &Coverage, transcript: &Transcript) -> bool {
    let (rows, thread) = (transcript.rows(), coverage.thread());
    let is_of = |turn: &Turn, row: &Row| turn.owns(row, thread) || turn.resembles(row) && turn.id.is_none();
    let is_covered = |row: &Row| coverage.turns().iter().any(|turn| is_of(turn, row));
    if !transcript.has_lost_its_start() && !rows.last().is_some_and(is_covered) {
        return true;
    }
    let is_shown = |turn: &Turn| rows.iter().any(|row| is_of(turn, row) && turn.is_shown_by(row, thread));
    let mut expected = coverage.turns().iter().filter(|turn| turn.trace != Trace::Unknown).peekable();
    let is_intact = expected.peek().is_some() && expected.all(is_shown);
    let has_own_rows = rows.iter().any(|row| row.thread() == Some(thread) || is_covered(row));
    !is_intact && (has_own_rows || coverage.holds().anchor.has_same_summary(transcript))
}
