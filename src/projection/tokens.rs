//! Real `o200k_base` token counts. The vocabulary is loaded on first use.

use std::sync::{LazyLock, Mutex, PoisonError};

use foldhash::HashMap;
use tiktoken::CoreBpe;
use twox_hash::XxHash3_128;

/// So many counts take about a megabyte.
const MOST_REMEMBERED: usize = 28_000;

static O200K: LazyLock<&CoreBpe> = LazyLock::new(|| {
    // Its pool of threads would outlive the call, and Node can unload the addon afterwards.
    tiktoken::set_parallelism(1);
    tiktoken::get_encoding("o200k_base").expect("compiled in")
});

/// Token counts by a hash of their text. It holds no text, and starts again when it is full.
static REMEMBERED: LazyLock<Mutex<HashMap<u128, usize>>> = LazyLock::new(Mutex::default);

/// Special tokens such as `<|endoftext|>` count as the text that they are.
pub fn count_tokens(text: &str) -> usize {
    O200K.count(text)
}

/// The same, for a text that is likely to come again: transient threads get the same messages turn after turn.
pub fn recount_tokens(text: &str) -> usize {
    let remembered = || REMEMBERED.lock().unwrap_or_else(PoisonError::into_inner);
    let hash = XxHash3_128::oneshot(text.as_bytes());
    if let Some(&tokens) = remembered().get(&hash) {
        return tokens;
    }
    let tokens = count_tokens(text);
    let mut counts = remembered();
    if counts.len() >= MOST_REMEMBERED {
        counts.clear();
    }
    counts.insert(hash, tokens);
    tokens
}

/// Whether the start of a text alone has more tokens than `limit`. The work follows the limit, not the text.
pub fn start_exceeds(text: &str, limit: usize) -> bool {
    /// Few texts have more bytes to a token than this.
    const MOST_TOKEN_BYTES: usize = 8;
    /// Cutting a text can add a few tokens at the cut.
    const CUT_TOKENS: usize = 16;

    let enough = limit.saturating_add(CUT_TOKENS);
    // Sizes are powers of two, so that similar limits find the same count remembered.
    let mut bytes = enough.saturating_mul(MOST_TOKEN_BYTES).min(text.len()).next_power_of_two();
    while bytes < text.len() {
        if recount_tokens(&text[..text.floor_char_boundary(bytes)]) > enough {
            return true;
        }
        bytes *= 2;
    }
    false
}

/// The length that JavaScript gives a text.
pub fn utf16_length(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    let units = |byte: &u8| u8::from(byte & 0xc0 != 0x80) + u8::from(*byte >= 0xf0);
    // A short chunk's sum fits in a byte, which compiles to vector instructions.
    text.as_bytes().chunks(96).map(|chunk| usize::from(chunk.iter().map(units).sum::<u8>())).sum()
}
