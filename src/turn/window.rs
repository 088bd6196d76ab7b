//! The `budget` of a plan, from what the host knows of the window and adds to the input.

use serde::{Deserialize, Serialize};

use super::event::Usage;

/// Codex's own estimate for text.
const BYTES_PER_TOKEN: usize = 4;
/// OpenClaw's estimate.
const TOKENS_PER_IMAGE: usize = 2_000;
/// A compaction reserve leaves this much beside the host's text, or no history could be sent at all.
const LEAST_ROOM: usize = 16_000;

/// What goes to the model with a turn, by size.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct HostText {
    pub bytes: usize,
    pub chars: usize,
    pub images: usize,
}

impl HostText {
    pub fn tokens(self) -> usize {
        self.bytes.div_ceil(BYTES_PER_TOKEN).saturating_add(self.images.saturating_mul(TOKENS_PER_IMAGE))
    }
}

/// The fields of a plan's `budget` that depend on the thread and on the host's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnBudget {
    pub context_window_tokens: Option<usize>,
    pub thread_tokens: Option<usize>,
    pub reserved_tokens: Option<usize>,
    pub reserved_chars: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Limits {
    /// As the host gave it. Its window is OpenClaw's own limit, which may be smaller than Codex's.
    pub budget: TurnBudget,
    /// OpenClaw retires a thread that comes this close to the end of its window.
    pub compaction_reserve_tokens: usize,
    pub usage: Option<Usage>,
    pub is_resumed: bool,
    /// All but the request and the envelope.
    pub host_text: HostText,
}

impl Limits {
    pub fn budget(self) -> TurnBudget {
        let Self { budget, host_text, .. } = self;
        let usage = self.usage.filter(|_| self.is_resumed);
        let add = |given: Option<usize>, more: usize| Some(given.unwrap_or(0).saturating_add(more));
        TurnBudget {
            context_window_tokens: self.window(usage.map_or(0, |usage| usage.thread_tokens)),
            thread_tokens: usage.map(|usage| usage.thread_tokens).or(budget.thread_tokens),
            reserved_tokens: add(budget.reserved_tokens, host_text.tokens()),
            reserved_chars: add(budget.reserved_chars, host_text.chars),
        }
    }

    /// A thread fills Codex's window, and may hold more than the host's limit. That limit still caps the free part.
    fn window(self, thread_tokens: usize) -> Option<usize> {
        let codex_window = self.usage.and_then(|usage| usage.window_tokens);
        let Some(limit) = self.budget.context_window_tokens else { return codex_window };
        let least_free = limit.min(self.host_text.tokens().saturating_add(LEAST_ROOM));
        let most_free = limit.saturating_sub(self.compaction_reserve_tokens).max(least_free);
        Some(codex_window.unwrap_or(limit).min(thread_tokens.saturating_add(most_free)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limited_to(window: Option<usize>) -> Limits {
        Limits {
            budget: TurnBudget { context_window_tokens: window, ..TurnBudget::default() },
            ..Limits::default()
        }
    }

    #[test]
    fn the_free_part_is_within_both_windows() {
        // The host's limit, whether the thread was resumed, what it holds, and what is free of Codex's 250,000.
        let cases = [
            (Some(80_000), false, 100_000, 80_000),
            (Some(80_000), true, 100_000, 80_000),
            (Some(80_000), true, 200_000, 50_000),
            (Some(400_000), false, 100_000, 250_000),
            (None, true, 100_000, 150_000),
        ];
        for (limit, is_resumed, thread_tokens, free) in cases {
            let usage = Some(Usage { thread_tokens, window_tokens: Some(250_000) });
            let budget = Limits { usage, is_resumed, ..limited_to(limit) }.budget();
            assert_eq!(budget.context_window_tokens, Some(free + budget.thread_tokens.unwrap_or(0)));
        }
    }

    #[test]
    fn a_compaction_reserve_shrinks_the_window_but_leaves_some() {
        let cases =
            [(80_000, 0, 80_000), (80_000, 60_000, 20_000), (80_000, 90_000, 16_000), (900, 500, 900)];
        for (limit, compaction_reserve_tokens, window) in cases {
            let budget = Limits { compaction_reserve_tokens, ..limited_to(Some(limit)) }.budget();
            assert_eq!(budget.context_window_tokens, Some(window));
        }
    }

    #[test]
    fn long_instructions_and_a_large_reserve_still_leave_room() {
        let host_text = HostText { bytes: 80_000, ..HostText::default() };
        let limits = Limits { compaction_reserve_tokens: 70_000, host_text, ..limited_to(Some(80_000)) };
        assert_eq!(limits.budget().context_window_tokens, Some(36_000));
    }

    #[test]
    fn the_hosts_text_is_reserved_on_top_of_what_the_host_reserves() {
        let budget = TurnBudget { reserved_tokens: Some(5), ..TurnBudget::default() };
        let host_text = HostText { bytes: 41, chars: 30, images: 1 };
        let budget = Limits { budget, host_text, ..Limits::default() }.budget();
        assert_eq!((budget.reserved_tokens, budget.reserved_chars), (Some(2_016), Some(30)));
    }
}
