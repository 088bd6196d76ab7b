//! Matches an engine's assembly to the history. Engines drop keys and timestamps, so content and order must do.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::transcript::{Age, Kind, Mark, Role, Row, Transcript, Unavailable};

/// The history's messages by content, as far as they were read. Each can be matched once.
#[derive(Default)]
struct Unmatched {
    messages: BTreeSet<(u64, Age)>,
    indexed: usize,
}

/// What an engine cannot change of a message by rebuilding it, or by shortening its output.
fn likeness(row: &Row) -> u64 {
    if row.role == Role::User { row.identity.bare_content.bits() } else { row.identity.content.bits() }
}

impl Unmatched {
    fn index(&mut self, rows: &[Row]) {
        let visible = rows[self.indexed..].iter().filter(|row| !row.is_hidden());
        self.messages.extend(visible.map(|row| (likeness(row), row.age)));
        self.indexed = rows.len();
    }

    /// The messages like this one that are not newer than `from`, newest first.
    fn like(&self, row: &Row, from: Age) -> impl DoubleEndedIterator<Item = Age> {
        self.messages.range((likeness(row), from)..=(likeness(row), Age(u32::MAX))).map(|&(_, age)| age)
    }

    /// The oldest message like this one that is newer than `than`.
    fn next_after(&self, row: &Row, than: Age) -> Option<Age> {
        let newer = self.messages.range((likeness(row), Age::NEWEST)..(likeness(row), than));
        newer.map(|&(_, age)| age).next_back()
    }

    /// Reads on until a message like this one is found, and takes it.
    fn take(&mut self, row: &Row, from: Age, history: &mut Transcript) -> Result<Option<Age>, Unavailable> {
        self.index(history.rows());
        while self.like(row, from).next().is_none() && history.row(Age::at(self.indexed))?.is_some() {
            self.index(history.rows());
        }
        // An engine may bring a message forward, out of its order.
        let found = self.like(row, from).next().or_else(|| self.like(row, Age::NEWEST).next());
        if let Some(age) = found {
            self.messages.remove(&(likeness(row), age));
        }
        Ok(found)
    }
}

/// For each of the assembly's rows, newest first, the same message in the history. None is sought after `end`.
pub fn match_rows(
    assembled: &[&Row],
    end: Age,
    history: &mut Transcript,
) -> Result<Vec<Option<Age>>, Unavailable> {
    let mut unmatched = Unmatched::default();
    let mut from = end;
    let mut matches = Vec::with_capacity(assembled.len());
    for row in assembled {
        let found = unmatched.take(row, from, history)?;
        from = found.map_or(from, |age| from.max(age));
        matches.push(found);
    }
    Ok(matches)
}

/// The last message of the history that the engine has seen. Both lists are whole, and newest first.
///
/// Words repeat, so of several places where the assembly could end it is the oldest, which sends the most.
pub fn find_end(assembled: &[&Row], history: &[Row]) -> Option<Age> {
    let mut by_content = Unmatched::default();
    by_content.index(history);
    let strong_names = |row: &Row| [row.identity.id(), row.identity.stamp].into_iter().flatten();
    let by_name: HashMap<Mark, Age> =
        history.iter().flat_map(|row| strong_names(row).map(|name| (name, row.age))).collect();

    let mut end: Option<Age> = None;
    // Engines add notes of their own, also at the end.
    for row in assembled.iter().rev().filter(|row| row.kind != Kind::Note) {
        let is_next =
            |age: &Age| end.is_none_or(|end| *age < end) && likeness(&history[age.index()]) == likeness(row);
        let named = strong_names(row).filter_map(|name| by_name.get(&name).copied()).find(is_next);
        let in_order = by_content.next_after(row, end.unwrap_or(Age(u32::MAX)));
        let anywhere = by_content.like(row, Age::NEWEST).next_back();
        end = named.or(in_order).or(anywhere).or(end);
    }
    end
}
