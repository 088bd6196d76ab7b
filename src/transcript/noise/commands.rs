//! Slash commands are about the conversation, not of it.

use super::sieve::{Exchange, Sieve};
use crate::transcript::fate::{Fate, Noise};
use crate::transcript::form::Form;
use crate::transcript::row::Row;

/// A prompt was a command only if the gateway itself answered it.
pub fn set_aside(sieve: &mut Sieve, exchange: &Exchange) {
    // Silence or a failure shows that the model got the prompt. What is delivered after that answers no command.
    let ends_turn = |row: &Row| row.form.is_failure() || sieve.fate(row) == Fate::Noise(Noise::Silence);
    if let Some(prompt) = exchange.prompt
        && matches!(prompt.form, Form::Command | Form::CommandWithWords)
        && let Some(answer) = exchange.answer().find(|row| ends_turn(row) || !sieve.is_noise(row))
        && !ends_turn(answer)
    {
        if prompt.form == Form::Command && answer.delivered {
            sieve.set_aside(prompt, Noise::Command);
            sieve.set_aside(answer, Noise::Command);
        } else if answer.form == Form::Injected {
            sieve.set_aside(answer, Noise::Command);
        }
    }
    // After `/new`, the command is in the old session and its answer in this one.
    for row in exchange.answer().filter(|row| row.form == Form::Acknowledgement) {
        sieve.set_aside(row, Noise::Command);
    }
}
