//! The host's transcript. Every message is one fact, so what a thread knows follows from what it was sent.

use codex_continuity::transcript::{Mark, Message, Mirror, Role};

/// A set of facts, by their numbers.
pub type Facts = u64;

/// How a host stores a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    /// As OpenClaw 2026.5.30: it mirrors a prompt once its turn has started, under a key that names the thread.
    Mirrors,
    /// As OpenClaw 2026.9.5: it stores a prompt first, under a key of its own, and adds the turn later.
    StoresFirst,
    /// Messages have timestamps and no keys.
    Dated,
    /// Messages have neither.
    Plain,
}

impl Host {
    pub const ALL: [Self; 4] = [Self::Mirrors, Self::StoresFirst, Self::Dated, Self::Plain];

    pub fn has_keys(self) -> bool {
        matches!(self, Self::Mirrors | Self::StoresFirst)
    }

    /// Whether it gives `settle_turn` the history.
    pub fn confirms(self) -> bool {
        matches!(self, Self::StoresFirst | Self::Dated)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Words {
    Unique,
    /// The same in every message of this role that another runtime repeats.
    Routine,
    /// The same in every turn of small talk.
    SmallTalk,
    /// A question on this fact.
    About(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Said {
    pub fact: u8,
    pub role: Role,
    pub words: Words,
    /// For a summary: the facts that it stands in for.
    pub covers: Facts,
    pub has_own_key: bool,
    pub thread: Option<u8>,
    pub turn: Option<u8>,
}

impl Said {
    pub fn new(fact: u8, role: Role, words: Words) -> Self {
        Self { fact, role, words, covers: 0, has_own_key: false, thread: None, turn: None }
    }

    pub fn text(&self) -> String {
        match (self.words, self.role) {
            (Words::Unique, _) => format!("topic{}x", self.fact),
            (Words::About(other), _) => format!("topic{other}x topic{}x", self.fact),
            (Words::Routine, Role::User) => "status?".into(),
            (Words::Routine, _) => "All good.".into(),
            (Words::SmallTalk, Role::User) => "ok".into(),
            (Words::SmallTalk, _) => "Done.".into(),
        }
    }

    pub fn message(&self, host: Host) -> Message {
        let time = (host != Host::Plain).then(|| 1_780_000_000_000 + 1000 * i64::from(self.fact));
        let message = Message { time, ..Message::new(self.role, self.text()) };
        if !host.has_keys() {
            return message;
        }
        let mirror = self.turn.map(|turn| Mirror {
            thread: self.thread.map(|thread| Mark::of(&thread_id(thread))),
            turn: Some(Mark::of(&turn_id(turn))),
            identity: Mark::of(&turn_id(turn)).and(self.role.as_str()),
        });
        let key = (self.has_own_key || self.thread.is_some()).then(|| Mark::of(&key(self.fact)));
        Message { key, mirror, ..message }
    }

    /// Its own fact, and those that it summarises.
    pub fn facts(&self) -> Facts {
        1 << self.fact | self.covers
    }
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

pub fn facts_of<'s>(messages: impl IntoIterator<Item = &'s Said>) -> Facts {
    messages.into_iter().fold(0, |facts, said| facts | said.facts())
}
