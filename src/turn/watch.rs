//! From the notifications of a thread to the outcome of one turn on it.
//!
//! The thread may run other turns meanwhile, such as a review or a compaction, and the notifications of a turn
//! can arrive before the reply that names it. So events are kept, and the turn is picked out when it is asked for.

use serde::Serialize;
use serde_json::Value;

use super::event::{Event, Notification, Usage};
use super::placement::holds_request;

/// What the host is about to send.
#[derive(Clone, Debug)]
pub struct Sent {
    pub text: String,
    pub prompt: String,
}

/// What the host knows of how its `turn/start` ended.
#[derive(Clone, Copy, Debug)]
pub enum HostEnding<'a> {
    Accepted {
        turn_id: &'a str,
    },
    /// It has an error of its own, and names no turn. Codex may never have started one.
    Failed,
    Unknown,
}

/// A moment at which there is something new to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Milestone {
    Receipt,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Compacted {
    Before,
    After,
}

/// The `outcome` of `settleTurn`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Observed<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_id: Option<&'a str>,
    /// The request, then each message that was steered into the turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub received: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reply: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compacted: Option<Compacted>,
    pub acted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered: Option<bool>,
}

#[derive(Debug, Default)]
pub struct Watch {
    thread_id: Option<String>,
    sent: Option<Sent>,
    seen: Vec<Notification>,
    /// How many of `seen` came before the text was planned. They cannot be of its turn.
    earlier: usize,
}

impl Watch {
    /// Until this is called, notifications of every thread are kept.
    pub fn follow(&mut self, thread_id: &str, sent: Option<Sent>) {
        self.seen.retain(|seen| seen.thread_id == thread_id);
        self.earlier = self.seen.len();
        self.thread_id = Some(thread_id.into());
        self.sent = sent;
    }

    pub fn observe(&mut self, notification: Notification) -> Option<Milestone> {
        let is_of_another_thread = self.thread_id.as_ref().is_some_and(|id| *id != notification.thread_id);
        if is_of_another_thread || self.is_known(&notification) {
            return None;
        }
        let milestone = match notification.event {
            Event::Received(_) if self.request_of(notification.turn_id.as_deref()).is_none() => {
                Some(Milestone::Receipt)
            }
            Event::Ended { .. } => Some(Milestone::End),
            _ => None,
        };
        let turn_id = notification.turn_id.clone();
        self.seen.push(notification);
        milestone.filter(|_| turn_id.is_some() && turn_id.as_deref() == self.own_turn(HostEnding::Unknown))
    }

    /// OpenClaw handles the notifications that overtake the reply to `turn/start` a second time.
    fn is_known(&self, notification: &Notification) -> bool {
        match notification.event {
            Event::Acted => self
                .seen
                .last()
                .is_some_and(|last| last.event == Event::Acted && last.turn_id == notification.turn_id),
            _ => notification.completed_item.is_some() && self.seen.contains(notification),
        }
    }

    pub fn usage(&self, thread_id: &str) -> Option<Usage> {
        self.seen.iter().rev().find_map(|seen| match seen.event {
            Event::Measured(usage) if seen.thread_id == thread_id => Some(usage),
            _ => None,
        })
    }

    pub fn outcome<'a>(&'a self, ending: HostEnding<'a>) -> Observed<'a> {
        let mut outcome = Observed { turn_id: self.own_turn(ending), ..Observed::default() };
        let mut has_completed = false;
        for Notification { turn_id, event, .. } in &self.seen {
            let is_own = turn_id.is_some() && turn_id.as_deref() == outcome.turn_id;
            match event {
                // A compaction changes the thread, whichever turn it is part of.
                Event::Compacted if outcome.received.is_empty() => {
                    outcome.compacted = Some(Compacted::Before)
                }
                Event::Compacted => outcome.compacted = Some(Compacted::After),
                _ if !is_own => {}
                Event::Received(text) => outcome.received.push(text),
                Event::Replied(text) if !text.trim().is_empty() => outcome.reply.push(text),
                Event::Acted => outcome.acted = true,
                Event::Failed(error) | Event::Ended { error: Some(error), .. } => outcome.error = Some(error),
                Event::Ended { error: None, is_interrupted } => has_completed = !is_interrupted,
                Event::Replied(_) | Event::Measured(_) => {}
            }
        }
        // A retry would lose a steered message, so steering counts as acting.
        outcome.acted |= !outcome.reply.is_empty() || outcome.received.len() > 1;
        outcome.answered = match (has_completed && outcome.error.is_none(), outcome.reply.is_empty()) {
            (true, false) => Some(true),
            // It may have answered through a tool.
            (true, true) if outcome.acted => None,
            _ => Some(false),
        };
        outcome
    }

    fn own_turn<'a>(&'a self, ending: HostEnding<'a>) -> Option<&'a str> {
        match ending {
            HostEnding::Accepted { turn_id } => Some(turn_id),
            HostEnding::Failed => self.receiving_turn(),
            HostEnding::Unknown => self.receiving_turn().or_else(|| self.turn_without_request()),
        }
    }

    /// The turn that took the planned text, or failing that the request, since the host may have changed the text.
    fn receiving_turn(&self) -> Option<&str> {
        let mut requests = self.since_plan().iter().filter_map(|seen| match &seen.event {
            Event::Received(text) => Some((seen.turn_id.as_deref()?, text)),
            _ => None,
        });
        let found = match &self.sent {
            Some(sent) => requests
                .clone()
                .find(|(_, text)| **text == sent.text)
                .or_else(|| requests.rfind(|(_, text)| holds_request(text, &sent.prompt))),
            None => requests.next_back(),
        };
        found.map(|(turn_id, _)| turn_id)
    }

    /// A turn can end before it takes its input, as when the compaction at its start fails.
    fn turn_without_request(&self) -> Option<&str> {
        let newest = self.since_plan().iter().rev().find_map(|seen| seen.turn_id.as_deref())?;
        let has_failed = self.since_plan().iter().any(|seen| {
            let is_failure = matches!(seen.event, Event::Failed(_) | Event::Ended { error: Some(_), .. });
            is_failure && seen.turn_id.as_deref() == Some(newest)
        });
        (has_failed && self.request_of(Some(newest)).is_none()).then_some(newest)
    }

    fn request_of(&self, turn_id: Option<&str>) -> Option<&Notification> {
        self.seen
            .iter()
            .find(|seen| seen.turn_id.as_deref() == turn_id && matches!(seen.event, Event::Received(_)))
    }

    /// Nothing, until the thread is known.
    fn since_plan(&self) -> &[Notification] {
        if self.thread_id.is_some() { &self.seen[self.earlier..] } else { &[] }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Event::{Acted, Compacted as Compaction};
    use super::*;

    const END: Event = Event::Ended { error: None, is_interrupted: false };

    fn took(text: &str) -> Event {
        Event::Received(text.into())
    }

    fn said(text: &str) -> Event {
        Event::Replied(text.into())
    }

    fn failure() -> Event {
        Event::Ended { error: Some(json!("full")), is_interrupted: false }
    }

    fn on_thread(turn_id: &str, event: Event) -> Notification {
        Notification {
            thread_id: "thread".into(),
            turn_id: Some(turn_id.into()),
            completed_item: None,
            event,
        }
    }

    fn watch_of<'a>(events: impl IntoIterator<Item = (&'a str, Event)>) -> (Watch, Vec<Option<Milestone>>) {
        let mut watch = Watch::default();
        watch.follow("thread", Some(Sent { text: "context\nok".into(), prompt: "ok".into() }));
        let milestones =
            events.into_iter().map(|(turn, event)| watch.observe(on_thread(turn, event))).collect();
        (watch, milestones)
    }

    #[test]
    fn the_events_of_a_turn_make_its_outcome() {
        let request = || took("context\nok");
        let interrupted = Event::Ended { error: None, is_interrupted: true };
        let cases = [
            (vec![request()], json!({ "acted": false, "answered": false })),
            (vec![request(), said("Hi"), END], json!({ "reply": ["Hi"], "acted": true, "answered": true })),
            (vec![request(), said(" "), END], json!({ "reply": null, "answered": false })),
            (vec![request(), said("Hi"), interrupted], json!({ "answered": false })),
            (vec![request(), Acted, END], json!({ "acted": true, "answered": null })),
            (vec![request(), failure()], json!({ "error": "full", "acted": false, "answered": false })),
            (vec![request(), took("also")], json!({ "received": ["context\nok", "also"], "acted": true })),
            (vec![Compaction, request()], json!({ "compacted": "before", "acted": false })),
            (vec![Compaction, request(), Compaction], json!({ "compacted": "after" })),
            (vec![failure()], json!({ "turnId": "ours", "received": null, "error": "full" })),
        ];
        for (events, expected) in cases {
            let (watch, _) = watch_of(events.iter().map(|event| ("ours", event.clone())));
            let outcome = json!(watch.outcome(HostEnding::Unknown));
            for (field, value) in expected.as_object().unwrap() {
                assert_eq!(&outcome[field], value, "{field} after {events:?}");
            }
        }
    }

    #[test]
    fn other_turns_of_the_thread_add_only_their_compactions() {
        let (watch, milestones) = watch_of([
            ("review", took("Look at this.")),
            ("review", said("Fine.")),
            ("review", failure()),
            ("compact", Compaction),
            ("compact", END),
            ("ours", took("files\ncontext\nok")),
            ("ours", took("also")),
            ("ours", END),
        ]);
        let outcome = watch.outcome(HostEnding::Unknown);
        assert_eq!((outcome.turn_id, outcome.error, outcome.reply.len()), (Some("ours"), None, 0));
        assert_eq!(outcome.compacted, Some(Compacted::Before));
        assert_eq!(milestones[..5], [None; 5]);
        assert_eq!(milestones[5..], [Some(Milestone::Receipt), None, Some(Milestone::End)]);
    }

    #[test]
    fn an_item_that_is_observed_twice_counts_once() {
        let (mut watch, _) = watch_of([]);
        for (id, event) in [("c", Compaction), ("u", took("ok")), ("c", Compaction), ("u", took("ok"))] {
            watch.observe(Notification { completed_item: Some(id.into()), ..on_thread("ours", event) });
        }
        let Observed { received, compacted, acted, .. } = watch.outcome(HostEnding::Unknown);
        assert_eq!((received, compacted, acted), (vec!["ok"], Some(Compacted::Before), false));
    }

    #[test]
    fn the_host_has_the_last_word_on_which_turn_is_its_own() {
        let (watch, _) = watch_of([("compact", failure())]);
        assert_eq!(watch.outcome(HostEnding::Failed).turn_id, None);
        let outcome = watch.outcome(HostEnding::Accepted { turn_id: "ours" });
        assert_eq!((outcome.turn_id, outcome.error), (Some("ours"), None));
    }

    #[test]
    fn what_came_before_the_plan_or_from_another_thread_is_no_receipt() {
        let usage = Usage { thread_tokens: 7, window_tokens: None };
        let mut watch = Watch::default();
        watch.observe(on_thread("last", took("ok")));
        watch.observe(on_thread("last", Event::Measured(usage)));
        watch.follow("thread", Some(Sent { text: "ok".into(), prompt: "ok".into() }));
        watch.observe(Notification { thread_id: "other".into(), ..on_thread("theirs", took("ok")) });
        assert_eq!(watch.outcome(HostEnding::Unknown).turn_id, None);
        assert_eq!((watch.usage("thread"), watch.usage("other")), (Some(usage), None));
    }
}
