//! Which messages are not worth sending to any thread.

use foldhash::HashMap;

use super::age::Age;
use super::fate::{Fate, Noise};
use super::mark::Mark;
use super::row::{Kind, Row};
use super::view::Transcript;

/// What becomes of a message once its neighbours are taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub fate: Fate,
    /// Its row's kind, unless its neighbours change that.
    pub kind: Kind,
    /// For a copy or a repeat: the message that stands for it.
    pub same_as: Option<Age>,
    /// How many messages it stands for, itself included.
    pub times: u32,
}

/// Sets aside the noise among the newest rows, whose fates are given by age. If one copy is held, both are.
pub fn sift(transcript: &Transcript, fates: &[Fate]) -> Vec<Verdict> {
    let rows = &transcript.rows()[..fates.len()];
    let verdict = |(row, &fate): (&Row, &Fate)| {
        let fate = if row.is_hidden() { Fate::Noise(Noise::Hidden) } else { fate };
        Verdict { fate, kind: row.kind, same_as: None, times: 1 }
    };
    let mut verdicts: Vec<Verdict> = rows.iter().zip(fates).map(verdict).collect();
    // Two rules may pair the same rows the other way round; one of them must remain.
    let mut same = |original: usize, copy: usize| {
        let resolve = |index: usize| {
            std::iter::successors(Some(index), |&index| verdicts[index].same_as.map(Age::index)).last()
        };
        if let (Some(original), Some(copy)) = (resolve(original), resolve(copy))
            && original != copy
        {
            if matches!(verdicts[copy].fate, Fate::Held | Fate::Noise(Noise::Request)) {
                verdicts[original].fate = verdicts[copy].fate;
            }
            verdicts[copy].fate = Fate::Noise(Noise::Copy);
            verdicts[copy].same_as = Some(Age::at(original));
        }
    };
    pair_by_id(rows, &mut same);
    pair_keyless_twins(rows, &mut same);
    pair_deliveries(rows, &mut same);
    verdicts
}

/// The same key, or the same mirror identity, with the same content.
fn pair_by_id(rows: &[Row], same: &mut impl FnMut(usize, usize)) {
    let mut first: HashMap<Mark, u32> = HashMap::default();
    for (index, row) in rows.iter().enumerate().rev() {
        for id in [row.identity.key, row.identity.mirror.map(|mirror| mirror.identity)].into_iter().flatten()
        {
            let original = *first.entry(id).or_insert(index as u32) as usize;
            let other = &rows[original];
            let threads_agree =
                other.identity.thread().zip(row.identity.thread()).is_none_or(|(a, b)| a == b);
            if original != index && other.identity.bare_content == row.identity.bare_content && threads_agree
            {
                same(original, index);
            }
        }
    }
}

/// Neighbours that say the same, one with a key and one without. With two keys or none, it was said twice.
fn pair_keyless_twins(rows: &[Row], same: &mut impl FnMut(usize, usize)) {
    let mut index = 1;
    while let Some(&[newer, older]) = rows.get(index - 1..=index) {
        let senders_agree = newer.name.zip(older.name).is_none_or(|(a, b)| a == b);
        // Attachments are not compared, so without words two pictures would pass for one.
        let is_same = newer.identity.bare_content == older.identity.bare_content
            && !older.is_hidden()
            && (newer.bytes > 0 || newer.kind != Kind::Ask);
        if is_same && newer.identity.id().is_some() != older.identity.id().is_some() && senders_agree {
            if older.name.is_some() || newer.name.is_none() {
                same(index, index - 1)
            } else {
                same(index - 1, index)
            }
            index += 1;
        }
        index += 1;
    }
}

/// A delivery mirror of a reply in the same exchange. One that is the only copy is context.
fn pair_deliveries(rows: &[Row], same: &mut impl FnMut(usize, usize)) {
    let mut start = 0;
    for exchange in rows.split_inclusive(|row| row.kind == Kind::Ask) {
        if exchange.iter().any(|row| row.delivered) {
            let indexed = || (start..).zip(exchange).filter(|(_, row)| row.kind == Kind::Reply);
            let replies: HashMap<Mark, usize> =
                indexed().filter(|(_, row)| !row.delivered).map(|(index, row)| (row.words, index)).collect();
            for (index, row) in indexed().filter(|(_, row)| row.delivered) {
                if let Some(&original) = replies.get(&row.words) {
                    same(original, index);
                }
            }
        }
        start += exchange.len();
    }
}
