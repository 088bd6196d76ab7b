//! What a request's budget leaves for messages, once the envelope is paid for.

use super::budget::{Budget, Ceiling};
use super::request::{Earlier, Request};
use super::size::{Measure, Size};
use crate::transcript::envelope::{CLOSING, OPENING};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The tokens that may be added to the prompt for what is owed, envelope included.
    pub owed: usize,
    /// The same for what is left out. An envelope that holds both may take the greater of the two.
    pub earlier: usize,
    /// The tokens of the envelope itself.
    pub envelope: usize,
    chars: usize,
}

impl Limits {
    pub fn of(request: &Request, measure: Measure) -> Self {
        let Request { budget, prompt, .. } = request;
        let prompt_tokens = measure.tokens(prompt);
        let allowance = |ceiling| budget.allowance(ceiling, prompt_tokens);
        let earlier = match request.earlier {
            Earlier::Recall | Earlier::Introduction => budget.recall_allowance(prompt_tokens),
            Earlier::Restoration => allowance(Ceiling::Small),
            Earlier::TopUp { spent } => {
                // What was spent is part of the thread now, and must not count twice.
                let as_new = Budget { thread_tokens: budget.thread_tokens.saturating_sub(spent), ..*budget };
                let rest = as_new.allowance(Ceiling::Opening, prompt_tokens).saturating_sub(spent);
                rest.min(allowance(Ceiling::Opening)).max(budget.recall_allowance(prompt_tokens))
            }
        };
        let most = request.most_tokens.unwrap_or(usize::MAX);
        Self {
            owed: allowance(request.ceiling).min(most),
            earlier: earlier.min(most),
            envelope: measure.tokens(OPENING) + closing_tokens(prompt, prompt_tokens, measure),
            chars: budget.spare_chars(prompt).unwrap_or(0).saturating_sub(OPENING.len() + CLOSING.len()),
        }
    }

    /// What may stand between the envelope's tags if so many tokens may be added.
    pub fn room(&self, tokens: usize) -> Size {
        let tokens = tokens.saturating_sub(self.envelope);
        Size { tokens, chars: if tokens > 0 { self.chars } else { 0 } }
    }
}

fn closing_tokens(prompt: &str, prompt_tokens: usize, measure: Measure) -> usize {
    let alone = measure.tokens(CLOSING);
    // Blanks or slashes at the start of the prompt join the envelope's last token, which can cost more.
    if prompt.starts_with(|c: char| c.is_whitespace() || c == '/') {
        return alone.max(measure.tokens(&[CLOSING, prompt].concat()).saturating_sub(prompt_tokens));
    }
    alone
}
