//! Finds a request's terms in a text, in any letter case.

use std::ops::Range;

use super::sieve::{Sieve, bits};
use super::terms::{MAX_TERMS, Place, Term, is_spaced_letter};

/// Terms count together only if they are within so many bytes of each other.
pub const PASSAGE_BYTES: usize = 600;

pub struct Search {
    terms: Vec<Term>,
    sieve: Sieve,
}

/// The part of a text where the request's terms come together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub range: Range<usize>,
    pub terms: u64,
}

impl Search {
    pub fn new(terms: Vec<Term>) -> Self {
        let sieve = Sieve::new(&Vec::from_iter(terms.iter().map(|term| spellings(&term.text))));
        Self { terms, sieve }
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    /// A bit for each term that the text has.
    pub fn terms_in(&self, text: &str) -> u64 {
        let mut found = 0;
        self.sieve.sift(text, |start, likely| found |= self.starting_at(text, start, likely & !found));
        found
    }

    /// The passage with the most weight of the `wanted` terms. Of equals, the first.
    pub fn best_passage(&self, text: &str, wanted: u64, weigh: impl Fn(u64) -> f32) -> Option<Passage> {
        let mut last_seen = [0; MAX_TERMS];
        let mut nearby = 0;
        let mut best = None;
        let mut best_weight = 0.0;
        self.sieve.sift(text, |start, likely| {
            let here = self.starting_at(text, start, likely & wanted);
            if here == 0 {
                return;
            }
            bits(here).for_each(|term| last_seen[term] = start);
            let still_near = bits(nearby | here).filter(|&term| start - last_seen[term] <= PASSAGE_BYTES);
            nearby = still_near.fold(0, |set, term| set | 1 << term);
            if weigh(nearby) > best_weight {
                let first = bits(nearby).map(|term| last_seen[term]).min().unwrap_or(start);
                best = Some(Passage { range: first..start + 1, terms: nearby });
                best_weight = weigh(nearby);
            }
        });
        best
    }

    /// Which of the `likely` terms really start there.
    fn starting_at(&self, text: &str, start: usize, likely: u64) -> u64 {
        bits(likely)
            .filter(|&term| stands_at(&self.terms[term], text, start))
            .fold(0, |set, term| set | 1 << term)
    }
}

fn stands_at(term: &Term, text: &str, start: usize) -> bool {
    let (before, rest) = text.split_at(start);
    let mut after = rest.chars();
    if !term.text.chars().all(|wanted| after.next().is_some_and(|c| c == wanted || fold(c) == fold(wanted))) {
        return false;
    }
    // In a tool's arguments, which are JSON, a word often follows an escaped line break.
    let starts_word =
        || !before.ends_with(is_spaced_letter) || before.ends_with("\\n") || before.ends_with("\\t");
    match term.place {
        Place::Anywhere => true,
        Place::Start => starts_word(),
        Place::BeforeEnding(letters) => {
            starts_word() && after.take_while(|&c| is_spaced_letter(c)).nth(letters).is_none()
        }
    }
}

/// The same character for each case of a letter. Going by upper case also joins `ς` with `σ`, and `ı` with `i`.
fn fold(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { upper(c).to_lowercase().next().unwrap_or(c) }
}

fn upper(c: char) -> char {
    let mut upper = c.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(c) } else { c }
}

/// The sieve allows each byte that any spelling has in that place, so these cover mixed case too.
fn spellings(text: &str) -> Vec<String> {
    let lower: String = text.chars().map(fold).collect();
    let turkish = lower.strip_prefix('i').map(|rest| format!("İ{rest}"));
    [text.into(), text.chars().map(upper).collect(), lower].into_iter().chain(turkish).collect()
}

#[cfg(test)]
mod tests {
    use super::super::terms::terms_of;
    use super::*;

    #[test]
    fn a_term_matches_at_the_start_of_a_word_in_any_case() {
        let table = [
            ("getuser", "call getUser(id)", true),
            ("GITHUB", "on GitHub", true),
            ("iphone", "my iPhone's screen", true),
            ("école", "l'ÉCOLE", true),
            ("пароль", "ПаРоЛь", true),
            ("οδός", "ΟΔΌΣ", true),
            ("istanbul", "İstanbul'da", true),
            ("المفتاح", "وضعت مفتاحي هنا", true),
            ("zeppelin", r#"{"text":"one\nzeppelin"}"#, true),
            ("ENOENT", "Error: ENOENT: no such file", true),
            ("cat", "two cats", true),
            ("cat", "a catastrophe", false),
            ("port", "the report", false),
            ("4711", "order 47110", false),
        ];
        for (request, text, is_found) in table {
            assert_eq!(Search::new(terms_of(request)).terms_in(text) != 0, is_found, "{request} in {text}");
        }
    }

    #[test]
    fn the_best_passage_is_where_the_terms_come_together() {
        let padding = "x ".repeat(PASSAGE_BYTES);
        let text = format!("invoice {padding} overdue {padding} invoice is overdue {padding} invoice");
        let search = Search::new(terms_of("overdue invoice"));
        let passage = search.best_passage(&text, !0, |terms| terms.count_ones() as f32).unwrap();
        assert_eq!((&text[passage.range], passage.terms), ("invoice is o", 0b11));
    }
}
