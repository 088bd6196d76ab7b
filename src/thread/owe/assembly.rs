//! What a context engine's assembly adds to the history, or replaces of it.

use foldhash::HashSet;

use super::align::{find_end, match_rows};
use super::answered::answered_on;
use super::request::CurrentRequest;
use super::state::ThreadState;
use crate::coverage::{Name, Names};
use crate::projection::Transcripts;
use crate::transcript::{Age, Fate, Kind, Noise, Row, Unavailable, Verdict, sift};

/// If nothing shows where an assembly ends, it may be stale, so this many of the last exchanges go with it.
const EXCHANGES_IN_DOUBT: usize = 8;

/// How this turn's assembly is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    /// Whether what it has and the thread lacks is owed. It is not once the thread has had this epoch.
    pub is_owed: bool,
    pub is_authoritative: bool,
}

/// What one of the assembly's messages is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assembled {
    /// One of the engine's own, such as a summary.
    Own(Verdict),
    /// The message of this age in the history, whose verdict it shares.
    Stored(Age),
}

pub struct Assembly {
    /// By age.
    pub messages: Vec<Assembled>,
    replaces: Replaces,
    offer: Offer,
}

/// Which of the history's owed messages an assembly stands in for, if it does not have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Replaces {
    /// A resumed thread is owed what others have written since, and an empty assembly stands in for nothing.
    Nothing,
    /// All up to the last message that the engine has seen.
    UpTo(Age),
    /// Nothing shows where the assembly ends.
    AllButLastExchanges,
}

impl Assembly {
    /// Reads the assembly, and the history as far back as it takes to match the two.
    pub fn read(
        offer: Offer,
        thread: ThreadState,
        request: &CurrentRequest,
        transcripts: &mut Transcripts,
    ) -> Result<Self, Unavailable> {
        let Transcripts { history, assembly } = transcripts;
        let rows = assembly.read_all()?;
        let mut fates = own_fates(offer, thread, rows);
        // Engines drop keys, so a last message with the request's words is the request if the host has stored that.
        let stored_request = request.find(history.rows());
        let may_trail = request.turn.key.is_none() || !stored_request.is_empty();
        let trailing = request.trailing(rows).filter(|_| may_trail).map(|row| row.age);
        for age in request.find(rows).into_iter().chain(trailing) {
            fates[age.index()] = Fate::Noise(Noise::Request);
        }

        // Looking for a message that is known to be the engine's own would read the whole history.
        let known_as_own = known_names(thread);
        let may_be_stored = |row: &&Row| {
            let is_request = fates[row.age.index()] == Fate::Noise(Noise::Request);
            !row.is_hidden() && !is_request && !known_as_own.contains(&Name::of_assembled(&row.identity))
        };
        let sought: Vec<&Row> = assembly.rows().iter().filter(may_be_stored).collect();
        let end = if thread.is_new() { find_end(&sought, history.rows()) } else { None };
        // An older message in the request's words must not be taken for the request.
        let newest = if stored_request.contains(&Age::NEWEST) { Age::NEWEST.older() } else { Age::NEWEST };
        let matches = match_rows(&sought, end.unwrap_or(newest), history)?;

        let mut messages: Vec<Assembled> = sift(assembly, &fates).into_iter().map(Assembled::Own).collect();
        for (row, stored) in sought.iter().zip(matches) {
            if let Some(age) = stored {
                messages[row.age.index()] = Assembled::Stored(age);
            }
        }
        let replaces = match end {
            _ if offer.is_authoritative => Replaces::UpTo(Age::NEWEST),
            _ if !thread.is_new() || sought.is_empty() => Replaces::Nothing,
            Some(end) => Replaces::UpTo(end),
            None => Replaces::AllButLastExchanges,
        };
        Ok(Self { messages, replaces, offer })
    }

    /// Whether it stands in for the messages before a partial history, and for damaged ones.
    pub fn replaces_older_history(&self) -> bool {
        self.replaces != Replaces::Nothing
    }

    /// Changes the history's verdicts, so that the engine's choice of messages takes effect.
    pub fn apply(&mut self, rows: &[Row], verdicts: &mut [Verdict]) {
        let is_assembled = self.follow_copies(verdicts);
        let replaced_from = match self.replaces {
            Replaces::Nothing => Age(u32::MAX),
            Replaces::UpTo(end) => end,
            Replaces::AllButLastExchanges => before_last_exchanges(rows, verdicts),
        };
        for (row, verdict) in rows.iter().zip(verdicts) {
            verdict.fate = match (verdict.fate, is_assembled[row.age.index()]) {
                (Fate::Owed, false) if row.age >= replaced_from => Fate::Replaced,
                (Fate::LeftOut, false) => Fate::Replaced,
                (Fate::Replaced, true) if self.offer.is_owed => Fate::Owed,
                (fate, _) => fate,
            };
        }
    }

    /// Matches of a second copy become matches of the message that stands for it. Says which ages are matched.
    fn follow_copies(&mut self, verdicts: &[Verdict]) -> Vec<bool> {
        let mut is_assembled = vec![false; verdicts.len()];
        for message in &mut self.messages {
            let Assembled::Stored(age) = *message else { continue };
            let original = original_of(age, verdicts);
            let is_repeated = std::mem::replace(&mut is_assembled[original.index()], true);
            *message = match is_repeated {
                true => Assembled::Own(Verdict {
                    fate: Fate::Noise(Noise::Copy),
                    same_as: None,
                    ..verdicts[age.index()]
                }),
                false => Assembled::Stored(original),
            };
        }
        is_assembled
    }
}

/// The message that stands for this one, which is itself unless it is a copy or a repeat.
pub fn original_of(mut age: Age, verdicts: &[Verdict]) -> Age {
    while let Some(original) = verdicts[age.index()].same_as {
        age = original;
    }
    age
}

/// The fate of each row if it is one of the engine's own.
fn own_fates(offer: Offer, thread: ThreadState, rows: &[Row]) -> Vec<Fate> {
    let unseen = if offer.is_owed { Fate::Owed } else { Fate::LeftOut };
    let ThreadState::Resumed(coverage) = thread else { return vec![unseen; rows.len()] };
    let holding = coverage.holds();
    let set = |names: &Names| HashSet::from_iter(names.0.iter().copied());
    let (held, left_out) = (set(&holding.sent.engine), set(&holding.engine_left_out));
    let fate_of = |row: &Row| match Name::of_assembled(&row.identity) {
        name if held.contains(&name) => Fate::Held,
        name if left_out.contains(&name) || holding.is_compacted() => Fate::LeftOut,
        _ => unseen,
    };
    let mut fates: Vec<Fate> = rows.iter().map(fate_of).collect();
    // An engine may keep the thread's own turns after the host has compacted them out of the history.
    for age in answered_on(coverage.thread(), rows) {
        if fates[age.index()] == Fate::Owed {
            fates[age.index()] = Fate::Held;
        }
    }
    fates
}

fn known_names(thread: ThreadState) -> HashSet<Name> {
    let lists =
        thread.holding().into_iter().flat_map(|holding| [&holding.sent.engine, &holding.engine_left_out]);
    lists.flat_map(|names| names.0.iter().copied()).collect()
}

/// The newest message that is older than the last few exchanges.
fn before_last_exchanges(rows: &[Row], verdicts: &[Verdict]) -> Age {
    let is_owed_ask =
        |(_, verdict): &(&Row, &Verdict)| verdict.fate == Fate::Owed && verdict.kind == Kind::Ask;
    let mut asks = rows.iter().zip(verdicts).filter(is_owed_ask);
    asks.nth(EXCHANGES_IN_DOUBT - 1).map_or(Age(u32::MAX), |(row, _)| row.age.older())
}
