//! A closer look at the candidates whose stored words are a poor guide to what they would tell the model.

use std::ops::Range;

use foldhash::HashMap;

use super::candidates::Candidates;
use super::draft::Draft;
use super::relevance::{Contents, PASSAGE_BYTES, Passage, Search, Weights};
use super::request::{Index, Standing};
use crate::transcript::{Kind, Unavailable};

/// A message of up to this length counts as one passage.
pub const SHORT_BYTES: usize = 2 * PASSAGE_BYTES;
/// A shorter message is hardly ever clipped.
const CLIPPED_BYTES: usize = 160;
/// Only the likeliest candidates are read again, so that the work does not grow with the history.
const MOST_TEXTS: usize = 32;
const MOST_TEXT_BYTES: usize = 16 << 20;
const MOST_SHORT_TEXTS: usize = 12;
const MOST_QUESTIONS: usize = 8;
const QUESTION_MARKS: [char; 3] = ['?', '？', '؟'];

/// For the likeliest candidates: the bytes of its body that bear on the request, if the thread lacks them.
pub type Passages = HashMap<Index, Range<usize>>;

/// A long message counts by its best passage, and tool traffic by what is left of it after masking.
/// Those that are too unlikely to be read lose their terms.
pub fn examine_texts(
    candidates: &mut Candidates,
    contents: &mut [Contents],
    search: &Search,
    weights: &Weights,
) -> Result<Passages, Unavailable> {
    let mut passages = Passages::default();
    let (mut texts, mut bytes, mut short_texts) = (0, 0, 0);
    let mut best_weight = 0.0;
    for index in likeliest_first(contents, weights, |_| true) {
        let message = &mut contents[index.0];
        let is_promising = may_count(candidates.get(index).kind, weights.sum(message.terms), best_weight);
        if is_plain(candidates, index) {
            // Its terms stand, but a small budget may clip it too.
            if message.bytes >= CLIPPED_BYTES && short_texts < MOST_SHORT_TEXTS {
                let (_, passage) = best_passage(candidates.draft(index)?, message.terms, search, weights);
                passages.extend(passage.map(|passage| (index, passage)));
                short_texts += 1;
            }
        } else if is_promising && texts < MOST_TEXTS && bytes <= MOST_TEXT_BYTES {
            let draft = candidates.draft(index)?;
            let (terms, passage) = best_passage(draft, message.terms, search, weights);
            *message = Contents { terms, bytes: draft.body.text.len().min(PASSAGE_BYTES) };
            passages.extend(passage.map(|passage| (index, passage)));
            (texts, bytes) = (texts + 1, bytes + draft.body.text.len());
        } else {
            message.terms = 0;
        }
        best_weight = weights.sum(message.terms).max(best_weight);
    }
    Ok(passages)
}

/// Tool traffic is bulky and has many words by chance, so it counts only if it is close to the best match.
pub fn may_count(kind: Kind, weight: f32, best_weight: f32) -> bool {
    const TOOL_SHARE: f32 = 0.6;
    !matches!(kind, Kind::Tool | Kind::BulkyOutput) || weight >= TOOL_SHARE * best_weight
}

/// A thread that holds a question need not hold its answer, so this gives the answers that it lacks,
/// each with the terms of its question.
pub fn examine_held_questions(
    candidates: &mut Candidates,
    contents: &mut [Contents],
    weights: &Weights,
) -> Result<Vec<(Index, u64)>, Unavailable> {
    let mut answers = Vec::new();
    let is_held_ask = |index| {
        let candidate = candidates.get(index);
        candidate.kind == Kind::Ask && candidate.standing == Standing::Held
    };
    for index in likeliest_first(contents, weights, is_held_ask).into_iter().take(MOST_QUESTIONS) {
        let answer = candidates.exchanges.answer(index);
        let lacking = answer.filter(|&answer| candidates.get(answer).standing == Standing::LeftOut);
        let message = candidates.message(index)?;
        let words = message.words().last().unwrap_or_default().trim_end();
        if let Some(answer) = lacking.filter(|_| words.contains(QUESTION_MARKS)) {
            answers.push((answer, contents[index.0].terms));
        }
        // A message that only asks tells the thread nothing.
        if words.ends_with(QUESTION_MARKS) && !words.contains(['.', '。', ':', '\n']) {
            contents[index.0].terms = 0;
        }
    }
    Ok(answers)
}

/// The wanted candidates that have terms, by their weight. Among equals, the newer comes first.
fn likeliest_first(
    contents: &[Contents],
    weights: &Weights,
    is_wanted: impl Fn(Index) -> bool,
) -> Vec<Index> {
    let mut weighed: Vec<(f32, Index)> = Vec::new();
    for (index, message) in (0..).map(Index).zip(contents) {
        if message.terms != 0 && is_wanted(index) {
            weighed.push((weights.sum(message.terms), index));
        }
    }
    weighed.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    weighed.into_iter().map(|(_, index)| index).collect()
}

/// Whether it is short, has nothing to mask, and would be sent whole.
fn is_plain(candidates: &Candidates, index: Index) -> bool {
    candidates.row(index).bytes as usize <= SHORT_BYTES
        && !candidates.may_be_masked(index)
        && !matches!(candidates.get(index).standing, Standing::HeldInPart(_))
}

/// The terms of a draft's best passage, and its place unless the thread holds one that is as good.
fn best_passage(
    draft: &Draft,
    wanted: u64,
    search: &Search,
    weights: &Weights,
) -> (u64, Option<Range<usize>>) {
    let weigh = |terms| weights.sum(terms);
    let best_in = |parts: &[Range<usize>]| {
        let passage_of = |part: &Range<usize>| {
            let Passage { range, terms } =
                search.best_passage(&draft.body.text[part.clone()], wanted, weigh)?;
            Some(Passage { range: part.start + range.start..part.start + range.end, terms })
        };
        parts.iter().filter_map(passage_of).max_by(|a, b| weigh(a.terms).total_cmp(&weigh(b.terms)))
    };
    let in_label = search.terms_in(&draft.label) & wanted;
    let held_terms = best_in(&draft.held).map_or(0, |passage| passage.terms);
    match best_in(&draft.unheld()) {
        Some(new) if weigh(new.terms) > weigh(held_terms) => (new.terms | in_label, Some(new.range)),
        _ => (held_terms | in_label, None),
    }
}
