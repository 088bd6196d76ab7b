//! Finds the requests whose reply is in the file but not on the conversation's branch. That happens when two
//! writers append to the same parent.

use foldhash::HashSet;

use super::entry::{Entry, Parent};
use crate::transcript::mark::Mark;
use crate::transcript::message::{Message, Part, Role};

/// It sees the file backwards, so it meets every reply before its request.
#[derive(Default)]
pub struct Replies {
    /// The entries that lead on to a reply, on whichever branch, with no request in between.
    lead_to_a_reply: HashSet<Mark>,
    /// Whether the branch has a reply since the last request that was met on it.
    is_answered_on_the_branch: bool,
}

impl Replies {
    /// Takes note of any entry of the file.
    pub fn meet(&mut self, entry: &Entry) {
        if entry.message.as_ref().is_some_and(is_request) {
            return;
        }
        let leads_on = entry.id.is_some_and(|id| self.lead_to_a_reply.remove(&id));
        if let Parent::Id(parent) = entry.parent
            && (leads_on || entry.message.as_ref().is_some_and(is_reply))
        {
            self.lead_to_a_reply.insert(parent);
        }
    }

    /// Takes the next older entry of the branch, and marks it if it is such a request.
    pub fn follow(&mut self, entry: &mut Entry) {
        let Some(message) = &mut entry.message else { return };
        if is_request(message) {
            let is_answered = entry.id.is_some_and(|id| self.lead_to_a_reply.remove(&id));
            message.has_lost_reply = is_answered && !self.is_answered_on_the_branch;
            self.is_answered_on_the_branch = false;
        } else if is_reply(message) {
            self.is_answered_on_the_branch = true;
        }
    }
}

fn is_request(message: &Message) -> bool {
    message.role == Role::User
}

/// Words beside a tool call only announce it.
fn is_reply(message: &Message) -> bool {
    let has_words = message.parts.iter().any(|part| matches!(part, Part::Text(_)));
    message.role == Role::Assistant && has_words && message.calls.is_empty() && !message.failed
}
