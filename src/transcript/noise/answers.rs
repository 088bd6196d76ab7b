//! Which message answers a request. Only here is it still known what stood between the two.

use super::sieve::{Exchange, Sieve};
use crate::transcript::fate::{Fate, Noise};
use crate::transcript::form::Form;
use crate::transcript::kind::Kind;
use crate::transcript::message::Role;
use crate::transcript::row::Row;
use crate::transcript::speaker::Speaker;

/// A person or another agent waits for an answer. The host's own prompts ask for none.
pub fn mark(sieve: &mut Sieve, exchange: &Exchange) {
    let is_request = |prompt: &Row| prompt.kind == Kind::Ask || prompt.speaker == Speaker::Agent;
    if exchange.prompt.is_some_and(|prompt| is_request(prompt) && !sieve.is_noise(prompt))
        && let Some(answer) = own_words(sieve, exchange).or_else(|| other_ending(sieve, exchange))
    {
        sieve.mark_as_answer(answer);
    }
}

/// What the model sent to the conversation, or else its last words. Words before a failure only announced the work.
fn own_words<'a>(sieve: &Sieve, exchange: &Exchange<'a>) -> Option<&'a Row> {
    let (mut sent, mut written) = (None, None);
    let mut has_worked_since_sending = false;
    for row in exchange.answer() {
        if row.form.is_failure() {
            (sent, written) = (None, None);
        } else if row.delivered || sieve.is_noise(row) {
            continue;
        } else if row.form == Form::Sent {
            (sent, written, has_worked_since_sending) = (Some(row), None, false);
        } else if row.kind == Kind::Reply {
            // "Let me look", with a tool call, is no answer yet.
            written = Some(row).filter(|row| !row.has_calls);
        } else if row.role == Role::ToolResult {
            has_worked_since_sending = true;
        }
    }
    match (sent, written) {
        // "On it" may be sent before the work, and the answer written after it.
        (Some(sent), Some(written)) if has_worked_since_sending && written.bytes > sent.bytes => {
            Some(written)
        }
        _ => sent.or(written),
    }
}

/// A delivery mirror that is the only copy, or the last step of work that succeeded and ended in silence.
/// What is delivered after a silence or a failure, such as a reminder, answers nothing.
fn other_ending<'a>(sieve: &Sieve, exchange: &Exchange<'a>) -> Option<&'a Row> {
    let mut last_step: Option<&Row> = None;
    for row in exchange.answer() {
        match sieve.fate(row) {
            _ if row.form.is_failure() => return None,
            Fate::Noise(Noise::Silence) => return last_step.filter(|step| !step.failed),
            Fate::Noise(_) => {}
            _ if row.delivered => return Some(row),
            _ => last_step = Some(row),
        }
    }
    None
}
