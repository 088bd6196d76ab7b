//! A reply, and the other rows that its delivery leaves behind.

use foldhash::HashMap;

use super::sieve::{Exchange, Sieve};
use crate::transcript::fate::{Fate, Noise};
use crate::transcript::form::Form;
use crate::transcript::likeness::Likeness;
use crate::transcript::links::Attempt;
use crate::transcript::mark::Mark;
use crate::transcript::row::Row;

/// The call that sent a reply stands for its result and its delivery mirror.
pub fn merge_sends(sieve: &mut Sieve, sends: &[Attempt]) {
    let rows = sieve.rows;
    for send in sends.iter().filter(|send| send.is_reply) {
        let reply = &rows[send.call.index()];
        if let Some(result) = send.result().and_then(|age| rows.get(age.index())) {
            if sieve.fate(result) == Fate::Held {
                sieve.hold(reply);
            }
            sieve.set_aside(result, Noise::Delivery);
        }
        if let Some(mirror) = send.mirror.and_then(|age| rows.get(age.index())) {
            sieve.merge(reply, mirror);
        }
    }
}

/// Within an exchange, a delivery mirror is a copy of a reply, and a final answer is one of words that were sent.
/// A mirror that is the only copy stays.
pub fn merge_twins(sieve: &mut Sieve, exchange: &Exchange) {
    let replies = || exchange.answer().filter(|row| row.likeness.is_some() && !sieve.is_noise(row));
    if !replies().any(|row| row.delivered || row.form == Form::Sent) || replies().count() < 2 {
        return;
    }
    let replies: Vec<(&Row, Likeness)> = replies().filter_map(|row| Some((row, row.likeness?))).collect();
    let mut originals: HashMap<Mark, &Row> = HashMap::default();
    for &(reply, likeness) in replies.iter().filter(|(row, _)| !row.delivered) {
        match originals.get(&likeness.whole).filter(|older| older.likeness == reply.likeness) {
            Some(sent) if sent.form == Form::Sent && is_plain(reply) => {
                sieve.merge(sent, reply);
                continue;
            }
            Some(written) if reply.form == Form::Sent && is_plain(written) => sieve.merge(reply, written),
            _ => {}
        }
        originals.extend(likeness.mirrors().map(|mark| (mark, reply)));
    }
    for (mirror, likeness) in replies.iter().filter(|(row, _)| row.delivered) {
        if let Some(original) = originals.get(&likeness.whole) {
            sieve.merge(original, mirror);
        }
    }
}

fn is_plain(reply: &Row) -> bool {
    reply.is_only_words && reply.form != Form::Sent
}
