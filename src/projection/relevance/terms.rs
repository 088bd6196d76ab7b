//! The words of a request that are worth searching for.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use rust_stemmers::{Algorithm, Stemmer};

use super::languages::{
    ENGLISH, IRREGULAR_FORMS, LIGHT_WORDS, OTHER_LANGUAGES, SMALL_TALK, UNSPACED_FUNCTION_WORDS,
    UNSPACED_SMALL_TALK,
};

/// Each term has one bit of a `u64`.
pub const MAX_TERMS: usize = 64;
/// Of a long request, the words at both ends say what it is about.
const BYTES_AT_EACH_END: usize = 1024;
/// Comparing only so many letters makes inflections match in most languages.
const STEM_LETTERS: usize = 6;
/// A shorter stem would start unrelated words, so only an ending may follow it.
const OPEN_STEM_LETTERS: usize = 4;
const ENDING_LETTERS: usize = 4;

type Words = HashSet<&'static str>;

fn set_of(list: &'static str) -> Words {
    list.split_whitespace().collect()
}

static ENGLISH_WORDS: LazyLock<Words> = LazyLock::new(|| set_of(ENGLISH));
static NEVER_SOUGHT: LazyLock<Words> = LazyLock::new(|| &set_of(SMALL_TALK) | &ENGLISH_WORDS);
static IRREGULAR: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| IRREGULAR_FORMS.split(' ').filter_map(|pair| pair.split_once(':')).collect());
static LIGHT: LazyLock<Words> = LazyLock::new(|| set_of(LIGHT_WORDS));
static FUNCTION_WORDS: LazyLock<[Words; OTHER_LANGUAGES.len()]> =
    LazyLock::new(|| OTHER_LANGUAGES.map(set_of));

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// As the request has it. It matches in any letter case.
    pub text: String,
    pub place: Place,
}

/// Where in a word a term may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Start,
    /// At the start, with at most so many letters after it.
    BeforeEnding(usize),
    Anywhere,
}

/// The distinct terms of a request, in order. Small talk has none.
pub fn terms_of(request: &str) -> Vec<Term> {
    let runs = runs_of(request);
    let lower: Vec<String> = runs.iter().map(|run| run.to_lowercase()).collect();
    let function_words = function_words_of(&lower);
    let is_sought = |word: &str| {
        let is_function_word = function_words.is_some_and(|words| words.contains(word));
        match word.starts_with(is_unspaced) {
            true => !is_unspaced_small_talk(word),
            false => word.chars().nth(1).is_some() && !NEVER_SOUGHT.contains(word) && !is_function_word,
        }
    };
    if !lower.iter().any(|word| is_sought(word) && !LIGHT.contains(word.as_str())) {
        return Vec::new();
    }

    let mut terms: Vec<Term> = Vec::new();
    let mut seen = HashSet::default();
    for (run, lower) in runs.iter().zip(&lower).filter(|(_, lower)| is_sought(lower)) {
        let found = if run.starts_with(is_unspaced) { character_pairs(run) } else { forms_of(run, lower) };
        terms.extend(found.into_iter().filter(|term| seen.insert(term.text.to_lowercase())));
    }
    if terms.len() > MAX_TERMS {
        terms.drain(MAX_TERMS / 2..terms.len() - MAX_TERMS / 2);
    }
    terms
}

/// The request's words, and its runs of characters in scripts without spaces.
fn runs_of(request: &str) -> Vec<&str> {
    let head = request.floor_char_boundary(BYTES_AT_EACH_END);
    let tail = request.ceil_char_boundary(request.len().saturating_sub(BYTES_AT_EACH_END));
    let ends = if tail <= head { [request, ""] } else { [&request[..head], &request[tail..]] };
    let spaced = |text| str::split(text, |c| !is_spaced_letter(c));
    let unspaced = |text| str::split(text, |c| !is_unspaced(c));
    ends.into_iter()
        .flat_map(|text| spaced(text).chain(unspaced(text)))
        .filter(|run| !run.is_empty())
        .collect()
}

/// The function words of the request's language, unless that is English.
fn function_words_of(words: &[String]) -> Option<&'static Words> {
    let count = |list: &Words| words.iter().filter(|word| list.contains(word.as_str())).count();
    FUNCTION_WORDS.iter().max_by_key(|list| count(list)).filter(|list| count(list) > count(&ENGLISH_WORDS))
}

fn forms_of(word: &str, lower: &str) -> Vec<Term> {
    let irregular =
        IRREGULAR.get(lower).map(|&form| Term { text: form.into(), place: Place::BeforeEnding(0) });
    [stem(word, lower)].into_iter().chain(irregular).collect()
}

fn stem(word: &str, lower: &str) -> Term {
    let letters = word.chars().count();
    if word.chars().all(char::is_numeric) {
        return Term { text: word.into(), place: Place::BeforeEnding(0) };
    }
    if word.starts_with(has_attached_articles) {
        let bare = word.strip_prefix("ال").or(word.strip_prefix('ה')).filter(|_| letters > OPEN_STEM_LETTERS);
        return Term {
            text: bare.unwrap_or(word).chars().take(STEM_LETTERS).collect(),
            place: Place::Anywhere,
        };
    }
    let is_identifier = word.chars().skip(1).any(char::is_uppercase) && word.chars().any(char::is_lowercase);
    let kept = if word.chars().any(char::is_numeric) {
        letters
    } else if !word.is_ascii() {
        // The stemmer knows only English, and most other endings change the last letter or two.
        (letters - 1).clamp(OPEN_STEM_LETTERS, STEM_LETTERS)
    } else {
        let stem = Stemmer::create(Algorithm::English).stem(lower);
        let shared = stem.bytes().zip(lower.bytes()).take_while(|(a, b)| a == b).count().max(2);
        if is_identifier { shared } else { shared.min(STEM_LETTERS) }
    };
    let place = match kept.min(letters) {
        OPEN_STEM_LETTERS.. => Place::Start,
        3 if !word.ends_with(char::is_numeric) => Place::BeforeEnding(ENDING_LETTERS),
        _ => Place::BeforeEnding(0),
    };
    Term { text: word.chars().take(kept).collect(), place }
}

/// Without spaces to show the words, each two neighbouring characters are a term.
fn character_pairs(run: &str) -> Vec<Term> {
    const SHORT_PHRASE: usize = 3;
    let mut phrases = run.to_owned();
    for word in UNSPACED_FUNCTION_WORDS.split_whitespace() {
        phrases = phrases.replace(word, " ");
    }
    // Beside other characters, hiragana are particles and endings.
    if !phrases.chars().all(is_hiragana) {
        phrases = phrases.replace(is_hiragana, " ");
    }
    let mut texts = Vec::new();
    for phrase in phrases.split_whitespace() {
        let chars: Vec<char> = phrase.chars().collect();
        texts.extend(chars.windows(2).map(String::from_iter));
        // One Chinese character is often a word.
        if chars.len() <= SHORT_PHRASE {
            texts.extend(chars.iter().filter(|&&c| is_han(c) || chars.len() == 1).map(char::to_string));
        }
    }
    texts.into_iter().map(|text| Term { text, place: Place::Anywhere }).collect()
}

fn is_unspaced_small_talk(mut run: &str) -> bool {
    while let Some(first) = run.chars().next() {
        let known = UNSPACED_SMALL_TALK.split_whitespace().chain(UNSPACED_FUNCTION_WORDS.split_whitespace());
        match known.filter(|word| run.starts_with(word)).map(str::len).max() {
            Some(length) => run = &run[length..],
            None if is_hiragana(first) => run = &run[first.len_utf8()..],
            None => return false,
        }
    }
    true
}

/// Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han, and Hangul, whose particles join their words.
fn is_unspaced(c: char) -> bool {
    is_han(c)
        || matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}' | '\u{ac00}'..='\u{d7af}')
}

fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{309f}')
}

/// Hebrew and Arabic write articles and prepositions as part of the next word.
fn has_attached_articles(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{6ff}')
}

pub fn is_spaced_letter(c: char) -> bool {
    // Accents and the signs of Indic scripts are parts of words, though not all of them are alphabetic.
    let is_mark = matches!(c, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{963}' | '\u{966}'..='\u{dff}');
    is_mark || c.is_alphanumeric() && !is_unspaced(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_talk_has_no_terms() {
        let requests = "|👍|ok|Thanks!|yes|go on|ok, go on|Sounds good, thank you so much|yes please, do it|\
            cool, thanks for the help!|\
            danke|Ja, mach weiter|merci beaucoup|d'accord|sí, por favor|muito obrigado|va bene, grazie|\
            спасибо большое|好的|好的，谢谢你|请继续吧|はい|ありがとうございます|続けてください|네 감사합니다|\
            ขอบคุณครับ|شكرا|ठीक है|धन्यवाद";
        for request in requests.split('|') {
            assert_eq!(terms_of(request), [], "{request}");
        }
    }

    #[test]
    fn a_request_keeps_the_stems_of_its_subject() {
        let table = [
            ("Thanks! Where have we camped?", "camp"),
            ("What did Ada buy?", "Ada buy bought"),
            ("And my son?", "son"),
            ("Où est son passeport ?", "passep"),
            ("Wann ist mein Zahnarzttermin?", "Zahnar"),
            ("What about getUserByName in order 88213?", "getUserByNam order 88213"),
            ("где пароли?", "парол"),
            ("我的猫叫什么", "猫叫 猫 叫"),
            ("会議はいつですか", "会議 会 議"),
        ];
        for (request, expected) in table {
            let terms: Vec<String> = terms_of(request).into_iter().map(|term| term.text).collect();
            assert_eq!(terms.join(" "), expected);
        }
    }
}
