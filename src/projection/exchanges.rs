//! Which candidates belong together: a request with its reply, and a tool call with its results.

use foldhash::HashMap;

use super::request::{Candidate, Index, Transcripts};
use crate::transcript::{Kind, Role, ToolLink};

pub struct Exchanges {
    /// For each candidate, how its exchange ended.
    endings: Vec<Ending>,
    groups: Vec<Membership>,
}

#[derive(Clone, Copy)]
struct Ending {
    answer: Option<Index>,
    last_reply: Option<Index>,
}

/// A candidate's place in its group: a message with tool calls and their results, which travel together.
#[derive(Clone, Copy)]
struct Membership {
    first: Index,
    next: Option<Index>,
}

impl Exchanges {
    pub fn of(candidates: &[Candidate], transcripts: &Transcripts) -> Self {
        Self { endings: endings(candidates), groups: groups(candidates, transcripts) }
    }

    /// What settled the request of this candidate's exchange.
    pub fn answer(&self, index: Index) -> Option<Index> {
        self.endings[index.0].answer
    }

    /// If a person began this candidate's exchange: the answer if it is in words, or else the assistant's last words.
    pub fn last_reply(&self, index: Index) -> Option<Index> {
        self.endings[index.0].last_reply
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
fn endings(candidates: &[Candidate]) -> Vec<Ending> {
    let mut endings = Vec::with_capacity(candidates.len());
    for exchange in candidates.chunk_by(|_, next| !next.kind.opens_exchange()) {
        let (start, end) = (endings.len(), endings.len() + exchange.len());
        let members = || (start..end).map(Index);
        let is_reply = |index: &Index| candidates[index.0].kind == Kind::Reply;
        let answer = members().find(|index| candidates[index.0].is_answer);
        let last_reply = answer.filter(is_reply).or_else(|| members().rfind(is_reply));
        let ending = Ending {
            answer: answer.filter(|_| exchange[0].kind.opens_exchange()),
            last_reply: last_reply.filter(|_| exchange[0].kind == Kind::Ask),
        };
        endings.resize(end, ending);
    }
    endings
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
