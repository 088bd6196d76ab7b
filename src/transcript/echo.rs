//! Which messages would only repeat something.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::{Kind, Mark, Role, Row};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Echo {
    /// The thread has it.
    Held,
    /// A second stored copy of another message.
    Copy,
    /// The stored copy of the current request.
    Request,
}

/// Marks what `thread` produced, and the prompts that it answered.
///
/// A prompt that merely names the thread proves nothing: hosts mirror prompts that never arrived.
pub fn mark_answered_turns(rows: &[Row], thread: Mark, echoes: &mut [Option<Echo>]) {
    let produced = |row: &Row| row.role != Role::User && row.thread() == Some(thread);
    let answered: HashSet<Mark> =
        rows.iter().filter(|row| produced(row) && !row.failed).filter_map(Row::turn).collect();
    let mut is_in_answered_turn = false;
    for (row, echo) in rows.iter().zip(echoes).rev() {
        let is_answered = row.turn_on(thread).is_some_and(|turn| answered.contains(&turn));
        // A steered message names no turn: it went to that of the prompt before it.
        if row.role == Role::User && !row.steered {
            is_in_answered_turn = is_answered;
        }
        if produced(row) || is_answered || row.steered && is_in_answered_turn {
            echo.get_or_insert(Echo::Held);
        }
    }
}

/// Marks second copies. If one copy was an echo already, the other is one too.
pub fn mark_copies(rows: &[Row], echoes: &mut [Option<Echo>]) {
    // Two rules may pair the same rows the other way round; one of them must remain.
    let mut originals: HashMap<usize, usize> = HashMap::default();
    let mut same = |original: usize, copy: usize| {
        let resolve =
            |index| std::iter::successors(Some(index), |index| originals.get(index).copied()).last();
        if let (Some(original), Some(copy)) = (resolve(original), resolve(copy))
            && original != copy
        {
            echoes[original] = echoes[original].or(echoes[copy]);
            echoes[copy] = Some(Echo::Copy);
            originals.insert(copy, original);
        }
    };
    pair_by_id(rows, &mut same);
    pair_keyless_twins(rows, &mut same);
    pair_deliveries(rows, &mut same);
}

/// The same key, or the same mirror identity, with the same content.
fn pair_by_id(rows: &[Row], same: &mut impl FnMut(usize, usize)) {
    let mut first: HashMap<Mark, u32> = HashMap::default();
    for (index, row) in rows.iter().enumerate().rev() {
        for id in [row.key, row.mirror.map(|mirror| mirror.identity)].into_iter().flatten() {
            let original = *first.entry(id).or_insert(index as u32) as usize;
            let other = &rows[original];
            let threads_agree = other.thread().zip(row.thread()).is_none_or(|(a, b)| a == b);
            if original != index && other.content == row.content && threads_agree {
                same(original, index);
            }
        }
    }
}

/// Neighbours that say the same, one with a key and one without. With two keys or none, it was said twice.
fn pair_keyless_twins(rows: &[Row], same: &mut impl FnMut(usize, usize)) {
    let mut index = 1;
    while let Some(&[newer, older]) = rows.get(index - 1..=index) {
        let senders_agree = newer.name.zip(older.name).is_none_or(|(a, b)| a == b);
        // Attachments are not compared, so without words two pictures would pass for one.
        let is_same = newer.content == older.content
            && older.age == newer.age + 1
            && (newer.bytes > 0 || newer.kind != Kind::Ask);
        if is_same && newer.id().is_some() != older.id().is_some() && senders_agree {
            if older.name.is_some() || newer.name.is_none() {
                same(index, index - 1)
            } else {
                same(index - 1, index)
            }
            index += 1;
        }
        index += 1;
    }
}

/// A delivery mirror of a reply in the same exchange. One that is the only copy is context.
fn pair_deliveries(rows: &[Row], same: &mut impl FnMut(usize, usize)) {
    let mut start = 0;
    for exchange in rows.split_inclusive(|row| row.kind == Kind::Ask) {
        if exchange.iter().any(|row| row.delivered) {
            let indexed = || (start..).zip(exchange).filter(|(_, row)| row.kind == Kind::Reply);
            let replies: HashMap<Mark, usize> = indexed()
                .filter(|(_, row)| !row.delivered)
                .map(|(index, row)| (row.as_delivered, index))
                .collect();
            for (index, row) in indexed().filter(|(_, row)| row.delivered) {
                if let Some(&original) = replies.get(&row.as_delivered) {
                    same(original, index);
                }
            }
        }
        start += exchange.len();
    }
}
