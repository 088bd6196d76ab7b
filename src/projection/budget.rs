//! How much may be added to a prompt.

/// Codex refuses a turn whose text has more Unicode scalar values than this.
pub const MAX_INPUT_CHARS: usize = 1 << 20;

const OPENING_TOKENS: usize = 40_000;
const TRANSIENT_TOKENS: usize = 16_000;
/// Also the most that any default allows when the window is not known.
const SMALL_TOKENS: usize = 8_000;
const RECALL_TOKENS: usize = 1_500;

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

/// The occasion that sets a projection's default budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ceiling {
    /// A new thread, or a catch-up.
    Opening,
    Assembly,
    Transient,
    /// A background turn, a restoration, or a thread that is adopted without an answered turn.
    Small,
}

impl Budget {
    /// The tokens that may be added to a prompt of so many, envelope included.
    pub fn allowance(&self, ceiling: Ceiling, prompt_tokens: usize) -> usize {
        let most_by_default = self.share_of_window(prompt_tokens).unwrap_or(SMALL_TOKENS);
        match (ceiling, self.max_context_tokens) {
            (Ceiling::Small, most) => SMALL_TOKENS.min(most_by_default).min(most.unwrap_or(usize::MAX)),
            (_, Some(most)) => most.min(self.free_tokens(prompt_tokens).unwrap_or(usize::MAX)),
            (Ceiling::Opening, None) => OPENING_TOKENS.min(most_by_default),
            (Ceiling::Transient, None) => TRANSIENT_TOKENS.min(most_by_default),
            (Ceiling::Assembly, None) => most_by_default,
        }
    }

    /// The same for a recall.
    pub fn recall_allowance(&self, prompt_tokens: usize) -> usize {
        let share = self.share_of_window(prompt_tokens).unwrap_or(usize::MAX);
        let most = self.max_context_tokens.unwrap_or(usize::MAX);
        self.max_recall_tokens.unwrap_or(RECALL_TOKENS).min(share).min(most)
    }

    /// The characters that may be added to a prompt, or `None` if it is too long already.
    pub fn spare_chars(&self, prompt: &str) -> Option<usize> {
        MAX_INPUT_CHARS.checked_sub(prompt.chars().count() + self.reserved_chars)
    }

    /// The whole input gets half of what the thread has free: a thread that starts full is replaced at once.
    fn share_of_window(&self, prompt_tokens: usize) -> Option<usize> {
        let half = self.context_window_tokens?.saturating_sub(self.thread_tokens) / 2;
        let rest_of_half = half.saturating_sub(self.reserved_tokens).saturating_sub(prompt_tokens);
        // A request may take that half alone, which is no reason to send it without context.
        Some(rest_of_half.max(SMALL_TOKENS.min(self.free_tokens(prompt_tokens)? / 4)))
    }

    fn free_tokens(&self, prompt_tokens: usize) -> Option<usize> {
        let taken = self.thread_tokens.saturating_add(self.reserved_tokens).saturating_add(prompt_tokens);
        Some(self.context_window_tokens?.saturating_sub(taken))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CEILINGS: [Ceiling; 4] = [Ceiling::Opening, Ceiling::Assembly, Ceiling::Transient, Ceiling::Small];

    fn budget(context_window_tokens: Option<usize>, max_context_tokens: Option<usize>) -> Budget {
        Budget { context_window_tokens, max_context_tokens, ..Budget::default() }
    }

    #[test]
    fn each_occasion_has_its_budget() {
        // The window, `maxContextTokens`, what each of the ceilings allows, and what a recall may take.
        let table = [
            (None, None, [8_000, 8_000, 8_000, 8_000], 1_500),
            (Some(200_000), None, [40_000, 100_000, 16_000, 8_000], 1_500),
            (Some(20_000), None, [10_000, 10_000, 10_000, 8_000], 1_500),
            (Some(2_000), None, [1_000, 1_000, 1_000, 1_000], 1_000),
            (None, Some(50_000), [50_000, 50_000, 50_000, 8_000], 1_500),
            (Some(30_000), Some(50_000), [30_000, 30_000, 30_000, 8_000], 1_500),
            (Some(200_000), Some(700), [700, 700, 700, 700], 700),
        ];
        for (window, most, allowed, recall) in table {
            let budget = budget(window, most);
            assert_eq!(CEILINGS.map(|ceiling| budget.allowance(ceiling, 0)), allowed, "{budget:?}");
            assert_eq!(budget.recall_allowance(0), recall, "{budget:?}");
        }
    }

    #[test]
    fn reserving_more_never_gives_more() {
        for ceiling in CEILINGS {
            let allowed = |reserved_tokens| {
                Budget { reserved_tokens, ..budget(Some(20_000), None) }.allowance(ceiling, 100)
            };
            assert!((0..21_000).all(|reserved| allowed(reserved + 1) <= allowed(reserved)));
        }
    }
}
