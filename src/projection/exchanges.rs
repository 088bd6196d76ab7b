//! Which candidates belong together: a request with its reply, and a tool call with its results.

use foldhash::HashMap;

use super::request::{Candidate, Index, Transcripts};
use crate::transcript::{Kind, Role, ToolLink};

pub struct Exchanges {
    /// For each candidate in an exchange that a person began: the last reply of that exchange.
    replies: Vec<Option<Reply>>,
    groups: Vec<Membership>,
}

#[derive(Clone, Copy)]
struct Reply {
    index: Index,
    /// "Let me look", with a tool call, is no answer yet.
    is_answer: bool,
}

/// A candidate's place in its group: a message with tool calls and their results, which travel together.
#[derive(Clone, Copy)]
struct Membership {
    first: Index,
    next: Option<Index>,
}

impl Exchanges {
    pub fn of(candidates: &[Candidate], transcripts: &Transcripts) -> Self {
        Self { replies: last_replies(candidates, transcripts), groups: groups(candidates, transcripts) }
    }

    /// The last reply of this candidate's exchange, if a person began it.
    pub fn last_reply(&self, index: Index) -> Option<Index> {
        self.replies[index.0].map(|reply| reply.index)
    }

    /// The same, unless the assistant had more to do.
    pub fn answer(&self, index: Index) -> Option<Index> {
        self.replies[index.0].filter(|reply| reply.is_answer).map(|reply| reply.index)
    }

    /// The candidate and those that travel with it, in order.
    pub fn group(&self, index: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(Some(self.groups[index.0].first), |member| self.groups[member.0].next)
    }
}

fn tool_links<'t>(candidate: &Candidate, transcripts: &'t Transcripts) -> &'t [ToolLink] {
    transcripts.of(candidate.place.source).tool_links(candidate.place.age)
}

/// An automatic prompt begins an exchange of its own, so what the assistant says then answers no request.
fn last_replies(candidates: &[Candidate], transcripts: &Transcripts) -> Vec<Option<Reply>> {
    let mut replies = Vec::with_capacity(candidates.len());
    for exchange in candidates.chunk_by(|_, next| !next.kind.opens_exchange()) {
        let start = replies.len();
        let last = exchange.iter().rposition(|candidate| candidate.kind == Kind::Reply);
        let reply = last.filter(|_| exchange[0].kind == Kind::Ask).map(|offset| Reply {
            index: Index(start + offset),
            is_answer: tool_links(&exchange[offset], transcripts).is_empty(),
        });
        replies.resize(start + exchange.len(), reply);
    }
    replies
}

/// Joins each result to the message that made its call, if the two have the same standing.
fn groups(candidates: &[Candidate], transcripts: &Transcripts) -> Vec<Membership> {
    let mut groups: Vec<Membership> = Vec::with_capacity(candidates.len());
    let mut last_members: Vec<Index> = (0..candidates.len()).map(Index).collect();
    let mut callers = HashMap::default();
    let mut previous_role = None;
    for (index, candidate) in (0..).map(Index).zip(candidates) {
        let mut caller = None;
        for link in tool_links(candidate, transcripts).iter().rev() {
            if link.is_call {
                callers.insert(link.id, index);
            } else if let Some(found) = callers.remove(&link.id).filter(|&found| found != index) {
                caller.get_or_insert(found);
            }
        }
        // A result without an id belongs to the message before it.
        let role = transcripts.row(candidate.place).role;
        if role == Role::ToolResult && previous_role == Some(Role::Assistant) {
            caller.get_or_insert(Index(index.0 - 1));
        }
        let first = match caller {
            Some(caller) if candidates[caller.0].standing == candidate.standing => groups[caller.0].first,
            _ => index,
        };
        if first != index {
            let last = std::mem::replace(&mut last_members[first.0], index);
            groups[last.0].next = Some(index);
        }
        groups.push(Membership { first, next: None });
        previous_role = Some(role);
    }
    groups
}
