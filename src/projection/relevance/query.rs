//! The terms of the current request, and which of them a message has.

use std::sync::OnceLock;

use rust_stemmers::{Algorithm, Stemmer};

use super::sieve::{Sieve, bits};
use crate::projection::wording::{Wording, searchable};
use crate::transcript::Message;

/// One bit of a message's note each.
pub const MAX_TERMS: usize = 64;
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
    matcher: OnceLock<Matcher>,
}

struct Matcher {
    /// Each term, with its spellings: lower case, capitalised and upper case.
    terms: Vec<(Term, Vec<String>)>,
    sieve: Sieve,
}

#[derive(Clone, PartialEq)]
enum Term {
    Stem(String),
    /// Two neighbouring characters of a script without spaces.
    Pair(String),
}

impl<'a> Query<'a> {
    pub fn new(prompt: &'a str) -> Self {
        Self { prompt, matcher: OnceLock::new() }
    }

    /// Whether the request is about anything. Small talk is not, and recalls nothing.
    pub fn has_subject(&self) -> bool {
        !self.matcher.get_or_init(|| Matcher::new(self.prompt)).terms.is_empty()
    }

    /// One bit for each of the request's terms that the message has.
    pub fn terms_in(&self, message: &Message, wording: &Wording) -> u64 {
        let matcher = self.matcher.get_or_init(|| Matcher::new(self.prompt));
        let texts = searchable(message, wording).filter(|_| !matcher.terms.is_empty());
        texts.fold(0, |found, text| matcher.search(text, found))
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
        let terms: Vec<_> = all.into_iter().map(|term| (term.clone(), term.spellings())).collect();
        let sieve = Sieve::new(&Vec::from_iter(terms.iter().map(|(_, spellings)| &spellings[..])));
        Self { terms, sieve }
    }

    fn search(&self, text: &str, mut found: u64) -> u64 {
        self.sieve.sift(text, |start, likely| {
            for number in bits(likely & !found) {
                found |= u64::from(self.starts_at(number, text, start)) << number;
            }
        });
        found
    }

    fn starts_at(&self, number: usize, text: &str, start: usize) -> bool {
        let (term, spellings) = &self.terms[number];
        let (before, rest) = text.split_at(start);
        let is_there =
            |word: &&String| word.len() <= rest.len() && word.bytes().zip(rest.bytes()).all(|(a, b)| a == b);
        spellings.iter().find(is_there).is_some_and(|word| term.stands_between(before, &rest[word.len()..]))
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
        let has_ending_only = || {
            let longest = if stem.len() > 2 && !stem.ends_with(char::is_numeric) { 4 } else { 0 };
            after.chars().take(longest + 1).take_while(|&c| is_spaced_letter(c)).count() <= longest
        };
        !before.ends_with(is_spaced_letter)
            && (stem.chars().nth(OPEN_STEM_LETTERS - 1).is_some() || has_ending_only())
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
    let stop_words = Vec::from_iter(STOP_WORDS.split_ascii_whitespace());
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
            [first, _, ..] if is_spaced_letter(*first) && !stop_words.contains(&&*word) => {
                // Numbers and ids match in full. The stemmer knows only English endings.
                let letters = if run.iter().any(|c| c.is_numeric()) {
                    usize::MAX
                } else if word.is_ascii() {
                    STEM_LETTERS
                } else {
                    (run.len() - 1).clamp(OPEN_STEM_LETTERS, STEM_LETTERS)
                };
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
