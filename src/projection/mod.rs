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
mod room;
mod select;
mod sparse;
mod tokens;
mod wording;

use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;

pub use self::ahead::HeadStart;
pub use self::candidates::{Origin, Place, Portion};
pub use self::mask::Masker;
pub use self::relevance::Query;
pub use self::room::{Budget, MAX_INPUT_CHARS};
pub use self::tokens::{count_tokens, utf16_length};
pub use self::wording::body;

use self::candidates::Candidates;
use self::entry::SEPARATOR;
use self::page::{Page, gap_marker};
use self::room::Room;
use self::tokens::recount_tokens;
use crate::transcript::Unavailable;
use crate::transcript::envelope::{CLOSING, OPENING};

const USUAL_TOKEN_BYTES: usize = 5;
const INCOMPLETE: &str = "[some earlier messages could not be read]\n\n";

pub struct Request<'a> {
    pub prompt: &'a str,
    pub budget: Budget,
    /// A retry's limit, which only ever lowers the budget.
    pub most_tokens: Option<usize>,
    pub masker: &'a Masker,
    /// Whether to tell the model that the history has holes that cannot be counted.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug)]
pub struct Kept {
    pub place: Place,
    /// In UTF-16 units.
    pub range: Range<usize>,
    pub clipped: bool,
    pub attachments: usize,
    pub attachable: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tokens {
    pub used: usize,
    pub budget: usize,
    pub exact: bool,
}

#[derive(Default)]
pub struct Projection {
    /// The envelope and the prompt. `None` if the budget holds nothing useful.
    pub text: Option<String>,
    /// The quoted messages within it, in bytes.
    pub context: Range<usize>,
    pub kept: Vec<Kept>,
    pub omitted: Vec<Place>,
    pub tokens: Tokens,
    pub secrets_masked: usize,
}

pub fn project(
    portions: Vec<Portion>,
    request: &Request,
    start: HeadStart,
) -> Result<Projection, Unavailable> {
    let HeadStart { mut counter, drafts } = start;
    let mut candidates = Candidates::new(portions, request.masker);
    candidates.adopt(drafts);
    let opening = [OPENING, if request.is_incomplete { INCOMPLETE } else { "" }].concat();
    let room = |is_exact| Room::new(&request.budget, request.most_tokens, &opening, request.prompt, is_exact);

    // A history that fits in bytes needs no tokenizer.
    let rough = room(false);
    let least_bytes: usize = (0..candidates.count()).map(|index| candidates.row(index).bytes as usize).sum();
    if least_bytes <= rough.tokens
        && let Some(page) = Page::whole(rough, &mut candidates, &[])?
    {
        return print(&page, &mut candidates, opening, request.prompt);
    }

    let exact = room(true);
    let selected = select::select(&mut candidates, exact, &mut counter)?;
    // The helper ends while the page is printed.
    let _helper = counter.dismiss();
    let measured: Vec<usize> =
        selected.iter().flat_map(|page| page.blocks.iter().map(|(index, _)| index)).collect();
    match Page::whole(exact, &mut candidates, &measured)?.or(selected) {
        Some(page) => print(&page, &mut candidates, opening, request.prompt),
        None => Ok(Projection {
            omitted: (0..candidates.count()).map(|index| candidates.place(index)).collect(),
            tokens: Tokens { used: 0, budget: exact.allowance, exact: true },
            ..Projection::default()
        }),
    }
}

fn print(
    page: &Page,
    candidates: &mut Candidates,
    mut text: String,
    prompt: &str,
) -> Result<Projection, Unavailable> {
    let tokens =
        Tokens { used: page.room.envelope_tokens, budget: page.room.allowance, exact: page.room.is_exact };
    let mut projection =
        Projection { tokens, omitted: Vec::with_capacity(candidates.count()), ..Projection::default() };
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
            projection.omitted.extend((next..index).map(|index| candidates.place(index)));
            projection.tokens.used += *tokens;
            length += marker.len();
            text.push_str(marker);
        }
        let Some(block) = block else { break };
        let place = candidates.place(index);
        let draft = candidates.draft(index)?;
        let start = length;
        length += draft.length(block);
        text.push_str(draft.text(block));
        projection.kept.push(Kept {
            place,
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
    projection.text = Some(text + CLOSING + prompt);
    Ok(projection)
}
