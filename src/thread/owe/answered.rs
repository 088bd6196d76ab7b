//! What a thread holds by the transcript's own evidence, with or without a receipt.

use foldhash::HashSet;

use crate::transcript::{Age, Mark, Role, Row};

/// The messages that a thread wrote, the prompts that it answered, and what was steered into those turns.
/// They are given oldest first.
///
/// A prompt that merely names the thread proves nothing, because hosts mirror prompts that never arrived.
pub fn answered_on(thread: Mark, rows: &[Row]) -> Vec<Age> {
    let is_written = |row: &Row| row.role != Role::User && row.identity.thread() == Some(thread);
    let answers = rows.iter().filter(|row| is_written(row) && !row.failed);
    let answered_turns: HashSet<Mark> = answers.filter_map(|row| row.identity.turn()).collect();

    let mut ages = Vec::new();
    let mut is_in_answered_turn = false;
    for row in rows.iter().rev() {
        let is_answered = row.identity.turn_on(thread).is_some_and(|turn| answered_turns.contains(&turn));
        // A steered message names no turn. It went to the turn of the prompt before it.
        if row.role == Role::User && !row.steered {
            is_in_answered_turn = is_answered;
        }
        if is_written(row) || is_answered || row.steered && is_in_answered_turn {
            ages.push(row.age);
        }
    }
    ages
}
