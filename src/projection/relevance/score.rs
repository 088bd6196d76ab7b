//! How much each message bears on the request, from the terms that it and its neighbours have.

use super::sieve::bits;
use super::terms::MAX_TERMS;

/// What a message earns of the scores of the two before it, its own, and the two after it.
/// An answer often shares no word with its question, so the one before it counts most.
const NEIGHBOUR_SHARES: [f32; 5] = [0.3, 0.6, 1.0, 0.3, 0.2];
/// A topic spreads over several messages. A term earns `TOPIC_SHARE` for each of these distances that it is within.
const TOPIC_DISTANCES: [usize; 3] = [1, 4, 7];
const TOPIC_SHARE: f32 = 0.2;
/// BM25's `b`: how much a long message's matches are discounted.
const LENGTH_DISCOUNT: f32 = 0.5;

/// What scoring knows of a message.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    /// A bit for each of the request's terms that it has.
    pub terms: u64,
    /// The length of the text that has them.
    pub bytes: usize,
}

/// The worth of each term: 1 if it is in one message at most, and near 0 if it is in all.
pub struct Weights([f32; MAX_TERMS]);

impl Weights {
    pub fn of(messages: &[Contents]) -> Self {
        /// A short conversation is taken as part of a longer one, or all its words would seem common.
        const UNSEEN_MESSAGES: usize = 20;
        let mut frequencies = [0_u32; MAX_TERMS];
        messages.iter().flat_map(|message| bits(message.terms)).for_each(|term| frequencies[term] += 1);
        let count = (messages.len() + UNSEEN_MESSAGES) as f32;
        let rarity = |frequency: u32| ((count + 1.0) / (frequency.max(1) as f32 + 0.5)).ln();
        // The power lets one rare word outweigh several common ones.
        Self(frequencies.map(|frequency| (rarity(frequency) / rarity(1)).powf(1.5)))
    }

    pub fn sum(&self, terms: u64) -> f32 {
        bits(terms).map(|term| self.0[term]).sum()
    }

    /// The weight of a whole request of so many terms.
    pub fn total(&self, term_count: usize) -> f32 {
        self.0[..term_count].iter().sum()
    }
}

/// One score for each message, in order.
pub fn scores(messages: &[Contents], weights: &Weights) -> Vec<f32> {
    let all_bytes: usize = messages.iter().map(|message| message.bytes).sum();
    let usual_bytes = (all_bytes as f32 / messages.len() as f32).max(1.0);
    let own_score = |message: &Contents| {
        let length = 1.0 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * message.bytes as f32 / usual_bytes;
        weights.sum(message.terms) / length
    };
    let own: Vec<f32> = messages.iter().map(own_score).collect();
    let nearby = |index: usize, distance: usize| {
        index.saturating_sub(distance)..messages.len().min(index + distance + 1)
    };
    let score = |index: usize| {
        let reach = NEIGHBOUR_SHARES.len() / 2;
        let shared: f32 =
            nearby(index, reach).map(|other| own[other] * NEIGHBOUR_SHARES[other + reach - index]).sum();
        let terms_within =
            |distance| messages[nearby(index, distance)].iter().fold(0, |all, one| all | one.terms);
        let topic: f32 = TOPIC_DISTANCES.iter().map(|&distance| weights.sum(terms_within(distance))).sum();
        shared + TOPIC_SHARE * topic
    };
    (0..messages.len()).map(score).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores_of(terms: impl Fn(usize) -> u64) -> Vec<f32> {
        let messages: Vec<_> = (0..100).map(|index| Contents { terms: terms(index), bytes: 100 }).collect();
        scores(&messages, &Weights::of(&messages))
    }

    #[test]
    fn a_match_lifts_its_answer_most_and_distant_messages_not_at_all() {
        let scores = scores_of(|index| u64::from(index == 50));
        assert!([50, 51, 49, 53, 57, 58].is_sorted_by(|&a, &b| scores[a] > scores[b]));
        assert_eq!(scores[58], 0.0);
    }

    #[test]
    fn one_rare_term_outweighs_three_common_ones() {
        let scores =
            scores_of(
                |index| if index == 90 { 0b1000 } else { 0b111 * u64::from(index < 70 && index % 2 == 0) },
            );
        assert!(scores[..80].iter().all(|&score| score < scores[90]));
    }
}
