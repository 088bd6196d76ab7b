//! Recognising an overflow, and the few shrinking retries after it.

use serde::{Deserialize, Serialize};

use super::plan::Opened;
use super::receipt::Claim;
use crate::projection::count_tokens;
use crate::transcript::Mark;

const MOST_RETRIES: u32 = 4;
const FEWEST_TOKENS: usize = 1_000;

/// In lower case. Older Codex releases pass an HTTP 400 on as its raw body, under the kind `other`.
const SIGNS: [&str; 6] = [
    "contextwindowexceeded",
    "context_length_exceeded",
    "ran out of room in the model's context window",
    "exceeds the context window",
    "input_too_large",
    "input exceeds the maximum length",
];

/// `error` is all the text of an error: its message, codes and causes.
pub fn is_overflow(error: &str) -> bool {
    let error = error.to_ascii_lowercase();
    SIGNS.iter().any(|sign| error.contains(sign))
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Retry {
    pub attempt: u32,
    pub transient: bool,
    pub(super) most_tokens: Option<usize>,
    /// The turns that overflowed, and the key of their request.
    pub(super) turns: Vec<Mark>,
    pub(super) key: Option<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Failure {
    #[error(
        "the context window overflowed on a new thread, however far its history was cut; shorten the request or the instructions, or check the window's size"
    )]
    ContextOverflow,
    #[error(
        "the context window overflowed after the turn had acted, so it was not repeated; the next turn gets a new thread"
    )]
    OverflowAfterAction,
    #[error("the context window overflowed on a thread that must be kept; compact or release the thread")]
    ThreadNotReplaceable,
    #[error(
        "the context window overflowed after a newer attempt had taken the conversation over; send the request again"
    )]
    AttemptSuperseded,
}

impl Retry {
    pub(super) fn after(claim: &Claim, sent: &str, turn_id: Option<&str>) -> Result<Self, Failure> {
        // A resumed thread overflowed on what it held, so the first retry gets the full budget.
        let most_tokens = (!claim.thread.opened.has_history())
            .then(|| count_tokens(sent.get(..claim.prompt_start).unwrap_or_default()));
        if claim.retries >= MOST_RETRIES || most_tokens.is_some_and(|sent| sent <= FEWEST_TOKENS) {
            return Err(Failure::ContextOverflow);
        }
        Ok(Self {
            attempt: claim.retries + 1,
            transient: claim.thread.opened == Opened::Transient,
            most_tokens: most_tokens.map(|sent| FEWEST_TOKENS.max(sent / 2)),
            turns: claim.turn.attempts.iter().copied().chain(turn_id.map(Mark::of)).collect(),
            key: claim.turn.key,
        })
    }
}
