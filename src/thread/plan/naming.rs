//! The single messages that coverage must list by name, because no stretch says that the thread has them.

use foldhash::HashSet;

use super::listing::Listed;
use super::treated::{Treated, Treatment, fate_after};
use crate::coverage::{Name, Names, Sent, StretchFate};
use crate::projection::Transcripts;
use crate::thread::locate::Span;
use crate::thread::owe::Debt;
use crate::transcript::{Age, Fate, Noise};

/// Adds the messages that become held in this turn. `spans` is how the history divides afterwards.
pub fn name_what_is_held(
    sent: &mut Sent,
    debt: &Debt,
    spans: &[Span],
    treated: &Treated,
    transcripts: &Transcripts,
) {
    let needs_a_name = |listed: &Listed, _: &Treatment| {
        let Some(age) = listed.stored else { return true };
        // A held message outside the owed spans is in a held one, or has been named before.
        let is_new = listed.verdict.fate != Fate::Held || is_in(&debt.layout.spans, StretchFate::Owed, age);
        is_new && !is_in(spans, StretchFate::Held, age)
    };
    add_names(sent, treated, needs_a_name, transcripts);
}

fn is_in(spans: &[Span], fate: StretchFate, age: Age) -> bool {
    spans.iter().any(|span| span.fate == fate && span.ages.contains(&age))
}

/// Names those of the wanted messages that the thread holds after the turn, whole or in part.
fn add_names(
    sent: &mut Sent,
    treated: &Treated,
    is_wanted: impl Fn(&Listed, &Treatment) -> bool,
    transcripts: &Transcripts,
) {
    let mut engine_names = Vec::new();
    for (listed, treatment) in treated.iter() {
        if *treatment != Treatment::NotSent && !sent.excerpts.is_empty() {
            let name = listed.name(transcripts);
            sent.excerpts.retain(|(known, _)| *known != name);
        }
        if let Treatment::SentInPart(shown) = treatment {
            sent.excerpts.push((listed.name(transcripts), shown.clone()));
        } else if fate_after(listed, treatment) == Some(StretchFate::Held) && is_wanted(listed, treatment) {
            let list = match (listed.stored, listed.verdict.fate) {
                (None, Fate::Noise(_)) => continue,
                (None, _) => &mut engine_names,
                (Some(_), Fate::LeftOut) => &mut sent.recalled.0,
                (Some(_), _) => &mut sent.projected.0,
            };
            list.push(listed.name(transcripts));
        }
    }
    // Those that are in this assembly move to the end, so that they are the last to be forgotten.
    let current: HashSet<Name> = engine_names.iter().copied().collect();
    sent.engine.0.retain(|name| !current.contains(name));
    sent.engine.0.extend(engine_names);
}

/// What the text alone gives the thread: the messages in it, and the request.
pub fn carried(treated: &Treated, transcripts: &Transcripts) -> Sent {
    let is_in_text = |listed: &Listed, treatment: &Treatment| {
        *treatment != Treatment::NotSent || listed.verdict.fate == Fate::Noise(Noise::Request)
    };
    let mut sent = Sent::default();
    add_names(&mut sent, treated, is_in_text, transcripts);
    sent.bound();
    sent
}

/// `None` if this turn has not looked at an assembly.
pub fn engine_left_out(debt: &Debt, treated: &Treated, transcripts: &Transcripts) -> Option<Names> {
    debt.assembly.as_ref()?;
    let is_left_out = |(listed, treatment): &(&Listed, &Treatment)| {
        listed.stored.is_none() && fate_after(listed, treatment) == Some(StretchFate::LeftOut)
    };
    Some(Names(treated.iter().filter(is_left_out).map(|(listed, _)| listed.name(transcripts)).collect()))
}
