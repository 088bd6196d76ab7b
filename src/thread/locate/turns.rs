//! Finds the messages of a thread's acknowledged turns among those after its anchor.

use foldhash::HashSet;

use crate::coverage::{Coverage, Pin, Trace, Turn};
use crate::transcript::{Age, Kind, Mark, Role, Row};

/// The messages that are known to be of one turn, oldest first.
#[derive(Clone, Debug, Default)]
pub struct TurnRows(pub Vec<Row>);

/// `rows` are the messages after the anchor, newest first. `at_anchor` may be the first turn's stored request.
pub fn find_turns(coverage: &Coverage, rows: &[Row], at_anchor: Option<Row>) -> Vec<TurnRows> {
    let mut unclaimed: Vec<&Row> = rows.iter().rev().filter(|row| !row.is_hidden()).collect();
    let mut found = Vec::new();
    for (number, turn) in coverage.turns().iter().enumerate() {
        let is_request = |row: &Row| number == 0 && (turn.names_request(row) || turn.resembles_request(row));
        let stored_request = at_anchor.filter(is_request);
        let mut own = find_by_name(turn, coverage.thread(), &unclaimed, stored_request.is_some());
        own.extend(stored_request);
        // Without an anchor, the same words may be from any time.
        if coverage.holds().anchor.is_some() {
            find_by_words(turn, &unclaimed, &mut own);
        }
        own.sort_unstable_by_key(|row| std::cmp::Reverse(row.age));
        own.dedup_by_key(|row| row.age);
        let own = TurnRows(own);
        unclaimed.retain(|row| !own.has(row.age));
        found.push(own);
    }
    found
}

/// The messages that a key or a timestamp ties to the turn.
fn find_by_name(turn: &Turn, thread: Mark, rows: &[&Row], has_request: bool) -> Vec<Row> {
    let is_pinned =
        |row: &Row| matches!(&turn.trace, Trace::Stored(pins) if pins.iter().any(|pin| pin.names(row)));
    let is_own =
        |row: &&Row| turn.has_mirrored(row, thread) || turn.is_earlier_attempt(row) || is_pinned(row);
    let mut own: Vec<Row> = rows.iter().copied().filter(is_own).copied().collect();
    // Some hosts give every request the same key, so only the first to have it is this turn's.
    if !has_request {
        own.extend(rows.iter().copied().find(|row| turn.names_request(row)));
    }
    own
}

/// Adds the messages that only their words tie to the turn: what was steered into it, its request and its replies.
fn find_by_words(turn: &Turn, rows: &[&Row], own: &mut Vec<Row>) {
    own.extend(find_request_of_crashed_attempt(turn, rows, own));
    let named_request = own.iter().filter(|row| row.role == Role::User).map(|row| row.age).max();
    let likely_request = find_likely_request(turn, rows, named_request);
    let request = likely_request.map(|row| row.age).or(named_request);
    own.extend(find_steered(turn, rows, request));

    let ages: HashSet<Age> = own.iter().map(|row| row.age).collect();
    let after_request = rows.iter().copied().filter(|row| request.is_none_or(|request| row.age < request));
    let exchange = after_request.take_while(|row| row.role != Role::User || ages.contains(&row.age));
    let replies = find_replies(turn, exchange);

    // After other messages the same words may have been said anew, unless this turn's reply follows them.
    let first_other = rows.iter().map(|row| row.age).find(|age| !ages.contains(age));
    let comes_first = named_request.is_none() && first_other == request;
    if comes_first || !replies.is_empty() {
        own.extend(likely_request);
    }
    own.extend(replies);
}

/// If the host tries a turn again, the stored request may still name the first try. It stands right before the answer.
fn find_request_of_crashed_attempt(turn: &Turn, rows: &[&Row], own: &[Row]) -> Option<Row> {
    if turn.key.is_some() || own.iter().any(|row| row.role == Role::User) {
        return None;
    }
    let answer = own.iter().map(|row| row.age).max()?;
    let before_answer = **rows.iter().rfind(|row| row.age > answer)?;
    (before_answer.identity.turn().is_some() && turn.has_request_words(&before_answer))
        .then_some(before_answer)
}

/// A message with the request's words. `named` is the one that has the request's name, if any does.
fn find_likely_request(turn: &Turn, rows: &[&Row], named: Option<Age>) -> Option<Row> {
    let mut rows = rows.iter().copied().copied();
    match named {
        None => rows.find(|row| turn.resembles_request(row)),
        // The message at the anchor may have been an unanswered request in the same words, and not this one.
        Some(age) => rows.next().filter(|first| first.age < age && turn.repeats_request(first)),
    }
}

/// A host may store these before it stores the request, so they can be anywhere.
fn find_steered(turn: &Turn, rows: &[&Row], request: Option<Age>) -> Vec<Row> {
    let mut expected = turn.steered.clone();
    let others = rows.iter().copied().filter(|row| Some(row.age) != request);
    others.filter(|row| take_words(&mut expected, row)).copied().collect()
}

/// The turn's replies in one exchange, with the tool traffic that led up to them.
fn find_replies<'r>(turn: &Turn, exchange: impl Iterator<Item = &'r Row>) -> Vec<Row> {
    let mut expected = turn.replies.clone();
    let mut found = Vec::new();
    let mut tool_traffic = Vec::new();
    for row in exchange.filter(|row| turn.may_own_by_words(row)) {
        let is_tool_traffic = matches!(row.kind, Kind::Tool | Kind::BulkyOutput)
            && matches!(row.role, Role::Assistant | Role::ToolResult);
        if take_words(&mut expected, row) {
            found.append(&mut tool_traffic);
            found.push(*row);
        } else if is_tool_traffic {
            tool_traffic.push(*row);
        }
    }
    found
}

/// Whether the row has one of the expected contents, which is then no longer expected.
fn take_words(expected: &mut Vec<Mark>, row: &Row) -> bool {
    let position = expected.iter().position(|&words| row.has_words(words));
    position.map(|position| expected.remove(position)).is_some()
}

impl TurnRows {
    pub fn has(&self, age: Age) -> bool {
        self.0.binary_search_by(|row| age.cmp(&row.age)).is_ok()
    }

    /// The turn as it is once these are known to be all that the host has stored of it.
    pub fn confirm(&self, turn: &Turn) -> Turn {
        let was_stored = |words: &Mark| self.0.iter().any(|row| row.has_words(*words));
        let request = self.0.iter().rfind(|row| turn.repeats_request(row));
        let mut pins: Vec<Pin> = self.0.first().into_iter().chain(self.0.last()).map(Pin::of).collect();
        pins.dedup();
        Turn {
            key: request.and_then(|row| row.identity.sure_name()).or(turn.key),
            request: turn.request.filter(was_stored),
            steered: turn.steered.iter().copied().filter(was_stored).collect(),
            replies: turn.replies.iter().copied().filter(was_stored).collect(),
            trace: Trace::Stored(pins),
            ..turn.clone()
        }
    }
}
