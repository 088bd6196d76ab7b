//! What was said again and again: a request that was retried, and a reminder that fired many times.

use foldhash::HashMap;

use super::sieve::{Exchange, Sieve};
use crate::transcript::fate::{Fate, Noise};
use crate::transcript::form::Form;
use crate::transcript::kind::Kind;
use crate::transcript::mark::Mark;
use crate::transcript::row::Row;
use crate::transcript::speaker::Speaker;

/// A person may well say "yes" twice. Words this short are a retry only if an error stands between them.
const SHORT_BYTES: u32 = 12;
/// After a longer pause the same words are news, as in "I took my pill" on the next day.
const LONGEST_RETRY_PAUSE_MS: u64 = 60 * 60 * 1000;

/// Folds each run of one prompt that has only noise between its tries.
pub fn fold_retries(sieve: &mut Sieve) {
    let mut tries: Vec<&Row> = Vec::new();
    let mut has_failed = false;
    for row in sieve.rows {
        has_failed |= row.form.is_failure();
        let is_request = sieve.fate(row) == Fate::Noise(Noise::Request) && row.form != Form::LateMedia;
        // Silence is an answer, so the request before it did not fail.
        let is_answer = sieve.fate(row) == Fate::Noise(Noise::Silence);
        if sieve.is_noise(row) && !is_request && !is_answer {
            continue;
        }
        if !tries.last().is_some_and(|newer| is_retry(newer, row, has_failed)) {
            fold(sieve, &tries);
            tries.clear();
        }
        if row.kind.opens_exchange() {
            tries.push(row);
        }
        has_failed = false;
    }
    fold(sieve, &tries);
}

fn is_retry(newer: &Row, older: &Row, has_failed: bool) -> bool {
    let is_same = newer.words == older.words && newer.name == older.name && newer.kind == older.kind;
    // Attachments are not compared, so the same caption may belong to another picture.
    let is_only_words = newer.is_only_words && older.is_only_words;
    let is_soon =
        newer.time.zip(older.time).is_none_or(|(new, old)| new.abs_diff(old) <= LONGEST_RETRY_PAUSE_MS);
    is_same
        && is_soon
        && !older.has_lost_reply
        && (has_failed || (is_only_words && older.bytes > SHORT_BYTES))
}

/// Folds the firings of each reminder or wake, and those of their replies that say the same.
pub fn fold_firings(sieve: &mut Sieve, exchanges: &[Exchange]) {
    let mut groups: HashMap<Mark, Vec<&Row>> = HashMap::default();
    let mut is_person_next = false;
    for exchange in exchanges {
        let Some(prompt) = exchange.prompt.filter(|prompt| !sieve.is_noise(prompt)) else { continue };
        let is_followed_by_person = std::mem::replace(&mut is_person_next, prompt.kind == Kind::Ask);
        if !is_scheduled(prompt) {
            continue;
        }
        // A wake has no words of its own, so only its replies tell one from another.
        let mut name = prompt.words;
        for reply in exchange.answer().filter(|row| row.kind == Kind::Reply && !sieve.is_noise(row)) {
            if reply.is_only_words {
                let newer = groups.entry(prompt.words.and("reply").and_mark(reply.words)).or_default();
                // A person's "yes" must still follow the question that it answers.
                if newer.is_empty() || !is_followed_by_person {
                    newer.push(reply);
                }
            }
            if prompt.form == Form::Wake {
                name = name.and_mark(reply.words);
            }
        }
        groups.entry(name).or_default().push(prompt);
    }
    for group in groups.values() {
        fold(sieve, group);
    }
}

fn is_scheduled(prompt: &Row) -> bool {
    prompt.speaker == Speaker::Reminder || prompt.form == Form::Wake
}

/// Of equal messages, newest first, the newest with each fate stands for the others with that fate.
/// Recall need not bring one that the thread holds already, but one that is owed is news: it happened again.
fn fold(sieve: &mut Sieve, equals: &[&Row]) {
    if equals.len() < 2 {
        return;
    }
    if sieve.fate(equals[0]) == Fate::Noise(Noise::Request) {
        return equals.iter().for_each(|row| sieve.set_aside(row, Noise::Request));
    }
    let held = equals.iter().copied().find(|row| sieve.fate(row) == Fate::Held);
    let mut newest: HashMap<Fate, &Row> = HashMap::default();
    for &row in equals {
        let standing = match (sieve.fate(row), held) {
            (Fate::Noise(_), _) => continue,
            (Fate::LeftOut, Some(held)) => held,
            (fate, _) => *newest.entry(fate).or_insert(row),
        };
        if standing.age != row.age {
            sieve.fold(standing, row);
        }
    }
}
