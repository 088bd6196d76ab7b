//! What a thread lacks.

use super::assembly::{Assembly, Offer};
use super::fates::{fates_of, lay_out};
use super::request::CurrentRequest;
use super::state::ThreadState;
use crate::coverage::{Holding, StretchFate};
use crate::projection::Transcripts;
use crate::thread::locate::{Layout, Location, Position, locate};
use crate::transcript::{Age, Fate, Noise, Transcript, Unavailable, Verdict, sift};

/// A message after the anchor may be a second copy of one shortly before it, so this many more are read.
const LOOK_BEHIND: u32 = 8;

/// How much of the history a turn needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// What is owed. That costs the same in a conversation of any length.
    Owed,
    /// What is left out too.
    Everything,
}

pub struct Debt {
    /// `None` for a thread that is new or seeded.
    pub position: Option<Position>,
    pub layout: Layout,
    /// A verdict on each message of the layout, by age.
    pub verdicts: Vec<Verdict>,
    pub assembly: Option<Assembly>,
    /// The fate of the messages right before those that were read.
    pub fate_beyond: StretchFate,
    /// The history is partial, and the thread is newly owed messages from before it.
    pub is_cut_short: bool,
    /// Lines of the session file that the thread has not been told of are torn.
    pub has_new_damage: bool,
}

/// `offer` is `None` without an assembly.
pub fn owe(
    thread: ThreadState,
    reach: Reach,
    request: &CurrentRequest,
    offer: Option<Offer>,
    transcripts: &mut Transcripts,
) -> Result<Debt, Unavailable> {
    let location = read_history(thread, reach, &mut transcripts.history)?;
    let mut assembly = offer.map(|offer| Assembly::read(offer, thread, request, transcripts)).transpose()?;

    let history = &mut transcripts.history;
    let (mut layout, mut fates) = match (thread, &location) {
        (ThreadState::Resumed(coverage), Some(location)) => {
            let layout = lay_out(coverage, location.position, history)?;
            let fates = fates_of(coverage, location, &layout, history.rows());
            (layout, fates)
        }
        _ => {
            let fate = if thread.is_new() { StretchFate::Owed } else { StretchFate::Held };
            let layout = Layout::uniform(fate, history)?;
            let fates = vec![fate.into(); layout.end().index()];
            (layout, fates)
        }
    };
    let rows = &history.rows()[..fates.len()];
    for age in request.find(rows) {
        fates[age.index()] = Fate::Noise(Noise::Request);
    }
    let mut verdicts = sift(history, &fates);
    if let Some(assembly) = &mut assembly {
        assembly.apply(rows, &mut verdicts);
    }
    let position = location.map(|location| location.position);
    let is_from_assembly = assembly.as_ref().is_some_and(Assembly::replaces_older_history);
    let fate_beyond = match layout.last().fate {
        StretchFate::Owed if is_from_assembly => StretchFate::Replaced,
        fate => unread_fate(fate, thread),
    };
    layout.older.iter_mut().for_each(|stretch| stretch.fate = unread_fate(stretch.fate, thread));
    let owes_history = layout.spans[0].fate == StretchFate::Owed && !is_from_assembly;
    let is_cut_short = owes_history && history.source().is_partial() && layout.spans.len() == 1;
    let has_new_damage = owes_history && has_new_damage(thread, position, history);
    Ok(Debt { position, layout, verdicts, assembly, fate_beyond, is_cut_short, has_new_damage })
}

/// Instructions are sent only once. Those that lie before a partial history therefore become owed.
fn unread_fate(fate: StretchFate, thread: ThreadState) -> StretchFate {
    let awaits_instructions = thread.holding().is_some_and(Holding::awaits_instructions);
    if fate == StretchFate::LeftOut && awaits_instructions { StretchFate::Owed } else { fate }
}

fn has_new_damage(thread: ThreadState, position: Option<Position>, history: &Transcript) -> bool {
    let damage = history.source().damage();
    match position.and_then(Position::anchor).zip(thread.holding()) {
        Some((anchor, holding)) => damage.iter().filter(|&&age| age <= anchor).count() > holding.torn_lines,
        None => !damage.is_empty(),
    }
}

/// Reads as far back as the thread may lack anything that this turn would send.
fn read_history(
    thread: ThreadState,
    reach: Reach,
    history: &mut Transcript,
) -> Result<Option<Location>, Unavailable> {
    let (location, needs_everything) = match thread {
        ThreadState::New => (None, true),
        ThreadState::Seeded => (None, false),
        ThreadState::Resumed(coverage) => {
            let has_gap = coverage.holds().has_stretch(StretchFate::Owed);
            (Some(locate(coverage, history)?), has_gap || reach == Reach::Everything)
        }
    };
    if needs_everything {
        history.read_all()?;
    }
    let anchor = location.as_ref().and_then(|location| location.position.anchor());
    history.row(Age(anchor.unwrap_or(Age::NEWEST).0 + LOOK_BEHIND))?;
    Ok(location)
}

impl Debt {
    /// The newest message that the thread has been told of, if that is known.
    pub fn anchor(&self) -> Option<Age> {
        match self.position {
            Some(position) => position.anchor(),
            None => (self.layout.spans[0].fate == StretchFate::Held).then_some(Age::NEWEST),
        }
    }

    pub fn holds_all_up_to_anchor(&self) -> bool {
        self.layout.older.is_empty()
            && self.layout.spans[1..].iter().all(|span| span.fate == StretchFate::Held)
    }

    /// Whether an engine's assembly stands in for the older history.
    pub fn is_from_assembly(&self) -> bool {
        self.assembly.as_ref().is_some_and(Assembly::replaces_older_history)
    }

    /// Whether the thread is still owed messages that are older than a partial history.
    pub fn has_gap(&self, history: &Transcript) -> bool {
        let is_owed_further_back = self.layout.older.iter().any(|stretch| stretch.fate == StretchFate::Owed);
        history.source().is_partial() && (self.fate_beyond == StretchFate::Owed || is_owed_further_back)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coverage::{Compaction, Coverage};
    use crate::thread::fixture::{THREAD, after_first_turn, answered, failed, with_source};
    use crate::thread::settle::Outcome;
    use crate::transcript::Mark;

    /// A letter for each message of the history, oldest first: held, owed, left out, replaced or noise.
    fn fates(thread: ThreadState, history: &str, assembly: Option<&str>) -> String {
        let offer = assembly.map(|_| Offer { is_owed: true, is_authoritative: false });
        let request = CurrentRequest::new("unow", None, Vec::new());
        let debt = with_source(history, |history| {
            with_source(assembly.unwrap_or_default(), |assembly| {
                let mut transcripts =
                    Transcripts { history: Transcript::new(history), assembly: Transcript::new(assembly) };
                owe(thread, Reach::Everything, &request, offer, &mut transcripts).unwrap()
            })
        });
        let letter = |verdict: &Verdict| match verdict.fate {
            Fate::Held => 'h',
            Fate::Owed => 'o',
            Fate::LeftOut => 'l',
            Fate::Replaced => 'r',
            Fate::Noise(_) => 'n',
        };
        debt.verdicts.iter().rev().map(letter).collect()
    }

    #[test]
    fn a_resumed_thread_is_owed_what_it_did_not_acknowledge() {
        let compacted = |when| Outcome { compacted: Some(when), ..answered() };
        for (before, outcome, now, expected) in [
            ("u1 a1", answered(), "u1 a1 uq/1 ar/1 u2 a2 unow", "hhhhoon"),
            ("u1 a1", answered(), "u1 a1 u2 uq/1 ar/1", "hhohh"),
            ("u1 a1", answered(), "u1 a1 uq ar uq ar", "hhhhoo"),
            ("u1 a1", failed(), "u1 a1 a2 uq", "hhoo"),
            ("u1 a1", answered(), "u1 a1 uq/1 ar/1 u2/2 u3/3 a3/3", "hhhhohh"),
            ("u1 a1", answered(), "s ar/1 u2", "oho"),
            ("… u2@3 a2@4", answered(), "u1@1 a1@2 u2@3 a2@4 uq/1 ar/1", "oohhhh"),
            ("u1 a1", compacted(Compaction::AfterInput), "u1 a1 uq/1 ar/1 u2", "llllo"),
            ("u1 a1", compacted(Compaction::BeforeInput), "u1 a1 uq/1 ar/1", "hhhh"),
        ] {
            let binding = after_first_turn(before, outcome);
            let thread = ThreadState::Resumed(binding.coverage().unwrap());
            assert_eq!(fates(thread, now, None), expected, "{before:?}, then {now:?}");
        }
    }

    #[test]
    fn a_thread_without_coverage_is_known_by_its_answers() {
        let unknown = Coverage::unknown(Mark::of(THREAD));
        for (history, expected) in [("u1 a1 u2/1 a2/1 u3 u4/2 a4/2", "llhhohh"), ("u1 a1 u2/1", "ooo")] {
            assert_eq!(fates(ThreadState::Resumed(&unknown), history, None), expected, "{history:?}");
        }
    }

    #[test]
    fn an_assembly_replaces_only_what_the_engine_has_seen() {
        for (history, assembly, expected) in [
            ("u1 a1 u2 a2", "s u2 a2", "rroo"),
            ("u1 a1 u2 a2 u3", "s a2", "rrroo"),
            ("u1 a1 u2 a2 u1 a1", "s u1 a1", "oooooo"),
            ("u1 a1 u2 a2 u1 a1", "s a2 u1 a1", "rrrooo"),
            ("u1 a1", "", "oo"),
        ] {
            assert_eq!(
                fates(ThreadState::New, history, Some(assembly)),
                expected,
                "{history:?} as {assembly:?}"
            );
        }
    }
}
