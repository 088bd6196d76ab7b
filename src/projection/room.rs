//! How much may be added to a prompt.

use super::tokens::recount_tokens;
use crate::transcript::envelope::CLOSING;

/// Codex refuses a turn whose text has more Unicode scalar values than this.
pub const MAX_INPUT_CHARS: usize = 1 << 20;
const DEFAULT_TOKENS: usize = 8_000;
/// Fewer would hold little but the envelope.
const FEWEST_TOKENS: usize = 100;

#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub context_window_tokens: Option<usize>,
    pub max_context_tokens: Option<usize>,
    pub max_recall_tokens: Option<usize>,
    pub reserved_tokens: usize,
    pub reserved_chars: usize,
    pub thread_tokens: usize,
    pub tokens_per_attachment: usize,
}

/// The occasion that sets the default budget for what a thread is owed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ceiling {
    /// A new thread, or a catch-up.
    Opening,
    Assembly,
    Transient,
    /// A background turn, or a thread that is adopted without an answered turn.
    Small,
}

impl Budget {
    /// The tokens that may be added to a prompt of so many.
    pub fn allowance(&self, prompt_tokens: impl FnOnce() -> usize) -> usize {
        let Some(window) = self.context_window_tokens else {
            return self.max_context_tokens.unwrap_or(DEFAULT_TOKENS);
        };
        let free = window.saturating_sub(self.thread_tokens);
        let taken = prompt_tokens() + self.reserved_tokens;
        match self.max_context_tokens {
            Some(most) => most.min(free.saturating_sub(taken)),
            // A thread that starts full would be rotated, and projected into again, at every turn.
            None if taken + FEWEST_TOKENS <= free / 2 => free / 2 - taken,
            // The request alone takes that half, which is no reason to send it without context.
            None => DEFAULT_TOKENS.min(free.saturating_sub(taken) / 4),
        }
    }

    /// The characters that may be added to a prompt, or `None` if it is too long already.
    pub fn spare_chars(&self, prompt: &str) -> Option<usize> {
        MAX_INPUT_CHARS.checked_sub(prompt.chars().count() + self.reserved_chars)
    }
}

/// What is left for messages once the envelope is paid for.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub tokens: usize,
    pub chars: usize,
    pub tokens_per_attachment: usize,
    /// If not, bytes stand in for tokens: a text never has more tokens than bytes.
    pub is_exact: bool,
    pub allowance: usize,
    pub envelope_tokens: usize,
}

impl Room {
    /// `most` is a retry's limit, and `opening` is the envelope's text before the first message.
    pub fn new(budget: &Budget, most: Option<usize>, opening: &str, prompt: &str, is_exact: bool) -> Self {
        let measure = if is_exact { recount_tokens } else { str::len };
        let allowance = budget.allowance(|| measure(prompt)).min(most.unwrap_or(usize::MAX));
        // Blanks or slashes at the start of the prompt join the envelope's last token, which can cost more.
        let closing = if prompt.starts_with(|c: char| c.is_whitespace() || c == '/') {
            measure(CLOSING).max(measure(&[CLOSING, prompt].concat()).saturating_sub(measure(prompt)))
        } else {
            measure(CLOSING)
        };
        let envelope_tokens = measure(opening) + closing;
        Self {
            tokens: allowance.saturating_sub(envelope_tokens),
            chars: budget.spare_chars(prompt).unwrap_or(0).saturating_sub(opening.len() + CLOSING.len()),
            tokens_per_attachment: budget.tokens_per_attachment,
            is_exact,
            allowance,
            envelope_tokens,
        }
    }

    /// A text's share of the room, in tokens, by whichever limit it presses harder. `length` is in UTF-16 units.
    pub fn weigh(&self, tokens: usize, length: usize) -> usize {
        tokens.max(length.saturating_mul(self.tokens).div_ceil(self.chars.max(1)))
    }
}
