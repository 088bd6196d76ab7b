//! Which message answers a request. Only here is it still known what stood between the two.

use super::sieve::{Exchange, Sieve};
use crate::transcript::fate::{Fate, Noise};
use crate::transcript::form::Form;
use crate::transcript::kind::Kind;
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

/// What the model sent to the conversation, or else its last words. "Let me look", with a tool call, is no answer.
fn own_words<'a>(sieve: &Sieve, exchange: &Exchange<'a>) -> Option<&'a Row> {
    let replies =
        || exchange.answer().filter(|row| row.kind == Kind::Reply && !row.delivered && !sieve.is_noise(row));
    let sent = replies().filter(|row| row.form == Form::Sent).last();
    sent.or_else(|| replies().last().filter(|row| !row.has_calls && row.form != Form::BrokenOff))
}

/// A delivery mirror that is the only copy, or the last step of work that ended in silence.
/// What is delivered after the turn has ended, such as a reminder, answers nothing.
fn other_ending<'a>(sieve: &Sieve, exchange: &Exchange<'a>) -> Option<&'a Row> {
    let mut last_step = None;
    for row in exchange.answer() {
        match sieve.fate(row) {
            _ if matches!(row.form, Form::BrokenOff | Form::ErrorStub) => return None,
            Fate::Noise(Noise::Silence) => return last_step,
            Fate::Noise(_) => {}
            _ if row.delivered => return Some(row),
            _ => last_step = Some(row),
        }
    }
    None
}
