//! The host's transcript. Every message says one fact, so what a thread knows can be read from what it was sent.

use codex_continuity::transcript::{Mark, Message, Mirror, Role};

/// A set of facts, by their numbers.
pub type Facts = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Release {
    /// Mirrors a prompt once its turn has started, under a key that names the thread.
    May,
    /// Stores a prompt first, under a key of its own, and adds the turn later.
    September,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Said {
    pub fact: u8,
    pub role: Role,
    /// For a summary: the facts that it stands in for.
    pub covers: Facts,
    pub has_own_key: bool,
    pub thread: Option<u8>,
    pub turn: Option<u8>,
}

impl Said {
    pub fn new(fact: u8, role: Role) -> Self {
        Self { fact, role, covers: 0, has_own_key: false, thread: None, turn: None }
    }

    pub fn message(&self) -> Message {
        let covered: String =
            (0..64).filter(|fact| self.covers >> fact & 1 == 1).map(|fact| format!(" ~{fact};")).collect();
        let mirror = self.turn.map(|turn| Mirror {
            thread: self.thread.map(|thread| Mark::of(&thread_id(thread))),
            turn: Mark::of(&turn_id(turn)),
            identity: Mark::of(&turn_id(turn)).and(self.role.as_str()),
        });
        let key = (self.has_own_key || self.thread.is_some()).then(|| Mark::of(&key(self.fact)));
        Message { key, mirror, ..Message::new(self.role, words(self.fact) + &covered) }
    }
}

pub fn words(fact: u8) -> String {
    format!("#{fact};")
}

pub fn key(fact: u8) -> String {
    format!("key-{fact}")
}

pub fn thread_id(thread: u8) -> String {
    thread.to_string()
}

pub fn turn_id(turn: u8) -> String {
    format!("turn-{turn}")
}

/// The facts that a text states (`#`) or summarises (`~`), each as often as it does.
pub fn facts_in(text: &str, sign: char) -> impl Iterator<Item = Facts> {
    text.split(sign)
        .skip(1)
        .filter_map(|rest| rest.split(';').next()?.parse::<u8>().ok())
        .map(|fact| 1 << fact)
}

pub fn facts_of(messages: &[Said]) -> Facts {
    messages.iter().fold(0, |facts, said| facts | 1 << said.fact | said.covers)
}
