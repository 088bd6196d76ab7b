//! The rows that are being sifted, and the verdicts on them so far.

use crate::transcript::age::Age;
use crate::transcript::fate::{Fate, Noise};
use crate::transcript::kind::Kind;
use crate::transcript::row::Row;

/// What becomes of a message once its neighbours are taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub fate: Fate,
    pub kind: Kind,
    /// For a copy or a repeat: the message that stands for it.
    pub same_as: Option<Age>,
    /// How many messages it stands for, itself included.
    pub times: u32,
    /// It settles the request that began its exchange.
    pub is_answer: bool,
}

/// A prompt, and all that follows it up to the next prompt.
pub struct Exchange<'a> {
    /// `None` for the rows before the first prompt.
    pub prompt: Option<&'a Row>,
    newest_first: &'a [Row],
}

impl<'a> Exchange<'a> {
    /// The rows after the prompt, oldest first.
    pub fn answer(&self) -> impl Iterator<Item = &'a Row> + use<'a> {
        self.newest_first.iter().rev()
    }
}

pub struct Sieve<'a> {
    /// Newest first. A row's index is its age.
    pub rows: &'a [Row],
    verdicts: Vec<Verdict>,
}

impl<'a> Sieve<'a> {
    pub fn new(rows: &'a [Row], fates: &[Fate]) -> Self {
        let verdict = |(row, &fate): (&Row, &Fate)| {
            let fate = if row.is_hidden() { Fate::Noise(Noise::Hidden) } else { fate };
            Verdict { fate, kind: row.kind, same_as: None, times: 1, is_answer: false }
        };
        Self { rows, verdicts: rows.iter().zip(fates).map(verdict).collect() }
    }

    pub fn into_verdicts(mut self) -> Vec<Verdict> {
        for row in self.rows {
            if self.verdicts[row.age.index()].same_as.is_some() {
                self.verdicts[row.age.index()].same_as = Some(self.standing_for(row.age));
            }
        }
        self.verdicts
    }

    /// Newest first.
    pub fn exchanges(&self) -> Vec<Exchange<'a>> {
        let is_prompt =
            |row: &Row| row.kind.opens_exchange() && self.verdicts[row.age.index()].same_as.is_none();
        let exchange = |rows: &'a [Row]| match rows.split_last() {
            Some((prompt, answer)) if is_prompt(prompt) => {
                Exchange { prompt: Some(prompt), newest_first: answer }
            }
            _ => Exchange { prompt: None, newest_first: rows },
        };
        self.rows.split_inclusive(is_prompt).map(exchange).collect()
    }

    pub fn fate(&self, row: &Row) -> Fate {
        self.verdicts[row.age.index()].fate
    }

    pub fn is_noise(&self, row: &Row) -> bool {
        self.fate(row).is_noise()
    }

    /// The first reason that is found stands.
    pub fn set_aside(&mut self, row: &Row, why: Noise) {
        if !self.is_noise(row) {
            self.verdicts[row.age.index()].fate = Fate::Noise(why);
        }
    }

    pub fn mark_as_answer(&mut self, row: &Row) {
        self.verdicts[row.age.index()].is_answer = true;
    }

    /// The thread holds this message, since it holds another that came with it.
    pub fn hold(&mut self, row: &Row) {
        let age = self.standing_for(row.age);
        let fate = &mut self.verdicts[age.index()].fate;
        if !fate.is_noise() {
            *fate = Fate::Held;
        }
    }

    /// Two rows are one message. Rules may pair the same rows either way round, and one of them remains.
    pub fn merge(&mut self, original: &Row, copy: &Row) {
        let (original, copy) = (self.standing_for(original.age), self.standing_for(copy.age));
        if original == copy {
            return;
        }
        match self.verdicts[copy.index()].fate {
            Fate::Held => self.hold(&self.rows[original.index()]),
            request @ Fate::Noise(Noise::Request) => self.verdicts[original.index()].fate = request,
            _ => {}
        }
        self.verdicts[copy.index()].fate = Fate::Noise(Noise::Copy);
        self.verdicts[copy.index()].same_as = Some(original);
    }

    /// The same was said again. One message stands for both, and counts the other if their fate is the same.
    pub fn fold(&mut self, standing: &Row, repeat: &Row) {
        if self.fate(standing) == self.fate(repeat) {
            self.verdicts[standing.age.index()].times += self.verdicts[repeat.age.index()].times;
        }
        self.verdicts[repeat.age.index()].fate = Fate::Noise(Noise::Repeat);
        self.verdicts[repeat.age.index()].same_as = Some(standing.age);
    }

    fn standing_for(&self, mut age: Age) -> Age {
        while let Some(other) = self.verdicts[age.index()].same_as {
            age = other;
        }
        age
    }
}
