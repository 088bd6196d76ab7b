//! Turns the messages that a thread lacks into text within a budget: candidates ─select→ selection ─render→ envelope.

mod budget;
mod candidates;
mod dates;
mod draft;
mod examine;
mod exchanges;
mod instructions;
mod limits;
mod markers;
mod mask;
mod priorities;
mod quote;
mod ranges;
mod relevance;
mod relevant;
mod render;
mod request;
mod select;
mod selection;
mod selector;
mod size;
#[cfg(test)]
mod tests;
mod tokens;
mod wording;

pub use self::budget::{Budget, Ceiling, MAX_INPUT_CHARS};
pub use self::mask::Masker;
pub use self::relevance::Query;
pub use self::render::{Envelope, Kept, Tokens};
pub use self::request::{Candidate, Earlier, Place, Request, Standing, Transcripts};
pub use self::tokens::{count_tokens, utf16_length};
pub use self::wording::{ToolTraffic, Wording, body};

use self::candidates::Candidates;
use self::exchanges::Exchanges;
use self::markers::Markers;
use self::render::render;
use self::select::{Choice, select};
use self::size::Measure;
use crate::transcript::Unavailable;

pub enum Projection {
    /// Nothing is owed, and nothing that is left out needs sending.
    Needless(Tokens),
    /// The budget cannot hold a useful part of the last exchange that is owed.
    NoRoom(Tokens),
    Made(Envelope),
}

/// `candidates` are oldest first. With none to send, it reads nothing and counts no tokens.
pub fn project(
    candidates: &[Candidate],
    transcripts: &mut Transcripts,
    request: &Request,
) -> Result<Projection, Unavailable> {
    let rough_budget = request.budget.allowance(request.ceiling, request.prompt.len());
    let exchanges = Exchanges::of(candidates, transcripts);
    let markers = Markers::new(candidates, &exchanges, request, rough_budget);
    let candidates = Candidates::new(candidates, &exchanges, transcripts, request);
    Ok(match select(candidates, &markers, request)? {
        Choice::Nothing => Projection::Needless(Tokens { used: 0, budget: rough_budget, exact: false }),
        Choice::NoRoom { budget } => Projection::NoRoom(Tokens { used: 0, budget, exact: true }),
        Choice::Selected { selection, budget, envelope_tokens } => {
            let used = envelope_tokens + selection.size().tokens;
            let tokens = Tokens { used, budget, exact: selection.measure() == Measure::Tokens };
            Projection::Made(render(&selection, request.prompt, tokens))
        }
    })
}
