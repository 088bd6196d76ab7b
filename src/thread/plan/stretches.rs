//! Sums up the fates of single messages as a few stretches, so that coverage stays small.

use std::ops::Range;

use crate::coverage::{Anchor, Edge, Pin, Stretch, StretchFate};
use crate::thread::locate::{Layout, Span};
use crate::transcript::{Age, Transcript, Unavailable};

/// Divides the layout anew. `fates` are by age, and `None` is for noise, which may be in any stretch.
///
/// A span that is not wholly held becomes three: held messages at each end, and the rest between them.
pub fn divide(layout: &Layout, fates: &[Option<StretchFate>]) -> Vec<Span> {
    let mut spans = Vec::new();
    for (number, span) in layout.spans.iter().enumerate() {
        let goes_on_unread = !layout.is_read_to_the_end && number == layout.spans.len() - 1;
        match lacking_part(&span.ages, fates) {
            _ if goes_on_unread => spans.push(span.clone()),
            None => spans.push(Span { fate: StretchFate::Held, ages: span.ages.clone() }),
            Some(lacking) => spans.extend([
                Span { fate: StretchFate::Held, ages: span.ages.start..lacking.ages.start },
                lacking.clone(),
                Span { fate: StretchFate::Held, ages: lacking.ages.end..span.ages.end },
            ]),
        }
    }
    spans.retain(|span| !span.ages.is_empty());
    spans
}

/// From the newest to the oldest message that the thread lacks, with the neediest of their fates.
fn lacking_part(ages: &Range<Age>, fates: &[Option<StretchFate>]) -> Option<Span> {
    let fates = &fates[ages.start.index()..ages.end.index()];
    let is_lacking = |fate: &Option<StretchFate>| *fate > Some(StretchFate::Held);
    let (newest, oldest) = (fates.iter().position(is_lacking)?, fates.iter().rposition(is_lacking)?);
    let age = |index: usize| Age::at(ages.start.index() + index);
    Some(Span { fate: fates.iter().copied().max()??, ages: age(newest)..age(oldest).older() })
}

/// Names the edges of the spans. `beyond` is the fate of what lies right before a partial history.
pub fn to_stretches(
    spans: &[Span],
    beyond: Option<StretchFate>,
    history: &mut Transcript,
) -> Result<Vec<Stretch>, Unavailable> {
    let mut stretches = Vec::new();
    let mut current = StretchFate::Held;
    for span in spans {
        if std::mem::replace(&mut current, span.fate) != span.fate {
            stretches
                .push(Stretch { fate: span.fate, edge: Edge::At(Anchor::at(span.ages.start, history)?) });
        }
    }
    if let Some(fate) = beyond.filter(|&fate| fate != current)
        && let Some(oldest) = history.rows().iter().rfind(|row| !row.is_hidden())
    {
        stretches.push(Stretch { fate, edge: Edge::Before(Pin::of(oldest)) });
    }
    Ok(stretches)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One letter for each message, newest first: held, left out, replaced, or a dot for noise.
    fn fate(letter: char) -> Option<StretchFate> {
        let fates = [('h', StretchFate::Held), ('l', StretchFate::LeftOut), ('r', StretchFate::Replaced)];
        fates.into_iter().find(|&(known, _)| known == letter).map(|(_, fate)| fate)
    }

    #[test]
    fn only_the_part_between_the_lacking_messages_is_not_held() {
        for (messages, expected) in [
            ("hhh", "hhh"),
            ("h.h", "hhh"),
            ("hlh", "hlh"),
            ("hlhl.h", "hlllhh"),
            ("rhr", "rrr"),
            ("hrhl", "hlll"),
        ] {
            let span = Span { fate: StretchFate::Owed, ages: Age::NEWEST..Age::at(messages.len()) };
            let layout = Layout { spans: vec![span], is_read_to_the_end: true, older: Vec::new() };
            let spans = divide(&layout, &Vec::from_iter(messages.chars().map(fate)));
            let by_age =
                spans.iter().flat_map(|span| (span.ages.start.0..span.ages.end.0).map(|_| Some(span.fate)));
            assert!(by_age.eq(expected.chars().map(fate)), "{messages}: {spans:?}");
        }
    }
}
