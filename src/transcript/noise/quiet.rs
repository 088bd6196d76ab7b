//! Turns of the host's routine that told nobody anything, and answers that say nothing.

use super::sieve::{Exchange, Sieve};
use crate::transcript::fate::Noise;
use crate::transcript::form::Form;
use crate::transcript::kind::Kind;
use crate::transcript::links::Attempt;
use crate::transcript::message::Role;
use crate::transcript::row::Row;

/// Sets aside a wake that ended quietly or a memory flush that finished, with its tool calls.
pub fn set_aside_turn(sieve: &mut Sieve, exchange: &Exchange, sends: &[Attempt]) {
    let Some(prompt) = exchange.prompt else { return };
    let why = match prompt.form {
        Form::Wake => Noise::Heartbeat,
        Form::MemoryFlush => Noise::MemoryFlush,
        _ => return,
    };
    let turn = turn(sieve, exchange);
    let is_over = match why {
        Noise::MemoryFlush => turn.iter().any(|row| row.kind == Kind::Reply && row.is_only_words),
        _ => !ends_with_words(&turn),
    };
    if is_over && !turn.iter().any(|row| tells_someone(row, sends)) {
        for row in turn.into_iter().chain([prompt]) {
            sieve.set_aside(row, why);
        }
    }
}

/// `NO_REPLY` is never shown to anyone. `HEARTBEAT_OK` is conversation only as the answer to a person.
pub fn set_aside_silences(sieve: &mut Sieve, exchange: &Exchange) {
    let mut is_person_waiting = exchange.prompt.is_some_and(|prompt| prompt.kind == Kind::Ask);
    for row in exchange.answer().filter(|row| row.kind == Kind::Reply) {
        if row.form == Form::Silence || (row.form == Form::HeartbeatOk && !is_person_waiting) {
            sieve.set_aside(row, Noise::Silence);
        }
        is_person_waiting &= !row.is_only_words;
    }
}

/// What the assistant did for a prompt, up to its quiet answer. Later rows, such as a delivered reminder, are not its.
fn turn<'a>(sieve: &Sieve, exchange: &Exchange<'a>) -> Vec<&'a Row> {
    let is_assistants =
        |row: &&Row| matches!(row.role, Role::Assistant | Role::ToolResult) && !sieve.is_noise(row);
    let mut turn: Vec<&Row> = exchange.answer().filter(is_assistants).collect();
    if let Some(end) = turn.iter().position(|row| is_quiet_answer(row)) {
        // A report is a tool call. Its result and the model's last words follow it, and neither is delivered.
        let is_report = turn[end].form == Form::QuietReport;
        let rest = turn[end + 1..].iter().take_while(|row| is_report && !row.delivered).count();
        turn.truncate(end + 1 + rest);
    }
    turn
}

fn is_quiet_answer(row: &Row) -> bool {
    matches!(row.form, Form::Silence | Form::HeartbeatOk | Form::HeartbeatOkWithRemark | Form::QuietReport)
}

/// Words before a tool call only announce it. Words that no call follows were meant for the user.
fn ends_with_words(turn: &[&Row]) -> bool {
    let before_quiet_answer = turn.iter().take_while(|row| !is_quiet_answer(row));
    let last = before_quiet_answer.filter(|row| row.kind != Kind::Note).last();
    let has_report = turn.iter().any(|row| row.form == Form::QuietReport);
    !has_report && last.is_some_and(|row| row.kind == Kind::Reply && !row.has_calls)
}

fn tells_someone(row: &Row, sends: &[Attempt]) -> bool {
    let from = &sends[sends.partition_point(|send| send.call < row.age)..];
    let has_sent = from.iter().take_while(|send| send.call == row.age).any(|send| !send.has_failed());
    has_sent || (row.delivered && !is_quiet_answer(row) && row.form != Form::ErrorStub)
}
