//! Recognising an overflow, and the few shrinking retries after it.

use serde::Serialize;

use crate::projection::count_tokens;
use crate::thread::opened::Opened;
use crate::thread::plan::{Claim, Retry};
use crate::transcript::Mark;

const MOST_RETRIES: u32 = 4;
const FEWEST_TOKENS: usize = 1_000;

/// Codes and sentences that mean an overflow, whatever else the error says. They are in lower case.
const SURE_SIGNS: [&str; 5] = [
    "contextwindowexceeded",
    "context_length_exceeded",
    "ran out of room in the model's context window",
    "input_too_large",
    "input exceeds the maximum length",
];
/// Codex passes a provider's HTTP 400 on as its raw body, in that provider's words.
const PROVIDER_SIGNS: [&str; 12] = [
    "maximum context length",
    "maximum prompt length",
    "context length exceeded",
    "context window exceeded",
    "exceeds the context window",
    "exceeds the available context size",
    "exceeds the maximum number of tokens",
    "exceed context limit",
    "too many tokens",
    "prompt is too long",
    "prompt too long",
    "input is too long",
];
/// A rate limit can speak of too many tokens too, and a new thread would not help it.
const RATE_LIMIT_SIGNS: [&str; 11] = [
    "rate limit",
    "rate_limit",
    "ratelimit",
    "too many requests",
    "toomanyfailedattempts",
    "usagelimit",
    "throttl",
    "quota",
    "per min",
    "per day",
    "please wait",
];

/// `error` is all the text of an error: its message, codes and causes.
pub fn is_overflow(error: &str) -> bool {
    let error = error.to_ascii_lowercase();
    let has_any = |signs: &[&str]| signs.iter().any(|sign| error.contains(sign));
    let has_status_429 = error
        .split(|c: char| !c.is_ascii_alphanumeric() && c != ',')
        .any(|word| word.trim_end_matches(',') == "429");
    has_any(&SURE_SIGNS) || has_any(&PROVIDER_SIGNS) && !has_any(&RATE_LIMIT_SIGNS) && !has_status_429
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

/// The retry after an attempt that overflowed. `sent` is the text of its plan.
pub fn retry_after(claim: &Claim, sent: &str, turn_id: Option<&str>) -> Result<Retry, Failure> {
    // A resumed thread overflowed on what it held, so the first retry gets the full budget.
    let added = claim.thread.opened.is_empty().then(|| count_tokens(claim.promise.payload.added_to(sent)));
    if claim.retries >= MOST_RETRIES || added.is_some_and(|added| added <= FEWEST_TOKENS) {
        return Err(Failure::ContextOverflow);
    }
    let turn = &claim.promise.turn;
    Ok(Retry {
        attempt: claim.retries + 1,
        transient: claim.thread.opened == Opened::Transient,
        most_tokens: added.map(|added| FEWEST_TOKENS.max(added / 2)),
        turns: turn.attempts.iter().copied().chain(turn_id.map(Mark::of)).collect(),
        key: turn.key,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overflow_is_told_from_a_rate_limit() {
        for (error, expected) in [
            ("contextWindowExceeded", true),
            ("This model's maximum context length is 131072 tokens. You requested 140,429 tokens.", true),
            ("Too many tokens in the request", true),
            ("prompt is too long: 210000 tokens > 200000 maximum", true),
            ("Rate limit reached: too many tokens per minute", false),
            ("unexpected status 429: too many tokens", false),
            ("ThrottlingException: Too many tokens, please wait before trying again.", false),
            ("no rollout found", false),
        ] {
            assert_eq!(is_overflow(error), expected, "{error}");
        }
    }
}
