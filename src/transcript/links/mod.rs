//! What the two ends of a tool call say of each other.
//!
//! A result that does not name its tool is outside content if its call says so. A call of the `message` tool is the
//! assistant's reply if its result or a delivery mirror shows that it reached this conversation.

mod sends;

use foldhash::{HashMap, HashSet};

use self::sends::{Outcome, Sends};
use super::age::Age;
use super::mark::Mark;
use super::message::{Few, Message, Part, Role};
use super::send::{Send, reports_failure};
use super::tool::Tool;

pub use self::sends::Attempt;

/// One end of a tool call: the message that makes it, or a message with its result.
#[derive(Clone, Copy, Debug)]
pub struct ToolLink {
    pub age: Age,
    pub id: Mark,
    pub is_call: bool,
}

/// A result whose call has not been read yet.
struct Waiting {
    age: Age,
    /// Its place among the results of its message.
    index: usize,
    outcome: Outcome,
}

#[derive(Default)]
pub struct Links {
    ends: Vec<ToolLink>,
    /// By the id of their call. Results without an id wait for the next message with calls.
    waiting: HashMap<Option<Mark>, Vec<Waiting>>,
    /// The results that only their calls show to be outside content, by age and index.
    outside: HashSet<(Age, usize)>,
    sends: Sends,
}

impl Links {
    /// Takes the messages one by one, newest first, and completes each. Gives the newer ones that now read otherwise.
    pub fn add(&mut self, age: Age, message: &mut Message) -> Vec<Age> {
        self.await_calls(age, message);
        let mut changed = self.pair_calls(age, message);
        changed.extend(self.sends.add(age, message));
        changed.retain(|&newer| newer != age);
        changed.sort_unstable();
        changed.dedup();
        self.complete(age, message);
        for (ids, is_call) in [(&message.results, false), (&message.calls, true)] {
            self.ends.extend(ids.iter().map(|&id| ToolLink { age, id, is_call }));
        }
        changed
    }

    /// Says that there is no older message. Gives the messages that now read otherwise.
    pub fn finish(&mut self) -> Vec<Age> {
        self.sends.close_exchange()
    }

    /// Puts what its neighbours say into a message that was just interpreted.
    pub fn complete(&self, age: Age, message: &mut Message) {
        for (index, result) in message.tool_results.iter_mut().enumerate() {
            if self.outside.contains(&(age, index)) {
                result.tool = Tool::Outside;
            }
        }
        self.sends.complete(age, message);
    }

    /// The tool calls and results of a message.
    pub fn of(&self, age: Age) -> &[ToolLink] {
        let from = &self.ends[self.ends.partition_point(|link| link.age < age)..];
        &from[..from.iter().take_while(|link| link.age == age).count()]
    }

    /// Every call that tried to send something, newest first.
    pub fn sends(&self) -> &[Attempt] {
        self.sends.attempts()
    }

    fn await_calls(&mut self, age: Age, message: &Message) {
        for (index, result) in message.tool_results.iter().enumerate() {
            if matches!(result.tool, Tool::Local | Tool::Outside) {
                continue;
            }
            let says_failed = |part: &Part| matches!(part, Part::Output(output) if reports_failure(output));
            let outcome = if result.failed || message.parts[result.parts.clone()].iter().any(says_failed) {
                Outcome::Failed
            } else {
                let is_alone = message.role == Role::ToolResult && message.tool_results.len() == 1;
                Outcome::Succeeded { own_message: is_alone.then_some(age) }
            };
            self.waiting.entry(result.call).or_default().push(Waiting { age, index, outcome });
        }
    }

    fn pair_calls(&mut self, age: Age, message: &Message) -> Vec<Age> {
        let calls = calls(message);
        let mut changed = Vec::new();
        if calls.is_empty() {
            return changed;
        }
        let mut unclaimed = self.waiting.remove(&None).unwrap_or_default();
        if calls.len() != message.calls.len() {
            unclaimed.extend(message.calls.iter().filter_map(|&id| self.waiting.remove(&Some(id))).flatten());
        }
        for call in &calls {
            let mut results = call.id.and_then(|id| self.waiting.remove(&Some(id))).unwrap_or_default();
            // Such a result may be any call's, so it is withheld if any of them reads outside.
            if call.tool == Tool::Outside || (calls.len() == 1 && results.is_empty()) {
                results.append(&mut unclaimed);
            }
            if call.tool == Tool::Outside {
                self.outside.extend(results.iter().map(|result| (result.age, result.index)));
                changed.extend(results.iter().map(|result| result.age));
            } else if let Some(send) = Send::of_call(call.tool, call.arguments) {
                let outcome = results.last().map_or(Outcome::Unknown, |result| result.outcome);
                self.sends.add_call(age, call.part, call.id, &send, outcome);
            }
        }
        changed
    }
}

struct Call<'a> {
    /// Its place among the parts of its message.
    part: usize,
    id: Option<Mark>,
    tool: Tool,
    arguments: Option<&'a str>,
}

fn calls(message: &Message) -> Few<Call<'_>> {
    let mut calls = Few::new();
    for (part, call) in message.parts.iter().enumerate() {
        if let Part::Call { name, arguments } = call {
            calls.push(Call { part, id: None, tool: Tool::named(name), arguments: arguments.as_deref() });
        }
    }
    // If some calls have no id, nothing says which ids are whose.
    if calls.len() == message.calls.len() {
        calls.iter_mut().zip(&message.calls).for_each(|(call, &id)| call.id = Some(id));
    }
    calls
}
