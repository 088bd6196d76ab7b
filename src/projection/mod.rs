//! Turns the messages that a thread lacks into text within a budget.

mod ahead;
mod blocks;
mod candidates;
mod draft;
mod entry;
mod mask;
mod memo;
mod page;
mod quote;
mod relevance;
mod request;
mod room;
mod select;
mod sparse;
mod tokens;
mod wording;

use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;

pub use self::mask::Masker;
pub use self::relevance::Query;
pub use self::request::{Candidate, Earlier, Place, Request, Standing, Transcripts};
pub use self::room::{Budget, Ceiling, MAX_INPUT_CHARS};
pub use self::tokens::{count_tokens, utf16_length};
pub use self::wording::{ToolTraffic, Wording, body};

use self::candidates::Candidates;
use self::entry::SEPARATOR;
use self::page::{Page, gap_marker};
use self::room::Room;
use self::tokens::recount_tokens;
use crate::transcript::Unavailable;
use crate::transcript::envelope::{CLOSING, OPENING};

const USUAL_TOKEN_BYTES: usize = 5;
const INCOMPLETE: &str = "[some earlier messages could not be read]\n\n";

/// A candidate that travels in the text.
#[derive(Clone, Debug)]
pub struct Kept {
    /// Its index among the candidates.
    pub candidate: usize,
    /// In UTF-16 units of the text.
    pub range: Range<usize>,
    /// Whether part of it was cut out.
    pub clipped: bool,
    /// If recall may send more of it later: the bytes of its body that the thread holds once it has this text.
    pub shown: Option<Vec<Range<usize>>>,
    pub attachments: usize,
    pub attachable: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tokens {
    pub used: usize,
    pub budget: usize,
    pub exact: bool,
}

pub enum Projection {
    /// Nothing is owed, and nothing that is left out needs sending.
    Needless(Tokens),
    /// The budget cannot hold a useful part of the last exchange that is owed.
    NoRoom(Tokens),
    Made(Envelope),
}

#[derive(Default)]
pub struct Envelope {
    /// The envelope and the prompt.
    pub text: String,
    /// The quoted messages within it, in bytes.
    pub context: Range<usize>,
    /// Oldest first.
    pub kept: Vec<Kept>,
    pub tokens: Tokens,
    pub secrets_masked: usize,
    pub withheld: usize,
}

/// `candidates` are oldest first. With none to send, it reads nothing and counts no tokens.
pub fn project(
    all: &[Candidate],
    transcripts: &mut Transcripts,
    request: &Request,
) -> Result<Projection, Unavailable> {
    let owed: Vec<usize> = (0..all.len()).filter(|&index| all[index].standing == Standing::Owed).collect();
    if owed.is_empty() && !request.is_incomplete {
        let budget = request.budget.allowance(|| request.prompt.len());
        return Ok(Projection::Needless(Tokens { used: 0, budget, exact: false }));
    }
    let mut counter = ahead::Counter::default();
    let mut candidates =
        Candidates::new(owed.iter().map(|&index| &all[index]).collect(), transcripts, request.wording);
    let opening = [OPENING, if request.is_incomplete { INCOMPLETE } else { "" }].concat();
    let room = |is_exact| Room::new(&request.budget, request.most_tokens, &opening, request.prompt, is_exact);

    // A history that fits in bytes needs no tokenizer.
    let rough = room(false);
    let least_bytes: usize = (0..candidates.count()).map(|index| candidates.row(index).bytes as usize).sum();
    if least_bytes <= rough.tokens
        && let Some(page) = Page::whole(rough, &mut candidates, &[])?
    {
        return print(&page, &mut candidates, opening, request.prompt, &owed);
    }

    let exact = room(true);
    let selected = select::select(&mut candidates, exact, &mut counter)?;
    // The helper ends while the page is printed.
    let _helper = counter.dismiss();
    let measured: Vec<usize> =
        selected.iter().flat_map(|page| page.blocks.iter().map(|(index, _)| index)).collect();
    match Page::whole(exact, &mut candidates, &measured)?.or(selected) {
        Some(page) => print(&page, &mut candidates, opening, request.prompt, &owed),
        None => Ok(Projection::NoRoom(Tokens { used: 0, budget: exact.allowance, exact: true })),
    }
}

fn print(
    page: &Page,
    candidates: &mut Candidates,
    mut text: String,
    prompt: &str,
    owed: &[usize],
) -> Result<Projection, Unavailable> {
    let tokens =
        Tokens { used: page.room.envelope_tokens, budget: page.room.allowance, exact: page.room.is_exact };
    let mut projection = Envelope { tokens, ..Envelope::default() };
    let mut length = text.len();
    text.reserve(page.blocks.iter().map(|(_, block)| block.tokens).sum::<usize>() * USUAL_TOKEN_BYTES);
    let mut next = 0;
    let mut markers = HashMap::default();
    let end = (candidates.count(), None);
    for (index, block) in page.blocks.iter().map(|(index, block)| (index, Some(block))).chain([end]) {
        if index > next {
            let (marker, tokens) = markers.entry(index - next).or_insert_with_key(|&missing| {
                let marker = gap_marker(missing);
                let tokens = recount_tokens(&marker);
                (marker, tokens)
            });
            projection.tokens.used += *tokens;
            length += marker.len();
            text.push_str(marker);
        }
        let Some(block) = block else { break };
        let draft = candidates.draft(index)?;
        let start = length;
        length += draft.length(block);
        text.push_str(draft.text(block));
        projection.kept.push(Kept {
            candidate: owed[index],
            shown: None,
            range: start..length - SEPARATOR.len(),
            clipped: block.clip.is_some() || draft.lacks_calls,
            attachments: draft.attachments,
            attachable: block.is_attachable,
        });
        projection.tokens.used += block.tokens;
        projection.secrets_masked += draft.secrets;
        next = index + 1;
    }
    projection.context = OPENING.len()..text.len() - SEPARATOR.len();
    projection.text = text + CLOSING + prompt;
    Ok(Projection::Made(projection))
}
