//! One message that is stored as several rows.

use foldhash::HashMap;

use super::sieve::Sieve;
use crate::transcript::fate::{Fate, Noise};
use crate::transcript::form::Form;
use crate::transcript::mark::Mark;
use crate::transcript::message::Role;
use crate::transcript::row::Row;

/// The same key, or the same mirror identity, with the same content.
pub fn merge_by_id(sieve: &mut Sieve) {
    let mut first: HashMap<Mark, &Row> = HashMap::default();
    for row in sieve.rows.iter().rev().filter(|row| !row.is_hidden()) {
        for id in [row.identity.key, row.identity.mirror.map(|mirror| mirror.identity)].into_iter().flatten()
        {
            let older = *first.entry(id).or_insert(row);
            let is_same = older.age != row.age
                && older.identity.bare_content == row.identity.bare_content
                && agree(older.identity.thread(), row.identity.thread());
            if is_same {
                merge_pair(sieve, older, row);
            }
        }
    }
}

/// Neighbours that say the same, one with a key and one without. With two keys or none, it was said twice.
pub fn merge_keyless_twins(sieve: &mut Sieve) {
    let mut rest = sieve.rows;
    while let [newer, older, ..] = rest {
        // Attachments are not compared, so without words two pictures would pass for one.
        let is_same = newer.identity.bare_content == older.identity.bare_content
            && !older.is_hidden()
            && (newer.bytes > 0 || newer.role != Role::User);
        let is_one_keyless = newer.identity.id().is_some() != older.identity.id().is_some();
        if is_same && is_one_keyless && agree(newer.name, older.name) {
            merge_pair(sieve, older, newer);
            rest = &rest[1..];
        }
        rest = &rest[1..];
    }
}

/// Media that was stored after its request went to the model with that request.
pub fn attach_late_media(sieve: &mut Sieve) {
    let mut late: HashMap<Mark, &Row> = HashMap::default();
    for row in sieve.rows {
        if row.form == Form::LateMedia {
            late.extend(row.belongs_to.map(|request| (request, row)));
        } else if !late.is_empty()
            && !matches!(sieve.fate(row), Fate::Noise(Noise::Copy))
            && let Some(media) = row.identity.key.and_then(|key| late.remove(&key))
        {
            match sieve.fate(row) {
                Fate::Held => sieve.hold(media),
                Fate::Noise(Noise::Request) => sieve.set_aside(media, Noise::Request),
                _ => {}
            }
        }
    }
}

/// The older row stands, unless only the newer one says who sent it or that its words were sent.
fn merge_pair(sieve: &mut Sieve, older: &Row, newer: &Row) {
    let is_sent = |row: &Row| row.form == Form::Sent;
    let newer_says_more =
        (older.name.is_none() && newer.name.is_some()) || (!is_sent(older) && is_sent(newer));
    if newer_says_more { sieve.merge(newer, older) } else { sieve.merge(older, newer) }
}

/// A fact that only one of two rows has does not tell them apart.
fn agree(one: Option<Mark>, other: Option<Mark>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}
