//! Finds an anchor in the history, reading back no further than it must.

use std::ops::Range;

use crate::coverage::Anchor;
use crate::transcript::{Age, Row, Transcript, Unavailable};

/// Where an anchor's message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    Surely(Age),
    /// Messages without names read the same here, and counting from the start cannot confirm it. They may be a repetition.
    Perhaps(Age),
    Nowhere,
}

/// How much of a trail is found at one place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Match {
    Whole,
    /// Its newer part, up to a new summary or to the start of the history.
    Cut,
    None,
}

/// Looks among the messages of these ages.
pub fn find_anchor(
    anchor: &Anchor,
    history: &mut Transcript,
    ages: Range<Age>,
) -> Result<Found, Unavailable> {
    if let Some(age) = count_from_start(anchor, history)?
        && ages.contains(&age)
        && match_trail(anchor, history, age)? == Match::Whole
    {
        return Ok(Found::Surely(age));
    }
    let mut oldest_match = None;
    let mut oldest_named = None;
    let mut age = ages.start;
    while let Some(row) = history.row(age)? {
        if age >= ages.end {
            return Ok(Found::Nowhere);
        }
        match match_trail(anchor, history, age)? {
            Match::Whole if !anchor.ambiguous => return Ok(Found::Surely(age)),
            Match::Whole | Match::Cut => oldest_match = Some(age),
            Match::None => {}
        }
        if !anchor.ambiguous && anchor.trail[0].names(&row) {
            oldest_named = Some(age);
        }
        age = age.older();
    }
    let could_be_counted = anchor.start.is_some() || anchor.position.is_some();
    // Of several places the oldest is taken, because that sends the most.
    Ok(match (oldest_named, oldest_match) {
        (Some(age), _) => Found::Surely(age),
        (None, Some(age)) if !could_be_counted || history.has_lost_its_start()? => Found::Perhaps(age),
        _ => Found::Nowhere,
    })
}

/// The anchor's age if the history has only grown since.
fn count_from_start(anchor: &Anchor, history: &mut Transcript) -> Result<Option<Age>, Unavailable> {
    if let Some(position) = anchor.position {
        let visible = history.read_all()?.iter().rev().filter(|row| anchor.counts(row));
        let age = visible.take(position).last().map(|row| row.age);
        return Ok(if history.has_lost_its_start()? { None } else { age });
    }
    if anchor.ambiguous && history.source().length_hint() == 0 {
        history.read_all()?;
    }
    let Some((start, first)) = anchor.start.zip(history.start()?) else { return Ok(None) };
    let age = first.age.older().0.checked_sub(start.messages).map(Age);
    Ok(age.filter(|_| start.first.matches(&first)))
}

fn match_trail(anchor: &Anchor, history: &mut Transcript, mut age: Age) -> Result<Match, Unavailable> {
    let is_new_summary = |row: &Row| {
        row.is_compaction() && !anchor.summary.is_some_and(|known| row.identity.has_content(known))
    };
    for (step, pin) in anchor.trail.iter().enumerate() {
        while step > 0 && history.row(age)?.is_some_and(|row| !anchor.counts(&row)) {
            age = age.older();
        }
        match history.row(age)? {
            Some(row) if anchor.counts(&row) && pin.matches(&row) => age = age.older(),
            row if step > 0 && row.as_ref().is_none_or(is_new_summary) => return Ok(Match::Cut),
            _ => return Ok(Match::None),
        }
    }
    Ok(Match::Whole)
}
