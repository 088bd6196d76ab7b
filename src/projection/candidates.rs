//! The messages that a thread lacks, oldest first, drafted as they are needed.

use foldhash::HashMap;

use super::draft::Draft;
use super::request::{Candidate, Place, Transcripts};
use super::sparse::Sparse;
use super::wording::Wording;
use crate::transcript::{Kind, Role, Row, Unavailable};

/// A tool call and its results make one unit, which is kept or left out together.
#[derive(Clone, Copy)]
struct Link {
    /// `None` for a result whose call was left out.
    first: Option<u32>,
    next: Option<u32>,
    /// Only the first member knows it.
    last: u32,
}

pub struct Candidates<'t, 'a> {
    list: Vec<&'t Candidate>,
    transcripts: &'t mut Transcripts<'a>,
    wording: &'t Wording,
    links: Vec<Link>,
    drafts: Sparse<Draft>,
}

impl<'t, 'a> Candidates<'t, 'a> {
    pub fn new(list: Vec<&'t Candidate>, transcripts: &'t mut Transcripts<'a>, wording: &'t Wording) -> Self {
        let links = link_units(&list, transcripts);
        let drafts = Sparse::new(links.len());
        Self { list, transcripts, wording, links, drafts }
    }

    pub fn count(&self) -> usize {
        self.links.len()
    }

    pub fn row(&self, index: usize) -> &Row {
        let Place { source, age } = self.list[index].place;
        &self.transcripts.of(source).rows()[age.index()]
    }

    /// Which of the request's terms it has.
    pub fn terms(&self, index: usize) -> u64 {
        let Place { source, age } = self.list[index].place;
        self.transcripts.of(source).terms(age)
    }

    pub fn of_kind(&self, kind: Kind) -> Vec<usize> {
        (0..self.count()).filter(|&index| self.row(index).kind == kind).collect()
    }

    /// The candidates that stand or fall with this one, in order.
    pub fn unit(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.links[index].first.map(|first| first as usize), |&member| {
            self.next_in_unit(member)
        })
    }

    pub fn next_in_unit(&self, member: usize) -> Option<usize> {
        self.links[member].next.map(|next| next as usize)
    }

    /// Keeps a message's words, and leaves out its tool calls and the rest of its unit.
    pub fn isolate(&mut self, index: usize) -> Result<(), Unavailable> {
        for member in self.unit(index).collect::<Vec<_>>() {
            self.links[member] =
                Link { first: (member == index).then_some(index as u32), next: None, last: member as u32 };
        }
        let Place { source, age } = self.list[index].place;
        let draft = Draft::without_calls(self.transcripts.of_mut(source).message(age)?, self.wording);
        *self.drafts.slot(index) = Some(draft);
        Ok(())
    }

    pub fn draft(&mut self, index: usize) -> Result<&mut Draft, Unavailable> {
        let Place { source, age } = self.list[index].place;
        Ok(match self.drafts.slot(index) {
            Some(draft) => draft,
            slot => slot.insert(Draft::new(self.transcripts.of_mut(source).message(age)?, self.wording)),
        })
    }
}

fn link_units(list: &[&Candidate], transcripts: &Transcripts) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::with_capacity(list.len());
    let mut callers = HashMap::default();
    let mut previous_role = None;
    for candidate in list {
        let (transcript, age) = (transcripts.of(candidate.place.source), candidate.place.age);
        let index = links.len() as u32;
        let role = transcript.rows()[age.index()].role;
        let mut caller = None;
        for link in transcript.tool_links(age).iter().rev() {
            match link.is_call {
                true => drop(callers.insert(link.id, index)),
                false => caller = caller.or(callers.remove(&link.id).filter(|&caller| caller != index)),
            }
        }
        // A result without an id belongs to the message before it.
        let neighbour =
            (role == Role::ToolResult && previous_role == Some(Role::Assistant)).then(|| index - 1);
        let first = caller.or(neighbour).and_then(|caller| links[caller as usize].first).unwrap_or(index);
        if first != index {
            let last = std::mem::replace(&mut links[first as usize].last, index);
            links[last as usize].next = Some(index);
        }
        links.push(Link { first: Some(first), next: None, last: index });
        previous_role = Some(role);
    }
    links
}
