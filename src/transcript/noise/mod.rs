//! Which messages are not worth sending to any thread, and which of the others answer a request.

mod answers;
mod commands;
mod copies;
mod deliveries;
mod quiet;
mod repeats;
mod sieve;

use self::sieve::Sieve;
use super::fate::{Fate, Noise};
use super::form::Form;
use super::view::Transcript;

pub use self::sieve::Verdict;

/// Sets aside the noise among the newest rows, whose fates are given by age. If one copy is held, both are.
pub fn sift(transcript: &Transcript, fates: &[Fate]) -> Vec<Verdict> {
    let sends = transcript.links().sends();
    let sends = &sends[..sends.partition_point(|send| send.call.index() < fates.len())];
    let mut sieve = Sieve::new(&transcript.rows()[..fates.len()], fates);

    // A second copy of a prompt opens no exchange, so copies go first.
    copies::merge_by_id(&mut sieve);
    copies::merge_keyless_twins(&mut sieve);
    copies::attach_late_media(&mut sieve);
    let exchanges = sieve.exchanges();
    for exchange in &exchanges {
        quiet::set_aside_turn(&mut sieve, exchange, sends);
        quiet::set_aside_silences(&mut sieve, exchange);
    }
    set_aside_by_form(&mut sieve);
    deliveries::merge_sends(&mut sieve, sends);
    for exchange in &exchanges {
        deliveries::merge_twins(&mut sieve, exchange);
        commands::set_aside(&mut sieve, exchange);
        answers::mark(&mut sieve, exchange);
    }
    repeats::fold_retries(&mut sieve);
    repeats::fold_firings(&mut sieve, &exchanges);
    sieve.into_verdicts()
}

/// These are noise wherever they stand.
fn set_aside_by_form(sieve: &mut Sieve) {
    for row in sieve.rows {
        match row.form {
            Form::ErrorStub => sieve.set_aside(row, Noise::Error),
            Form::Reasoning => sieve.set_aside(row, Noise::Reasoning),
            _ => {}
        }
    }
}
