//! The current request, which the host may have stored already.

use crate::coverage::Turn;
use crate::transcript::{Age, Identity, Mark, Role, Row};

/// The default is no request, as between turns.
#[derive(Default)]
pub struct CurrentRequest {
    /// The turn that it will become.
    pub turn: Turn,
}

impl CurrentRequest {
    /// `attempts` are the turns in which it overflowed before.
    pub fn new(prompt: &str, key: Option<Mark>, attempts: Vec<Mark>) -> Self {
        let request = Some(Identity::content_of(Role::User, prompt));
        Self { turn: Turn { key, attempts, request, ..Turn::default() } }
    }

    /// Its stored copies among these rows: the newest message with its key, or without a key, a last message
    /// that equals the prompt.
    pub fn find(&self, rows: &[Row]) -> Vec<Age> {
        let stored = match self.turn.key {
            Some(_) => rows.iter().find(|row| self.turn.names_request(row)),
            None => self.trailing(rows),
        };
        let attempts = rows.iter().filter(|row| self.turn.is_earlier_attempt(row));
        stored.into_iter().chain(attempts).map(|row| row.age).collect()
    }

    /// The newest visible row, if it has the words of the prompt.
    pub fn trailing<'r>(&self, rows: &'r [Row]) -> Option<&'r Row> {
        let newest = rows.iter().find(|row| !row.is_hidden())?;
        self.turn.has_request_words(newest).then_some(newest)
    }

    /// The turn, with the name of its stored request if it had none.
    pub fn turn_in(&self, rows: &[Row]) -> Turn {
        let name = self.trailing(rows).and_then(|row| row.identity.sure_name());
        Turn { key: self.turn.key.or(name), ..self.turn.clone() }
    }
}
