//! The messages that a projection chooses from, oldest first, drafted as they are needed.

use std::borrow::Cow;

use super::draft::Draft;
use super::exchanges::Exchanges;
use super::request::{Candidate, Index, Place, Request, Standing, Transcripts};
use super::wording::{body, label};
use crate::transcript::{Kind, Message, Part, Row, Unavailable};

pub struct Candidates<'c, 'a> {
    list: &'c [Candidate],
    pub exchanges: &'c Exchanges,
    transcripts: &'c mut Transcripts<'a>,
    request: &'c Request<'c>,
    /// By index.
    drafts: Vec<Option<Box<Draft>>>,
}

impl<'c, 'a> Candidates<'c, 'a> {
    pub fn new(
        list: &'c [Candidate],
        exchanges: &'c Exchanges,
        transcripts: &'c mut Transcripts<'a>,
        request: &'c Request,
    ) -> Self {
        Self { list, exchanges, transcripts, request, drafts: list.iter().map(|_| None).collect() }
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
        self.transcripts.row(self.get(index).place)
    }

    /// Which of the request's terms it has, a bit for each.
    pub fn terms(&self, index: Index) -> u64 {
        let Place { source, age } = self.get(index).place;
        self.transcripts.of(source).terms(age)
    }

    /// Whether it may have arguments or output, in which secrets are masked.
    pub fn may_be_masked(&self, index: Index) -> bool {
        let Candidate { place: Place { source, age }, kind, .. } = *self.get(index);
        !matches!(kind, Kind::Ask | Kind::Reply | Kind::Summary)
            || !self.transcripts.of(source).tool_links(age).is_empty()
    }

    pub fn message(&mut self, index: Index) -> Result<Cow<'_, Message>, Unavailable> {
        let Place { source, age } = self.get(index).place;
        self.transcripts.of_mut(source).peek(age)
    }

    pub fn draft(&mut self, index: Index) -> Result<&mut Draft, Unavailable> {
        let candidate = self.get(index);
        match &mut self.drafts[index.0] {
            Some(draft) => Ok(draft),
            none => {
                let message = self.transcripts.of_mut(candidate.place.source).message(candidate.place.age)?;
                Ok(none.insert(Box::new(draft(candidate, message, self.request))))
            }
        }
    }

    /// From now on, this candidate is quoted without its tool calls.
    pub fn leave_out_calls(&mut self, index: Index) -> Result<(), Unavailable> {
        let mut message = self.message(index)?.into_owned();
        message.parts.retain(|part| !matches!(part, Part::Call { .. }));
        message.parts.push(Part::Text("(tool calls omitted)".into()));
        let mut draft = draft(self.get(index), message, self.request);
        draft.lacks_calls = true;
        self.drafts[index.0] = Some(Box::new(draft));
        Ok(())
    }
}

fn draft(candidate: &Candidate, message: Message, request: &Request) -> Draft {
    let label = label(&message, candidate.times);
    let attachments = message.parts.iter().filter(|part| matches!(part, Part::Attachment(_))).count();
    let image_tokens = message.images().saturating_mul(request.budget.tokens_per_attachment);
    let held = match &candidate.standing {
        Standing::HeldInPart(ranges) => &ranges[..],
        _ => &[],
    };
    Draft::new(label, body(message, request.wording), attachments, image_tokens, held)
}
