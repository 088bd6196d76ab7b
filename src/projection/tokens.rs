//! Real `o200k_base` token counts. The vocabulary is loaded on first use.

use std::sync::LazyLock;

use tiktoken::CoreBpe;

use super::memo::Memo;

static O200K: LazyLock<&CoreBpe> =
    LazyLock::new(|| tiktoken::get_encoding("o200k_base").expect("compiled in"));

pub static COUNTS: Memo<usize> = Memo::new();

/// Few texts have more bytes to a token than this.
pub const MOST_TOKEN_BYTES: usize = 8;

/// Special tokens such as `<|endoftext|>` count as the text that they are.
pub fn count_tokens(text: &str) -> usize {
    O200K.count(text)
}

/// The same, for a text that is likely to come again.
pub fn recount_tokens(text: &str) -> usize {
    COUNTS.get(text, count_tokens)
}

pub fn guess_tokens(bytes: usize) -> usize {
    bytes / 4 + 4
}

/// A text in pieces whose counts add up: no token spans the joint between a letter and a space or a stop.
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    const SHORTEST_PIECE: usize = 200;
    let is_letter = |c| matches!(c, 'a'..='z' | 'а'..='я' | '\u{4e00}'..='\u{9fa5}');
    std::iter::from_fn(move || {
        let from = text.ceil_char_boundary(SHORTEST_PIECE);
        let mut stops = text[from..].match_indices([' ', '，', '。']).map(|(at, _)| from + at);
        let piece;
        (piece, text) =
            text.split_at(stops.find(|&at| text[..at].ends_with(is_letter)).unwrap_or(text.len()));
        (!piece.is_empty()).then_some(piece)
    })
}

/// What is known of a text's tokens: those of its first `bytes`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    bytes: usize,
    tokens: usize,
}

impl Tally {
    /// Cutting a text can add a few tokens at the cut, so a prefix must be over by more than this.
    const CUT_ALLOWANCE: usize = 16;

    /// The text's exact count if it is within `limit`. The work follows the limit, not the text.
    pub fn within(&mut self, text: &str, limit: usize, count: impl Fn(&str) -> usize) -> Option<usize> {
        let enough = limit.saturating_add(Self::CUT_ALLOWANCE);
        while self.bytes < text.len() && self.tokens <= enough {
            self.bytes =
                text.floor_char_boundary(enough.saturating_mul(MOST_TOKEN_BYTES).max(self.bytes * 2));
            self.tokens = count(&text[..self.bytes]);
        }
        (self.tokens <= limit).then_some(self.tokens)
    }

    /// About how many bytes of this text make so many tokens.
    pub fn bytes_for(self, tokens: usize) -> usize {
        tokens.saturating_mul(self.bytes) / self.tokens.max(1)
    }
}

/// The length that JavaScript gives a text. It is never less than Codex's count of characters.
pub fn utf16_length(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    let units = |byte: &u8| u8::from(byte & 0xc0 != 0x80) + u8::from(*byte >= 0xf0);
    // A short chunk's sum fits in a byte, which compiles to vector instructions.
    text.as_bytes().chunks(96).map(|chunk| usize::from(chunk.iter().map(units).sum::<u8>())).sum()
}
