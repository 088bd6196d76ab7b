//! Which messages bear on the current request: BM25 over the request's words.

use std::cell::OnceCell;

use aho_corasick::{AhoCorasick, MatchKind};
use rust_stemmers::{Algorithm, Stemmer};

use crate::transcript::Message;

/// One bit of a message's note each.
const MAX_TERMS: usize = 64;
/// Of a long request, the words at both ends say what it is about.
const BYTES_AT_EACH_END: usize = 1024;
/// Comparing only this many letters makes inflections match in most languages.
const STEM_LETTERS: usize = 6;
/// A shorter stem would start unrelated words, so it may be followed by an ending only.
const OPEN_STEM_LETTERS: usize = 4;
/// Words that ask, and so are rarer in a conversation than their meaning deserves.
const STOP_WORDS: &str = "a about after all also an and any are as at be been but by can could did do does for from \
    had has have he her him his how i if in into is it its me my of on or our please she should so some than that the \
    their them then there these they this to us was we were what when where which who why will with would you your";

/// The request, compiled when it is first needed.
pub struct Query<'a> {
    prompt: &'a str,
    matcher: OnceCell<Matcher>,
}

struct Matcher {
    automaton: AhoCorasick,
    /// For each pattern, its term and the term's number.
    terms: Vec<(Term, usize)>,
}

#[derive(Clone, PartialEq)]
enum Term {
    Stem(String),
    /// Two neighbouring characters of a script without spaces.
    Pair(String),
}

impl<'a> Query<'a> {
    pub fn new(prompt: &'a str) -> Self {
        Self { prompt, matcher: OnceCell::new() }
    }

    /// One bit for each of the request's terms that the message has.
    pub fn terms_in(&self, message: &Message) -> u64 {
        let matcher = self.matcher.get_or_init(|| Matcher::new(self.prompt));
        let mut found = 0;
        for text in message.texts().chain(message.name.as_deref()).filter(|_| !matcher.terms.is_empty()) {
            let mut from = 0;
            while let Some(hit) = matcher.automaton.find(aho_corasick::Input::new(text).range(from..)) {
                let (term, number) = &matcher.terms[hit.pattern()];
                if term.stands_between(&text[..hit.start()], &text[hit.end()..]) {
                    found |= 1 << number;
                }
                from = hit.start() + 1;
            }
        }
        found
    }
}

impl Matcher {
    fn new(prompt: &str) -> Self {
        let head = prompt.floor_char_boundary(BYTES_AT_EACH_END);
        let tail = prompt.ceil_char_boundary(prompt.len().saturating_sub(BYTES_AT_EACH_END));
        let mut all =
            if tail <= head { terms(prompt) } else { terms(&[&prompt[..head], &prompt[tail..]].join(" ")) };
        if all.len() > MAX_TERMS {
            all.drain(MAX_TERMS / 2..all.len() - MAX_TERMS / 2);
        }
        // Spelling out the letter cases keeps the search vectorised, and works beyond ASCII.
        let (patterns, terms): (Vec<_>, _) = (all.iter().enumerate())
            .flat_map(|(number, term)| {
                term.spellings().into_iter().map(move |text| (text, (term.clone(), number)))
            })
            .unzip();
        let automaton = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(patterns);
        Self { automaton: automaton.expect("a few short patterns"), terms }
    }
}

impl Term {
    fn spellings(&self) -> Vec<String> {
        let (Self::Stem(text) | Self::Pair(text)) = self;
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        let mut spellings = vec![text.clone(), first.to_uppercase() + rest, text.to_uppercase()];
        spellings.dedup();
        spellings
    }

    fn stands_between(&self, before: &str, after: &str) -> bool {
        let Self::Stem(stem) = self else { return true };
        let ending = after.chars().take(5).take_while(|&c| is_spaced_letter(c)).count();
        let has_ending_only =
            ending == 0 || stem.len() > 2 && ending <= 4 && !stem.ends_with(char::is_numeric);
        !before.ends_with(is_spaced_letter) && (stem.chars().count() >= OPEN_STEM_LETTERS || has_ending_only)
    }
}

/// Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han, and Hangul, whose particles join their words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
}

fn is_spaced_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

/// The distinct terms of a text, in order.
fn terms(text: &str) -> Vec<Term> {
    let stemmer = Stemmer::create(Algorithm::English);
    let chars: Vec<char> = text.to_lowercase().chars().collect();
    let mut terms = Vec::new();
    for run in chars
        .chunk_by(|&a, &b| (is_spaced_letter(a), is_unspaced(a)) == (is_spaced_letter(b), is_unspaced(b)))
    {
        let word = String::from_iter(run);
        let found = match run {
            [first, ..] if is_unspaced(*first) => {
                run.windows(run.len().min(2)).map(|pair| Term::Pair(String::from_iter(pair))).collect()
            }
            [first, _, ..] if is_spaced_letter(*first) && !STOP_WORDS.split(' ').any(|stop| stop == word) => {
                // Numbers and ids match in full.
                let letters = if run.iter().any(|c| c.is_numeric()) { usize::MAX } else { STEM_LETTERS };
                let stem = stemmer.stem(&word);
                let shared = stem.chars().zip(run).take_while(|(a, b)| a == *b).take(letters);
                vec![Term::Stem(shared.map(|(letter, _)| letter).collect())]
            }
            _ => Vec::new(),
        };
        for term in found {
            if !terms.contains(&term) && term != Term::Stem(String::new()) {
                terms.push(term);
            }
        }
    }
    terms
}

/// The messages that bear on the request, best first, given each one's terms and length.
///
/// An answer often shares no word with the question, so a message also earns part of its neighbours' scores.
pub fn rank(messages: &[(u64, u32)]) -> Vec<usize> {
    const NEIGHBOURS: [f32; 3] = [1.0, 0.5, 0.2];
    let bits = |mut terms: u64| {
        std::iter::from_fn(move || {
            let bit = (terms != 0).then(|| terms.trailing_zeros() as usize)?;
            terms &= terms - 1;
            Some(bit)
        })
    };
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
    let mut ranked: Vec<(u32, u32)> = (0..own.len())
        .map(|index| (score(index).to_bits(), index as u32))
        .filter(|&(bits, _)| f32::from_bits(bits) > 0.0)
        .collect();
    ranked.sort_unstable_by(|a, b| b.cmp(a));
    ranked.into_iter().map(|(_, index)| index as usize).collect()
}
