//! The fate of each message by coverage alone, before noise and engines are taken into account.

use std::ops::Range;

use foldhash::HashSet;

use super::answered::answered_on;
use crate::coverage::{Coverage, Edge, Holding, Name, Stretch, StretchFate};
use crate::thread::locate::{Layout, Location, Position};
use crate::transcript::{Age, Fate, Row, Transcript, Unavailable};

/// Divides the messages that were read. The first span is all that came after the anchor.
pub fn lay_out(
    coverage: &Coverage,
    position: Position,
    history: &mut Transcript,
) -> Result<Layout, Unavailable> {
    let holding = coverage.holds();
    let mut layout = Layout::uniform(StretchFate::Owed, history)?;
    match position {
        Position::At(anchor) | Position::Rewound(Some(anchor)) => {
            layout.split(anchor, StretchFate::Held);
            layout.add(&holding.stretches, history)?;
        }
        Position::BeforeTail => {
            let anchor = holding.anchor.clone().filter(|anchor| !anchor.is_before_first_message());
            let held = anchor.map(|anchor| Stretch { fate: StretchFate::Held, edge: Edge::At(anchor) });
            layout.older = held.into_iter().chain(holding.stretches.iter().cloned()).collect();
        }
        // The thread may have started bare, so what came before its first answer is not taken to be held.
        Position::Unknown => {
            if let Some(first) = first_answered_turn(coverage, history.rows()) {
                layout.split(first.older(), StretchFate::LeftOut);
            }
        }
        Position::Compacted | Position::Rewound(None) => {}
    }
    Ok(layout)
}

/// The oldest message of the first turn that the thread answered.
fn first_answered_turn(coverage: &Coverage, rows: &[Row]) -> Option<Age> {
    let answered = answered_on(coverage.thread(), rows);
    answered.into_iter().find(|age| !rows[age.index()].failed)
}

/// The fate of each message in the layout, by age.
pub fn fates_of(coverage: &Coverage, location: &Location, layout: &Layout, rows: &[Row]) -> Vec<Fate> {
    let mut fates = Vec::with_capacity(layout.end().index());
    for span in &layout.spans {
        fates.resize(span.ages.end.index(), span.fate.into());
    }
    hold_named(coverage.holds(), rows, &mut fates);

    let own_fate = |is_compacted| if is_compacted { Fate::LeftOut } else { Fate::Held };
    for ages in where_answers_count(coverage, location, layout) {
        for age in answered_on(coverage.thread(), &rows[ages.start.index()..ages.end.index()]) {
            fates[age.index()] = own_fate(coverage.holds().is_compacted());
        }
    }
    for (turn, own) in coverage.turns().iter().zip(&location.turns) {
        for row in &own.0 {
            fates[row.age.index()] = own_fate(turn.compacted);
        }
    }
    fates
}

/// The owed messages among which the thread's own answers show turns whose receipts were never stored.
fn where_answers_count(coverage: &Coverage, location: &Location, layout: &Layout) -> Vec<Range<Age>> {
    let mut after_anchor = layout.spans[0].ages.clone();
    // A thread can be emptied and keep its id, so answers from before its first recorded turn prove nothing.
    let knows_first_turn = location.position != Position::Unknown && !coverage.may_have_forgotten_turns();
    if knows_first_turn && let Some(first_row) = location.turns.first().and_then(|own| own.0.first()) {
        after_anchor.end = after_anchor.end.min(first_row.age.older());
    }
    let mut ranges = vec![after_anchor];
    if !coverage.holds().was_compacted {
        let gaps = layout.spans[1..].iter().filter(|span| span.fate == StretchFate::Owed);
        ranges.extend(gaps.map(|span| span.ages.clone()));
    }
    ranges
}

/// Marks the single messages that the thread has from stretches that it does not hold.
fn hold_named(holding: &Holding, rows: &[Row], fates: &mut [Fate]) {
    let may_be_named = |fate: &Fate| matches!(fate, Fate::LeftOut | Fate::Replaced);
    if !fates.iter().any(may_be_named) {
        return;
    }
    let held: HashSet<Name> =
        holding.sent.projected.0.iter().chain(&holding.sent.recalled.0).copied().collect();
    for (row, fate) in rows.iter().zip(fates).filter(|(_, fate)| may_be_named(fate)) {
        if Name::all_of_stored(&row.identity).any(|name| held.contains(&name)) {
            *fate = Fate::Held;
        }
    }
}
