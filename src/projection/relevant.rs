//! The candidates that bear on the request, best first, and which of them are worth recalling.

use std::ops::Range;

use super::candidates::Candidates;
use super::examine::{Passages, SHORT_BYTES, examine_held_questions, examine_texts, may_count};
use super::relevance::{Contents, Query, Weights, scores};
use super::request::{Index, Standing};
use crate::transcript::{Kind, Unavailable};

/// The best match must have this weight, which is that of a fairly rare word, or half of the request's.
const TELLING_WEIGHT: f32 = 0.5;
/// Less than this is the weight of words that are everywhere.
const LEAST_WEIGHT: f32 = 0.1;
/// The shares of the best score that a strong match and a weak one must have.
const STRONG_SHARE: f32 = 0.33;
const WEAK_SHARE: f32 = 0.05;
/// Nothing is recalled unless something that is left out has this share of the best match's weight.
const LACKING_SHARE: f32 = 0.6;
/// Nor if the thread has so many of the best matches.
const ENOUGH_HELD: usize = 6;
/// Nor if so many of the last exchanges have a better match: the request is then about the work at hand.
const CURRENT_EXCHANGES: usize = 3;

#[derive(Default)]
pub struct Relevant {
    /// Best first. Among equals, the newer comes first.
    matches: Vec<Match>,
    passages: Passages,
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub index: Index,
    score: f32,
    /// That of its own terms. It is 0 for a message that only stands near a match.
    weight: f32,
    place: Whereabouts,
}

/// Where the text that matches is, for the thread. What is owed is about to reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Whereabouts {
    LeftOut,
    InThread,
    InCurrentExchanges,
}

impl Match {
    /// Whether it has a term itself.
    pub fn is_direct(&self) -> bool {
        self.weight > 0.0
    }
}

impl Relevant {
    pub fn find(candidates: &mut Candidates, prompt: &str) -> Result<Self, Unavailable> {
        let query = Query::new(prompt);
        let Some(search) = query.search() else { return Ok(Self::default()) };
        let contents_of = |index| Contents {
            terms: candidates.terms(index),
            bytes: (candidates.row(index).bytes as usize).min(SHORT_BYTES),
        };
        let mut contents: Vec<Contents> = candidates.indices().map(contents_of).collect();
        let weights = Weights::of(&contents);
        let answers = examine_held_questions(candidates, &mut contents, &weights)?;
        let passages = examine_texts(candidates, &mut contents, search, &weights)?;
        for (answer, terms_of_question) in answers {
            contents[answer.0].terms |= terms_of_question;
        }

        let least_weight = (weights.total(search.term_count()) / 2.0).clamp(LEAST_WEIGHT, TELLING_WEIGHT);
        let best_weight = contents.iter().map(|message| weights.sum(message.terms)).fold(0.0, f32::max);
        if best_weight < least_weight {
            return Ok(Self::default());
        }
        Ok(Self { matches: matches(candidates, &contents, &weights, best_weight, &passages), passages })
    }

    /// The strong matches, whatever their standing.
    pub fn strong(&self) -> &[Match] {
        let least = self.matches.first().map_or(0.0, |best| STRONG_SHARE * best.score);
        &self.matches[..self.matches.partition_point(|found| found.score >= least)]
    }

    /// The strong matches and then the weak ones.
    pub fn all(&self) -> &[Match] {
        &self.matches
    }

    /// What a recall sends. It is nothing if the thread has the best matches already.
    pub fn to_recall(&self) -> Vec<Match> {
        let strong = self.strong();
        let best_weight = |place| {
            strong.iter().filter(|found| found.place == place).map(|found| found.weight).fold(0.0, f32::max)
        };
        let is_left_out = |found: &&Match| found.place == Whereabouts::LeftOut;
        let left_out = best_weight(Whereabouts::LeftOut);
        let has_better = left_out < best_weight(Whereabouts::InCurrentExchanges)
            || left_out < LACKING_SHARE * best_weight(Whereabouts::InThread);
        let mut best = strong.iter().filter(|found| found.is_direct()).take(ENOUGH_HELD);
        if has_better || best.find(is_left_out).is_none() {
            return Vec::new();
        }
        strong.iter().filter(is_left_out).copied().collect()
    }

    /// The bytes of a long candidate's body that bear on the request.
    pub fn passage(&self, index: Index) -> Option<Range<usize>> {
        self.passages.get(&index).cloned()
    }
}

fn matches(
    candidates: &Candidates,
    contents: &[Contents],
    weights: &Weights,
    best_weight: f32,
    passages: &Passages,
) -> Vec<Match> {
    let mut asks = candidates.indices().filter(|&index| candidates.get(index).kind == Kind::Ask);
    let current = asks.nth_back(CURRENT_EXCHANGES - 1).unwrap_or(Index(0));
    let scores = scores(contents, weights);
    let least_score = WEAK_SHARE * scores.iter().copied().fold(0.0, f32::max);
    let mut matches = Vec::new();
    for (index, score) in candidates.indices().zip(scores).filter(|&(_, score)| score >= least_score) {
        let candidate = candidates.get(index);
        let place = match candidate.standing {
            Standing::LeftOut => Whereabouts::LeftOut,
            Standing::HeldInPart(_) if passages.contains_key(&index) => Whereabouts::LeftOut,
            _ if index >= current => Whereabouts::InCurrentExchanges,
            _ => Whereabouts::InThread,
        };
        let weight = weights.sum(contents[index.0].terms);
        if may_count(candidate.kind, weight, best_weight) {
            matches.push(Match { index, score, weight, place });
        }
    }
    matches.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(b.index.cmp(&a.index)));
    matches
}

#[cfg(test)]
mod tests {
    use super::Whereabouts::{InCurrentExchanges, InThread, LeftOut};
    use super::*;

    /// How many are recalled of matches with these weights, best first.
    fn recalled(found: &[(f32, Whereabouts)]) -> usize {
        let to_match = |&(weight, place)| Match { index: Index(0), score: weight, weight, place };
        Relevant { matches: found.iter().map(to_match).collect(), ..Relevant::default() }.to_recall().len()
    }

    #[test]
    fn strong_matches_are_recalled_unless_the_thread_has_better() {
        assert_eq!(recalled(&[(3.0, LeftOut), (1.5, LeftOut), (0.5, LeftOut)]), 2);
        assert_eq!(recalled(&[(3.0, InThread), (2.0, LeftOut)]), 1);
        assert_eq!(recalled(&[(3.0, InThread), (1.5, LeftOut)]), 0);
        assert_eq!(recalled(&[(3.0, InCurrentExchanges), (3.0, LeftOut)]), 1);
        assert_eq!(recalled(&[(3.0, InCurrentExchanges), (2.0, LeftOut)]), 0);
        assert_eq!(recalled(&[[(3.0, InThread); ENOUGH_HELD].as_slice(), &[(3.0, LeftOut)]].concat()), 0);
    }
}
