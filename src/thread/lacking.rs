//! What a thread lacks: one computation for new, transient and resumed threads, with or without an engine.

use foldhash::HashSet;

use super::coverage::Coverage;
use super::locate::locate;
use super::turn::Turn;
use crate::transcript::echo::{Echo, mark_answered_turns, mark_copies};
use crate::transcript::{Mark, Role, Row, Transcript, Unavailable};

/// A lacking row may be a second copy of one shortly before the anchor.
const LOOK_BEHIND: usize = 8;
/// An engine with more messages of its own than this has the oldest sent again.
const MOST_ENGINE_ROWS: usize = 1024;

/// What a resumed thread is known to hold.
#[derive(Clone, Copy)]
pub struct Resumed<'a> {
    pub thread: Mark,
    pub coverage: Option<&'a Coverage>,
}

/// For the newest rows of a transcript, why each is not sent. `None` means that it is lacking.
#[derive(Default)]
pub struct Account {
    pub echoes: Vec<Option<Echo>>,
    /// Whether the rows past `echoes` are held, so that nothing older can be lacking.
    pub reaches_anchor: bool,
    pub is_rewound: bool,
}

impl Account {
    /// Oldest first.
    pub fn lacking(&self) -> Vec<u32> {
        (0..self.echoes.len() as u32).rev().filter(|&row| self.echoes[row as usize].is_none()).collect()
    }

    fn has_request(&self) -> bool {
        self.echoes.contains(&Some(Echo::Request))
    }
}

/// Without a key, a trailing user message equal to the prompt is the request. The turn learns its key.
pub fn of_history(
    history: &mut Transcript,
    resumed: Option<Resumed>,
    turn: &mut Turn,
) -> Result<Account, Unavailable> {
    let trailing = history.row(0)?.filter(|row| turn.key.is_none() && row.content == turn.request);
    turn.key = turn.key.or(trailing.and_then(|row| row.id()));

    let coverage = resumed.and_then(|resumed| resumed.coverage);
    let location = coverage.map(|coverage| locate(coverage, history)).transpose()?;
    let anchor = location.as_ref().and_then(|location| location.anchor);
    let end = match anchor {
        Some(anchor) => anchor,
        None => history.read_all()?.len(),
    };

    let mut echoes = mark_request(&history.rows()[..end], turn, trailing.is_some());
    if let Some(resumed) = resumed {
        mark_held(&history.rows()[..end], resumed, &mut echoes);
    }
    if echoes.contains(&None) {
        history.row(end + LOOK_BEHIND)?;
        let rows = &history.rows()[..history.rows().len().min(end + LOOK_BEHIND)];
        echoes.resize(rows.len(), Some(Echo::Held));
        mark_copies(rows, &mut echoes);
        echoes.truncate(end);
    }
    let is_rewound = location.is_some_and(|location| location.is_rewound);
    Ok(Account { echoes, reaches_anchor: anchor.is_some(), is_rewound })
}

/// Engines rebuild messages without their keys, so a trailing copy of the stored request counts too.
pub fn of_assembly(
    assembly: &mut Transcript,
    history: &Account,
    turn: &Turn,
) -> Result<Account, Unavailable> {
    let rows = assembly.read_all()?;
    let may_trail = turn.key.is_none() || history.has_request();
    let is_trailing = may_trail && rows.first().is_some_and(|row| row.content == turn.request);
    let mut echoes = mark_request(rows, turn, is_trailing);
    mark_copies(rows, &mut echoes);
    Ok(Account { echoes, ..Account::default() })
}

fn mark_request(rows: &[Row], turn: &Turn, is_trailing: bool) -> Vec<Option<Echo>> {
    let is_request =
        |(index, row)| (turn.requested(row) || is_trailing && index == 0).then_some(Echo::Request);
    rows.iter().enumerate().map(is_request).collect()
}

fn mark_held(rows: &[Row], Resumed { thread, coverage }: Resumed, echoes: &mut [Option<Echo>]) {
    mark_answered_turns(rows, thread, echoes);
    for turn in coverage.map_or(&[][..], Coverage::turns) {
        let mut has_request = false;
        for (row, echo) in rows.iter().zip(&mut *echoes).filter(|(row, _)| turn.owns(row, thread)) {
            has_request |= row.role == Role::User;
            echo.get_or_insert(Echo::Held);
        }
        if !has_request && let Some(first) = rows.iter().rposition(|row| turn.resembles(row)) {
            echoes[first].get_or_insert(Echo::Held);
        }
    }
}

/// A new thread gets the assembly in place of the history, but for newer messages that the engine has not seen.
pub fn prefer_assembly(
    history: &Transcript,
    account: &mut Account,
    assembly: &Transcript,
    assembled: &Account,
) {
    let Some(newest) = assembled.echoes.iter().position(Option::is_none) else { return };
    let is_newest =
        |(row, echo): (&Row, &Option<Echo>)| echo.is_none() && row.content == assembly.rows()[newest].content;
    let unseen = history.rows().iter().zip(&account.echoes).position(is_newest).unwrap_or(0);
    account.echoes.truncate(unseen);
}

/// The engine's own messages: those that are not in the history. `had` are known to be such, and held.
///
/// For a resumed thread, all others become echoes, since what it lacks of them comes from the history.
pub fn own_rows(
    history: &mut Transcript,
    assembly: &Transcript,
    assembled: &mut Account,
    resumed: Option<Resumed>,
) -> Result<Vec<Mark>, Unavailable> {
    let had = resumed
        .and_then(|resumed| resumed.coverage)
        .map_or(&[][..], |coverage| &coverage.holds().engine_rows);
    let rows = assembly.rows();
    if let Some(resumed) = resumed {
        mark_answered_turns(rows, resumed.thread, &mut assembled.echoes);
    }
    let offered =
        || rows.iter().zip(&assembled.echoes).filter(|(_, echo)| echo.is_none()).map(|(row, _)| row.content);
    let mut new: HashSet<Mark> = offered().collect();
    let still_there: Vec<Mark> = had.iter().copied().filter(|mark| new.remove(mark)).collect();
    let mut index = 0;
    while !new.is_empty()
        && let Some(row) = history.row(index)?
    {
        new.remove(&row.content);
        index += 1;
    }
    let mut listed = HashSet::default();
    let marks = offered().filter(|mark| new.contains(mark)).chain(still_there).chain(had.iter().copied());
    let marks = marks.filter(|&mark| listed.insert(mark)).take(MOST_ENGINE_ROWS).collect();
    if resumed.is_some() {
        for (_, echo) in rows.iter().zip(&mut assembled.echoes).filter(|(row, _)| !new.contains(&row.content))
        {
            echo.get_or_insert(Echo::Held);
        }
    }
    Ok(marks)
}
