//! The terms of the current request, and which of them a message has.

use std::cell::OnceCell;

use rust_stemmers::{Algorithm, Stemmer};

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

/// Two characters of Chinese.
const PREFIX_BYTES: usize = 6;
const CHUNK_BYTES: usize = 64 + PREFIX_BYTES;

/// The request, compiled when it is first needed.
pub struct Query<'a> {
    prompt: &'a str,
    matcher: OnceCell<Matcher>,
}

/// Every word of a conversation is looked up here, which a general multi-pattern search does several times slower.
struct Matcher {
    /// Each term, with its spellings: lower case, capitalised and upper case.
    terms: Vec<(Term, Vec<String>)>,
    /// For each of a word's first bytes, by its value: the terms that allow it there.
    allowed: Box<[[u64; 256]; PREFIX_BYTES]>,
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
        let texts = message.texts().chain(message.name.as_deref()).filter(|_| !matcher.terms.is_empty());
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
        let mut allowed = Box::new([[0; 256]; PREFIX_BYTES]);
        for (number, (_, spellings)) in terms.iter().enumerate() {
            for word in spellings {
                for (place, by_byte) in allowed.iter_mut().enumerate() {
                    let bytes = word.as_bytes().get(place).map_or(0..=255, |&byte| byte.into()..=byte.into());
                    by_byte[bytes].iter_mut().for_each(|terms| *terms |= 1 << number);
                }
            }
        }
        Self { terms, allowed }
    }

    fn search(&self, text: &str, mut found: u64) -> u64 {
        let mut was_letter = 0;
        for offset in (0..text.len()).step_by(64) {
            // 64 bytes, and a few more for the words that start at their end.
            let mut padded = [0; CHUNK_BYTES];
            let rest = &text.as_bytes()[offset..];
            let chunk = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            let letters = mask(chunk, |byte| byte.is_ascii_alphanumeric());
            let others = if chunk[..64].is_ascii() { 0 } else { mask(chunk, |byte| byte >= 0xc0) };
            let starts = letters & !(letters << 1 | was_letter) | others;
            was_letter = letters >> 63;
            let likely = |start: usize, found: u64| {
                let allowed = |place: usize| self.allowed[place][usize::from(chunk[start + place])];
                (0..PREFIX_BYTES).fold(!found, |terms, place| terms & allowed(place))
            };
            // Nearly every word is ruled out here, without a branch to mispredict.
            let hits =
                bits(starts).fold(0, |hits, start| hits | u64::from(likely(start, found) != 0) << start);
            for start in bits(hits) {
                for number in bits(likely(start, found)) {
                    found |= u64::from(self.starts_at(number, text, offset + start)) << number;
                }
            }
        }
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

/// One bit for each of the first 64 bytes, in a form that compiles to vector instructions.
fn mask(bytes: &[u8; CHUNK_BYTES], is_wanted: impl Fn(u8) -> bool) -> u64 {
    let flags: [u8; 64] = std::array::from_fn(|i| is_wanted(bytes[i]).into());
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    u64::from_le_bytes(std::array::from_fn(|i| gather(&flags.as_chunks().0[i]) as u8))
}

/// The positions of the bits that are set.
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(bit)
    })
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
