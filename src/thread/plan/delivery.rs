//! What the thread will hold once a plan's text has arrived.

use foldhash::HashSet;

use super::naming::{carried, engine_left_out, name_what_is_held};
use super::occasion::Occasion;
use super::stretches::{divide, to_stretches};
use super::treated::{Treated, Treatment, fate_after};
use crate::coverage::{Anchor, Delivery, Holding, Name, Sent, StretchFate};
use crate::projection::Transcripts;
use crate::thread::owe::{Debt, Reach, ThreadState, original_of};
use crate::transcript::{Age, Fate, Transcript, Unavailable};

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
        was_compacted: before.was_compacted,
        torn_lines: torn_lines_at_the_end(&transcripts.history),
        ..Holding::default()
    };
    name_what_is_held(&mut holding.sent, debt, &spans, treated, transcripts);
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
    is_cut.then_some(debt.fate_beyond)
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
    let from_before = match reach {
        Reach::Owed => corrected,
        Reach::Everything if transcripts.history.source().is_partial() => corrected.max(still_left_out),
        Reach::Everything => still_left_out,
    };
    from_before + newly_left_out
}

/// The torn lines after the newest message. The next turn will find them after its anchor, and not as news.
fn torn_lines_at_the_end(history: &Transcript) -> usize {
    let newest = newest_visible(history);
    history.source().damage().iter().filter(|&&age| age <= newest).count()
}

fn newest_visible(history: &Transcript) -> Age {
    history.rows().iter().find(|row| !row.is_hidden()).map_or(Age(u32::MAX), |row| row.age)
}
