//! Which messages bear on the current request: BM25 over the request's terms.

mod query;
mod sieve;

pub use self::query::Query;

use self::query::MAX_TERMS;
use self::sieve::bits;

/// The messages that bear on the request, best first, given each one's terms and length.
///
/// An answer often shares no word with the question, so a message also earns part of its neighbours' scores.
pub fn rank(messages: &[(u64, u32)]) -> Vec<usize> {
    const NEIGHBOURS: [f32; 3] = [1.0, 0.5, 0.2];
    let mut frequencies = [0_u32; MAX_TERMS];
    messages.iter().flat_map(|&(terms, _)| bits(terms)).for_each(|bit| frequencies[bit] += 1);
    let count = messages.len() as f32;
    // A term in half of the messages or more tells nothing apart.
    let rarity = frequencies
        .map(|frequency| ((count - frequency as f32 + 0.5) / (frequency as f32 + 0.5)).ln().max(0.0));
    let usual_length =
        (messages.iter().map(|&(_, bytes)| f64::from(bytes)).sum::<f64>() as f32 / count).max(1.0);
    let own: Vec<f32> = (messages.iter())
        .map(|&(terms, bytes)| {
            bits(terms).map(|bit| rarity[bit]).sum::<f32>() / (1.3 + 0.9 * bytes as f32 / usual_length)
        })
        .collect();
    let score = |index: usize| -> f32 {
        let nearby = index.saturating_sub(NEIGHBOURS.len() - 1)..own.len().min(index + NEIGHBOURS.len());
        nearby.map(|other| own[other] * NEIGHBOURS[other.abs_diff(index)]).sum()
    };
    // Positive floats order as their bits do. Among equals, the newer comes first.
    let mut ranked: Vec<u64> = (0..own.len())
        .map(|index| (score(index), index))
        .filter(|&(score, _)| score > 0.0)
        .map(|(score, index)| u64::from(score.to_bits()) << 32 | index as u64)
        .collect();
    ranked.sort_unstable();
    ranked.into_iter().rev().map(|key| key as u32 as usize).collect()
}
