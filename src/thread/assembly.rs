//! What a context engine's assembly adds to the history, or replaces of it.

use foldhash::HashSet;

use super::lacking::{Account, Resumed, mark_request};
use super::turn::Turn;
use crate::transcript::echo::{Echo, mark_answered_turns, mark_copies};
use crate::transcript::{Kind, Mark, Row, Transcript, Unavailable};

/// So many of an assembly's last messages say where in the history it ends.
const ENDING: usize = 8;
/// An engine with more messages of its own than this has the oldest sent again.
const MOST_ENGINE_ROWS: usize = 1024;

/// Engines rebuild messages without their keys, so a trailing copy of the stored request counts too.
pub fn account_for(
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

/// A new thread gets the assembly in place of the history, but for newer messages that the engine has not seen.
pub fn replace_history(
    history: &Transcript,
    account: &mut Account,
    assembly: &Transcript,
    assembled: &Account,
) {
    if !assembled.echoes.contains(&None) {
        return;
    }
    // Engines add notes of their own, also at the end.
    let spoken = |rows: &[Row], account: &Account| -> Vec<usize> {
        (0..account.echoes.len())
            .filter(|&i| account.echoes[i].is_none() && rows[i].kind != Kind::Note)
            .collect()
    };
    let (rows, seen_rows) = (history.rows(), assembly.rows());
    let (stored, seen) = (spoken(rows, account), spoken(seen_rows, assembled));
    let is_same = |a: &Row, b: &Row| a.content == b.content && a.key.zip(b.key).is_none_or(|(a, b)| a == b);
    // Words repeat, so the assembly ends where most of its last messages agree with the history.
    let agreement = |start: usize| {
        let pairs = stored[start..].iter().zip(&seen).take(ENDING);
        pairs.take_while(|&(&a, &b)| is_same(&rows[a], &seen_rows[b])).count()
    };
    let best =
        (0..stored.len()).rev().max_by_key(|&start| agreement(start)).filter(|&start| agreement(start) > 0);
    // Stored notes right after that place may be in the assembly too.
    let is_in_assembly = |row: &Row| seen_rows.iter().take(ENDING).any(|seen| is_same(row, seen));
    let mut unseen = best.map_or(0, |start| stored[start]);
    while unseen > 0 && rows[unseen - 1].kind == Kind::Note && is_in_assembly(&rows[unseen - 1]) {
        unseen -= 1;
    }
    account.echoes.truncate(unseen);
    account.gap = None;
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
