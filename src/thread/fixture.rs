//! Short notations for histories and turns, for the table tests of the stages.

use super::binding::Binding;
use super::opened::{Opened, Thread};
use super::plan::{PlanInput, plan_turn};
use super::settle::{Change, Outcome, Sent, settle_turn};
use crate::transcript::{Mark, Message, Messages, Mirror, Role};

pub const THREAD: &str = "thread";

/// One word for each message, oldest first. Its first letter is the role: `u`ser, `a`ssistant or `s`ummary.
///
/// `u1` has neither key nor timestamp, `u1@7` has the timestamp 7, `u1#k` has the key `k`, and `u1/3` was mirrored
/// from the thread's turn 3.
pub fn history(words: &str) -> Vec<Message> {
    words.split_whitespace().map(message).collect()
}

fn message(word: &str) -> Message {
    let (text, suffix) = word.split_at(word.find(['@', '#', '/']).unwrap_or(word.len()));
    let role = match &text[..1] {
        "u" => Role::User,
        "a" => Role::Assistant,
        _ => Role::CompactionSummary,
    };
    let mirror = |turn: &str| Mirror {
        thread: Some(Mark::of(THREAD)),
        turn: Some(Mark::of(turn)),
        identity: Mark::of(turn).and(role.as_str()),
    };
    Message {
        time: suffix.strip_prefix('@').map(|time| time.parse().expect("a number")),
        key: suffix.strip_prefix('#').map(Mark::of),
        mirror: suffix.strip_prefix('/').map(mirror),
        ..Message::new(role, text)
    }
}

/// A history that starts with `…` is partial.
pub fn with_source<T>(words: &str, read: impl FnOnce(&mut Messages) -> T) -> T {
    let messages = history(words.trim_start_matches('…'));
    read(&mut Messages { messages: &messages, partial: words.starts_with('…') })
}

/// The binding of a thread that was started on a history, and acknowledged the request `uq` as its turn 1.
pub fn after_first_turn(before: &str, outcome: Outcome) -> Binding {
    let thread = Thread { id: THREAD.into(), opened: Opened::Started };
    let input = PlanInput { thread, prompt: "uq".into(), ..PlanInput::default() };
    let plan = with_source(before, |history| plan_turn(&input, Ok(history), None)).expect("it is short");
    let outcome = Outcome { received: vec![plan.text.clone()], turn_id: Some("1".into()), ..outcome };
    match settle_turn(None, Sent { claim: &plan.claim, text: &plan.text }, &outcome, None, false).change {
        Change::Write(binding) => *binding,
        change => panic!("the receipt gave {change:?}"),
    }
}

pub fn answered() -> Outcome {
    Outcome { replies: vec!["ar".into()], ..Outcome::default() }
}

pub fn failed() -> Outcome {
    Outcome { error: Some("interrupted".into()), ..Outcome::default() }
}
