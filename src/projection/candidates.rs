//! The messages that a thread lacks, oldest first, drafted as they are needed.

use foldhash::HashMap;
use serde::Serialize;

use super::draft::Draft;
use super::mask::Masker;
use super::sparse::Sparse;
use crate::transcript::{Kind, Role, Row, Transcript, Unavailable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    Engine,
    History,
}

/// Where a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub source: Origin,
    pub age: u32,
}

/// Some rows of one transcript, oldest first.
pub struct Portion<'t, 'a> {
    pub origin: Origin,
    pub transcript: &'t mut Transcript<'a>,
    pub rows: Vec<u32>,
}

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
    portions: Vec<Portion<'t, 'a>>,
    masker: &'t Masker,
    links: Vec<Link>,
    drafts: Sparse<Draft>,
}

impl<'t, 'a> Candidates<'t, 'a> {
    pub fn new(portions: Vec<Portion<'t, 'a>>, masker: &'t Masker) -> Self {
        let mut links = Vec::with_capacity(portions.iter().map(|portion| portion.rows.len()).sum());
        for portion in &portions {
            link_units(portion, &mut links);
        }
        let drafts = Sparse::new(links.len());
        Self { portions, masker, links, drafts }
    }

    /// Takes over drafts that were made of rows of the history, which is the last portion.
    pub fn adopt(&mut self, drafts: Vec<(u32, Draft)>) {
        let Some(history) = self.portions.last().filter(|portion| portion.origin == Origin::History) else {
            return;
        };
        let first = self.links.len() - history.rows.len();
        for (row, draft) in drafts {
            if let Ok(index) = history.rows.binary_search_by(|other| row.cmp(other)) {
                *self.drafts.slot(first + index) = Some(draft);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.links.len()
    }

    /// The portion that a candidate is in, and its row there.
    fn locate(&self, mut index: usize) -> (usize, usize) {
        let mut portion = 0;
        while index >= self.portions[portion].rows.len() {
            index -= self.portions[portion].rows.len();
            portion += 1;
        }
        (portion, self.portions[portion].rows[index] as usize)
    }

    pub fn row(&self, index: usize) -> &Row {
        let (portion, row) = self.locate(index);
        &self.portions[portion].transcript.rows()[row]
    }

    pub fn place(&self, index: usize) -> Place {
        Place { source: self.portions[self.locate(index).0].origin, age: self.row(index).age }
    }

    /// Which of the request's terms it has.
    pub fn terms(&self, index: usize) -> u64 {
        let (portion, row) = self.locate(index);
        self.portions[portion].transcript.note(row)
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
        let (portion, row) = self.locate(index);
        let draft = Draft::without_calls(self.portions[portion].transcript.message(row)?, self.masker);
        *self.drafts.slot(index) = Some(draft);
        Ok(())
    }

    pub fn draft(&mut self, index: usize) -> Result<&mut Draft, Unavailable> {
        let (portion, row) = self.locate(index);
        Ok(match self.drafts.slot(index) {
            Some(draft) => draft,
            slot => slot.insert(Draft::new(self.portions[portion].transcript.message(row)?, self.masker)),
        })
    }
}

fn link_units(portion: &Portion, links: &mut Vec<Link>) {
    let rows = portion.transcript.rows();
    let mut tool_links = portion.transcript.tool_links().iter().rev().peekable();
    let mut callers = HashMap::default();
    let mut previous_role = None;
    for &row in &portion.rows {
        let index = links.len() as u32;
        let role = rows[row as usize].role;
        let mut caller = None;
        while let Some(link) = tool_links.next_if(|link| link.row >= row) {
            match link.is_call {
                _ if link.row > row => {}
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
}
