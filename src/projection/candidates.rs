//! The messages that a projection chooses from, oldest first, drafted as they are needed.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::draft::Draft;
use super::request::{Candidate, Place, Request, Standing, Transcripts};
use super::wording::{body, label};
use crate::transcript::{Kind, Message, Part, Role, Row, Unavailable};

/// A candidate's place in the list. A greater one is newer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Index(pub usize);

/// A candidate's place in its group: a message with tool calls and their results, which travel together.
#[derive(Clone, Copy)]
struct Membership {
    first: Index,
    next: Option<Index>,
}

pub struct Candidates<'c, 'a> {
    list: &'c [Candidate],
    transcripts: &'c mut Transcripts<'a>,
    request: &'c Request<'c>,
    groups: Vec<Membership>,
    drafts: HashMap<Index, Draft>,
}

impl<'c, 'a> Candidates<'c, 'a> {
    pub fn new(list: &'c [Candidate], transcripts: &'c mut Transcripts<'a>, request: &'c Request) -> Self {
        let groups = group_tool_traffic(list, transcripts);
        Self { list, transcripts, request, groups, drafts: HashMap::default() }
    }

    pub fn get(&self, index: Index) -> &'c Candidate {
        &self.list[index.0]
    }

    pub fn indices(&self) -> impl DoubleEndedIterator<Item = Index> + use<> {
        (0..self.list.len()).map(Index)
    }

    pub fn with_standing(&self, standing: &Standing) -> Vec<Index> {
        self.indices().filter(|&index| self.get(index).standing == *standing).collect()
    }

    pub fn row(&self, index: Index) -> &Row {
        let Place { source, age } = self.get(index).place;
        &self.transcripts.of(source).rows()[age.index()]
    }

    /// Which of the request's terms it has, a bit for each.
    pub fn terms(&self, index: Index) -> u64 {
        let Place { source, age } = self.get(index).place;
        self.transcripts.of(source).terms(age)
    }

    pub fn is_tool_traffic(&self, index: Index) -> bool {
        matches!(self.get(index).kind, Kind::Tool | Kind::BulkyOutput)
    }

    /// Whether it may have arguments or output, in which secrets are masked.
    pub fn may_be_masked(&self, index: Index) -> bool {
        let Candidate { place: Place { source, age }, kind, .. } = *self.get(index);
        !matches!(kind, Kind::Ask | Kind::Reply | Kind::Summary)
            || !self.transcripts.of(source).tool_links(age).is_empty()
    }

    /// The candidate and those that travel with it, in order.
    pub fn group(&self, index: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(Some(self.groups[index.0].first), |member| self.groups[member.0].next)
    }

    pub fn message(&mut self, index: Index) -> Result<Message, Unavailable> {
        let Place { source, age } = self.get(index).place;
        self.transcripts.of_mut(source).message(age)
    }

    pub fn draft(&mut self, index: Index) -> Result<&mut Draft, Unavailable> {
        let candidate = self.get(index);
        match self.drafts.entry(index) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => {
                let message = self.transcripts.of_mut(candidate.place.source).message(candidate.place.age)?;
                Ok(entry.insert(draft(candidate, message, self.request)))
            }
        }
    }

    /// From now on, this candidate is quoted without its tool calls.
    pub fn leave_out_calls(&mut self, index: Index) -> Result<(), Unavailable> {
        let mut message = self.message(index)?;
        message.parts.retain(|part| !matches!(part, Part::Call { .. }));
        message.parts.push(Part::Text("(tool calls omitted)".into()));
        let mut draft = draft(self.get(index), message, self.request);
        draft.lacks_calls = true;
        self.drafts.insert(index, draft);
        Ok(())
    }
}

fn draft(candidate: &Candidate, message: Message, request: &Request) -> Draft {
    let label = label(&message, candidate.times);
    let attachments = message.parts.iter().filter(|part| matches!(part, Part::Attachment(_))).count();
    let image_tokens = attachments.saturating_mul(request.budget.tokens_per_attachment);
    let held = match &candidate.standing {
        Standing::HeldInPart(ranges) => &ranges[..],
        _ => &[],
    };
    Draft::new(label, body(message, request.wording), attachments, image_tokens, held)
}

/// Joins each result to the message that made its call, if the two have the same standing.
fn group_tool_traffic(list: &[Candidate], transcripts: &Transcripts) -> Vec<Membership> {
    let mut groups: Vec<Membership> = Vec::with_capacity(list.len());
    let mut last_members: Vec<Index> = (0..list.len()).map(Index).collect();
    let mut callers = HashMap::default();
    let mut previous_role = None;
    for (index, candidate) in (0..).map(Index).zip(list) {
        let (transcript, age) = (transcripts.of(candidate.place.source), candidate.place.age);
        let role = transcript.rows()[age.index()].role;
        let mut caller = None;
        for link in transcript.tool_links(age).iter().rev() {
            if link.is_call {
                callers.insert(link.id, index);
            } else if let Some(found) = callers.remove(&link.id).filter(|&found| found != index) {
                caller.get_or_insert(found);
            }
        }
        // A result without an id belongs to the message before it.
        if role == Role::ToolResult && previous_role == Some(Role::Assistant) {
            caller.get_or_insert(Index(index.0 - 1));
        }
        let first = match caller {
            Some(caller) if list[caller.0].standing == candidate.standing => groups[caller.0].first,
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
