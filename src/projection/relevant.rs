//! The candidates that bear on the request, best first, and where in a long one the match is.

use std::ops::Range;

use foldhash::HashMap;

use super::candidates::{Candidates, Index};
use super::draft::Draft;
use super::relevance::{Contents, PASSAGE_BYTES, Passage, Query, Search, Weights, scores};
use super::request::Standing;
use crate::transcript::Unavailable;

/// The best match must have this weight, which is that of a fairly rare word, or half of the request's.
const TELLING_WEIGHT: f32 = 0.5;
/// Less than this is the weight of words that are everywhere.
const LEAST_WEIGHT: f32 = 0.1;
/// The shares of the best score below which a message is not recalled, and is not preferred among those owed.
const RECALLED_SHARE: f32 = 0.3;
const PREFERRED_SHARE: f32 = 0.05;
/// Nothing is recalled unless a message that the thread lacks has this share of the best match's weight.
const LACKING_SHARE: f32 = 0.6;
/// Nor if the thread holds so many of the best.
const ENOUGH_HELD: usize = 6;
/// At most so many long messages and tool messages are read closely, and so many bytes of them.
const MOST_EXAMINED: usize = 48;
const MOST_EXAMINED_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Relevant {
    /// Best first. Among equals, the newer comes first.
    matches: Vec<Match>,
    passages: HashMap<Index, Range<usize>>,
}

#[derive(Clone, Copy)]
pub struct Match {
    pub index: Index,
    score: f32,
    /// That of its own terms. It is 0 for a message that only stands near a match.
    weight: f32,
    /// Whether the match is in text that is left out, and not in what the thread holds or is owed.
    is_left_out: bool,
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
            bytes: (candidates.row(index).bytes as usize).min(2 * PASSAGE_BYTES),
        };
        let mut contents: Vec<Contents> = candidates.indices().map(contents_of).collect();
        let weights = Weights::of(&contents);
        let passages = examine(candidates, &mut contents, search, &weights)?;

        let best_weight = contents.iter().map(|message| weights.sum(message.terms)).fold(0.0, f32::max);
        if best_weight < (weights.total(search.term_count()) / 2.0).clamp(LEAST_WEIGHT, TELLING_WEIGHT) {
            return Ok(Self::default());
        }
        let mut matches = Vec::new();
        for (index, score) in candidates.indices().zip(scores(&contents, &weights)) {
            let weight = weights.sum(contents[index.0].terms);
            let is_left_out = match candidates.get(index).standing {
                Standing::Held | Standing::Owed => false,
                Standing::LeftOut => true,
                Standing::HeldInPart(_) => passages.contains_key(&index),
            };
            // Words near a match are often its answer. Tool traffic near one is only bulk.
            if score > 0.0 && (weight > 0.0 || !candidates.is_tool_traffic(index)) {
                matches.push(Match { index, score, weight, is_left_out });
            }
        }
        matches.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(b.index.cmp(&a.index)));
        Ok(Self { matches, passages })
    }

    /// All that bear on the request at all, whatever their standing.
    pub fn preferred(&self) -> impl Iterator<Item = Index> {
        self.above(PREFERRED_SHARE).iter().map(|found| found.index)
    }

    /// What a recall sends. It is nothing if the thread has the best matches already.
    pub fn to_recall(&self) -> Vec<Match> {
        let matches = self.above(RECALLED_SHARE);
        let best_weight = matches.iter().map(|found| found.weight).fold(0.0, f32::max);
        let left_out = matches.iter().filter(|found| found.is_left_out);
        let lacks_a_good_match = left_out.clone().any(|found| found.weight >= LACKING_SHARE * best_weight);
        let mut best = matches.iter().filter(|found| found.is_direct()).take(ENOUGH_HELD);
        if !lacks_a_good_match || !best.any(|found| found.is_left_out) {
            return Vec::new();
        }
        left_out.copied().collect()
    }

    /// The bytes of a long candidate's body that bear on the request.
    pub fn passage(&self, index: Index) -> Option<Range<usize>> {
        self.passages.get(&index).cloned()
    }

    fn above(&self, share_of_best: f32) -> &[Match] {
        let least = self.matches.first().map_or(0.0, |best| share_of_best * best.score);
        &self.matches[..self.matches.partition_point(|found| found.score >= least)]
    }
}

/// Reads the likeliest of the messages whose stored text is a poor guide, and takes the terms away from the rest.
///
/// A long message counts by its best passage, and tool traffic by what is left of it after masking.
fn examine(
    candidates: &mut Candidates,
    contents: &mut [Contents],
    search: &Search,
    weights: &Weights,
) -> Result<HashMap<Index, Range<usize>>, Unavailable> {
    let mut doubtful = Vec::new();
    for index in candidates.indices() {
        let message = &mut contents[index.0];
        if message.terms != 0 && !is_plain(candidates, index) {
            let terms = std::mem::take(&mut message.terms);
            doubtful.push((weights.sum(terms), index, terms));
        }
    }
    doubtful.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));

    let mut passages = HashMap::default();
    let mut bytes = 0;
    for (_, index, stored_terms) in doubtful.into_iter().take(MOST_EXAMINED) {
        if bytes > MOST_EXAMINED_BYTES {
            break;
        }
        let draft = candidates.draft(index)?;
        bytes += draft.body.text.len();
        let (terms, passage) = best_of(draft, stored_terms, search, weights);
        contents[index.0] = Contents { terms, bytes: draft.body.text.len().min(PASSAGE_BYTES) };
        passages.extend(passage.map(|passage| (index, passage)));
    }
    Ok(passages)
}

/// Whether it is short, has nothing to mask, and would be sent whole.
fn is_plain(candidates: &Candidates, index: Index) -> bool {
    candidates.row(index).bytes as usize <= 2 * PASSAGE_BYTES
        && !candidates.may_be_masked(index)
        && !matches!(candidates.get(index).standing, Standing::HeldInPart(_))
}

/// The terms of a draft's best passage, and its place unless the thread holds one that is as good.
fn best_of(draft: &Draft, wanted: u64, search: &Search, weights: &Weights) -> (u64, Option<Range<usize>>) {
    let best_in = |parts: &[Range<usize>]| {
        let passage_of = |part: &Range<usize>| {
            let Passage { range, terms } =
                search.best_passage(&draft.body.text[part.clone()], wanted, |terms| weights.sum(terms))?;
            Some(Passage { range: part.start + range.start..part.start + range.end, terms })
        };
        parts
            .iter()
            .filter_map(passage_of)
            .max_by(|a, b| weights.sum(a.terms).total_cmp(&weights.sum(b.terms)))
    };
    let in_label = search.terms_in(&draft.label) & wanted;
    let held_terms = best_in(&draft.held).map_or(0, |passage| passage.terms);
    match best_in(&draft.unheld()) {
        Some(new) if weights.sum(new.terms) > weights.sum(held_terms) => {
            (new.terms | in_label, Some(new.range))
        }
        _ => (held_terms | in_label, None),
    }
}
