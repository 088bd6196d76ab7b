//! The states that the checker walks: a world, the attempts that run in it, and what may still happen.

use crate::attempt::Attempt;
use crate::steps::{Bug, Kind, Step};
use crate::world::{Happening, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Begin(Kind),
    Attempt(usize, Step),
    Outside(Happening),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub world: World,
    pub attempts: Vec<Attempt>,
    pub turns_left: u8,
    /// How many more events may depart from a plain turn on a healthy system.
    pub surprises_left: u8,
}

impl State {
    pub fn events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        if self.world.breach.is_some() || self.turns_left == 0 && self.attempts.is_empty() {
            return events;
        }
        if self.turns_left > 0 && self.attempts.len() < 2 {
            events.extend(Kind::ALL.map(Event::Begin));
        }
        for (index, attempt) in self.attempts.iter().enumerate() {
            events.extend(attempt.phase.steps().iter().map(|&step| Event::Attempt(index, step)));
        }
        events.extend(Happening::AT_ANY_TIME.map(Event::Outside));
        if self.attempts.is_empty() {
            events.extend(Happening::BETWEEN_TURNS.map(Event::Outside));
        }
        events.retain(|&event| self.surprises_left > 0 || !self.is_surprise(event));
        events
    }

    fn is_surprise(&self, event: Event) -> bool {
        match event {
            Event::Begin(kind) => {
                !matches!(kind, Kind::SmallTalk | Kind::Question) || !self.attempts.is_empty()
            }
            Event::Attempt(_, step) => step != Step::Next,
            Event::Outside(_) => true,
        }
    }

    pub fn after(mut self, event: Event, bug: Option<Bug>) -> Option<Self> {
        self.surprises_left -= u8::from(self.is_surprise(event));
        self.world.sight = None;
        match event {
            Event::Begin(kind) => {
                self.turns_left -= 1;
                self.attempts.push(Attempt::begin(&mut self.world, kind)?);
            }
            Event::Attempt(index, step) => {
                if self.attempts.len() > 1 {
                    self.world.doubt_every_thread();
                }
                if let Some(attempt) = self.attempts.remove(index).take(step, &mut self.world, bug) {
                    self.attempts.insert(index, attempt);
                }
            }
            Event::Outside(happening) => {
                self.world.undergo(happening)?;
                // Without keys, nothing ties a reply to its request once something has come between them.
                if !self.attempts.is_empty() && !self.world.host.has_keys() {
                    self.world.doubt_every_thread();
                }
            }
        }
        if self.attempts.is_empty() {
            self.world.check_claims();
        }
        Some(self)
    }
}
