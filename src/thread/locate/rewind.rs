//! Whether the conversation has taken back something that a thread holds: by a rewind, an edit or a reset.

use super::landmarks::{Landmark, landmarks_of};
use super::turns::TurnRows;
use crate::coverage::{Anchor, Coverage, Pin};
use crate::transcript::{Age, Identity, Mark, Row, Transcript, Unavailable};

/// `age` is where the anchor was found, and `turns` has the messages of each of the coverage's turns.
pub fn is_rewound(
    coverage: &Coverage,
    anchor: &Anchor,
    age: Option<Age>,
    turns: &[TurnRows],
    history: &mut Transcript,
) -> Result<bool, Unavailable> {
    let mut own_rows = turns.iter().flat_map(|own| &own.0);
    let was_carried_over_reset = own_rows.any(|row| history.source().predates_reset(row.age.index()));
    if was_carried_over_reset || was_edited(anchor, history.rows()) {
        return Ok(true);
    }
    let end = age.map_or(history.rows().len(), Age::index);
    let mut landmarks = Vec::new();
    for (turn, own) in coverage.turns().iter().zip(turns) {
        landmarks.extend(landmarks_of(turn, own, coverage.thread(), history, end)?);
    }
    Ok(match age {
        Some(age) => landmarks.contains(&Landmark::Missing) || was_cut_without_summary(anchor, age, history)?,
        None => {
            !could_be_compacted_away(anchor, history)?
                || has_lost_its_end(coverage, &landmarks, history.rows())
        }
    })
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

/// Whether a missing anchor can have gone into a new summary, or be older than a partial history.
///
/// Those take messages from the start, so none of the messages before the anchor can be left.
fn could_be_compacted_away(anchor: &Anchor, history: &mut Transcript) -> Result<bool, Unavailable> {
    let is_in_trail = |row: &Row| anchor.trail.iter().any(|pin| pin.names(row));
    let has_older_messages = !anchor.ambiguous && history.rows().iter().any(is_in_trail);
    Ok(!has_older_messages && history.has_lost_its_start()? && !has_same_summary(anchor, history.start()?))
}

/// With the anchor gone, the thread's turns may be gone too, but only the older ones before the newer.
fn has_lost_its_end(coverage: &Coverage, landmarks: &[Landmark], rows: &[Row]) -> bool {
    match landmarks.iter().position(|&landmark| landmark == Landmark::Present) {
        Some(oldest) => landmarks[oldest..].contains(&Landmark::Missing),
        // Any other message of the thread may be from before the anchor, and in doubt that is a rewind.
        None => rows.iter().any(|row| row.identity.thread() == Some(coverage.thread())),
    }
}

/// With the same summary at its start, the history has not been compacted since.
fn has_same_summary(anchor: &Anchor, first: Option<Row>) -> bool {
    let is_same = |(summary, first): (Mark, Row)| {
        first.identity.has_content(summary) && anchor.start.is_none_or(|start| start.first.matches(&first))
    };
    anchor.summary.zip(first).is_some_and(is_same)
}
