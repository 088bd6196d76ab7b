//! What the thread will hold once a plan's text has arrived.

use foldhash::HashSet;

use super::listing::Listed;
use super::occasion::Occasion;
use super::stretches::{divide, to_stretches};
use super::treated::{Treated, Treatment};
use crate::coverage::{Anchor, Delivery, Holding, Name, Names, Sent, StretchFate};
use crate::projection::Transcripts;
use crate::thread::locate::Span;
use crate::thread::owe::{Debt, Reach, ThreadState, original_of};
use crate::transcript::{Age, Fate, Noise, Transcript, Unavailable};

/// A message's fate once the thread has the text. It is `None` for noise.
fn fate_after(listed: &Listed, treatment: &Treatment) -> Option<StretchFate> {
    match (treatment, listed.verdict.fate) {
        (Treatment::Sent, _) | (_, Fate::Held | Fate::Noise(Noise::Request)) => Some(StretchFate::Held),
        (_, Fate::Owed | Fate::LeftOut) => Some(StretchFate::LeftOut),
        (_, Fate::Replaced) => Some(StretchFate::Replaced),
        (_, Fate::Noise(_)) => None,
    }
}

/// The holding has no `due` or `epoch` yet.
pub fn deliver(
    thread: ThreadState,
    occasion: Occasion,
    debt: &Debt,
    treated: &Treated,
    transcripts: &mut Transcripts,
) -> Result<Delivery, Unavailable> {
    let before = thread.holding().cloned().unwrap_or_default();
    let spans = divide(&debt.layout, &history_fates(debt, treated));
    let beyond = fate_beyond(debt, transcripts);
    let mut stretches = to_stretches(&spans, beyond, &mut transcripts.history)?;
    stretches.extend(debt.layout.older.iter().cloned());

    let mut anchor = Anchor::at(Age::NEWEST, &mut transcripts.history)?;
    if let Some(earlier) = &before.anchor {
        let since = debt.anchor().map(|age| age.0.saturating_sub(newest_visible(&transcripts.history).0));
        anchor.inherit_start(earlier, since);
    }
    let mut holding = Holding {
        anchor: Some(anchor),
        stretches,
        sent: before.sent,
        engine_left_out: engine_left_out(debt, treated, transcripts).unwrap_or(before.engine_left_out),
        left_out: before.left_out,
        torn_lines: torn_lines_at_the_end(&transcripts.history),
        ..Holding::default()
    };
    add_names(&mut holding.sent, treated, |listed, _| needs_a_name(listed, debt, &spans), transcripts);
    holding.left_out = count_left_out(&holding, occasion.reach, treated, transcripts);
    if holding.stretches.is_empty() && holding.engine_left_out.is_empty() {
        holding.sent = Sent { engine: holding.sent.engine, ..Sent::default() };
        holding.left_out = 0;
    }
    Ok(Delivery { holding: holding.bounded(), carried: carried(treated, transcripts) })
}

/// The fates of the history's messages after the turn, by age. A copy or a repeat shares that of its original.
fn history_fates(debt: &Debt, treated: &Treated) -> Vec<Option<StretchFate>> {
    let mut own = vec![None; debt.verdicts.len()];
    for (listed, treatment) in treated.iter() {
        if let Some(age) = listed.stored {
            own[age.index()] = fate_after(listed, treatment);
        }
    }
    (0..own.len()).map(|index| own[original_of(Age::at(index), &debt.verdicts).index()]).collect()
}

/// The fate of the messages right before a partial history that was read to its end.
fn fate_beyond(debt: &Debt, transcripts: &Transcripts) -> Option<StretchFate> {
    let is_cut = transcripts.history.source().is_partial() && debt.layout.is_read_to_the_end;
    is_cut.then(|| debt.fate_beyond)
}

/// Whether the message is held only if coverage names it, and is not named already.
fn needs_a_name(listed: &Listed, debt: &Debt, spans: &[Span]) -> bool {
    let Some(age) = listed.stored else { return true };
    let is_in_held_span =
        |spans: &[Span]| spans.iter().any(|span| span.fate == StretchFate::Held && span.ages.contains(&age));
    let is_new = listed.verdict.fate != Fate::Held || debt.layout.spans[0].ages.contains(&age);
    is_new && !is_in_held_span(spans)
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
fn carried(treated: &Treated, transcripts: &Transcripts) -> Sent {
    let is_in_text = |listed: &Listed, treatment: &Treatment| {
        *treatment != Treatment::NotSent || listed.verdict.fate == Fate::Noise(Noise::Request)
    };
    let mut sent = Sent::default();
    add_names(&mut sent, treated, is_in_text, transcripts);
    sent.bound();
    sent
}

/// `None` if this turn has not looked at an assembly.
fn engine_left_out(debt: &Debt, treated: &Treated, transcripts: &Transcripts) -> Option<Names> {
    debt.assembly.as_ref()?;
    let is_left_out = |(listed, treatment): &(&Listed, &Treatment)| {
        listed.stored.is_none() && fate_after(listed, treatment) == Some(StretchFate::LeftOut)
    };
    Some(Names(treated.iter().filter(is_left_out).map(|(listed, _)| listed.name(transcripts)).collect()))
}

/// A turn that has read the whole history counts anew. Any other corrects the last count by what it does.
fn count_left_out(holding: &Holding, reach: Reach, treated: &Treated, transcripts: &Transcripts) -> usize {
    let held_in_part: HashSet<Name> = holding.sent.excerpts.iter().map(|(name, _)| *name).collect();
    let (mut newly_left_out, mut still_left_out, mut recalled) = (0, 0, 0);
    for (listed, treatment) in treated.iter() {
        match (listed.verdict.fate, treatment) {
            (Fate::Owed, Treatment::NotSent) => newly_left_out += 1,
            (Fate::LeftOut, Treatment::NotSent) => {
                still_left_out += usize::from(!held_in_part.contains(&listed.name(transcripts)));
            }
            (Fate::LeftOut, _) => recalled += 1,
            _ => {}
        }
    }
    let corrected = holding.left_out.saturating_sub(recalled);
    newly_left_out
        + match reach {
            Reach::Owed => corrected,
            Reach::Everything if transcripts.history.source().is_partial() => corrected.max(still_left_out),
            Reach::Everything => still_left_out,
        }
}

/// The torn lines after the newest message. The next turn will find them after its anchor, and not as news.
fn torn_lines_at_the_end(history: &Transcript) -> usize {
    let newest = newest_visible(history);
    history.source().damage().iter().filter(|&&age| age <= newest).count()
}

fn newest_visible(history: &Transcript) -> Age {
    history.rows().iter().find(|row| !row.is_hidden()).map_or(Age(u32::MAX), |row| row.age)
}
