//! Tells a standing instruction from chatter by its wording. It only orders the user's messages, and drops none.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

/// Phrases that set a rule or a lasting fact wherever they stand.
const RULES: &str = "from now on|going forward|in future|in the future,|at all times|under no circumstances|\
    no matter what|standing instruction|standing order|standing rule|as a rule|house rule|keep in mind|\
    bear in mind|call me|my name is|i prefer|i'd prefer|i want you to|you must|you should always|you should never|\
    allergic|ab jetzt|ab sofort|von nun an|in zukunft|künftig|merk dir|merke dir|nenn mich|allergisch|\
    désormais|dorénavant|à partir de maintenant|à l'avenir|appelle-moi|allergique|a partir de ahora|\
    de ahora en adelante|llámame|alérgico|alérgica|a partir de agora|de agora em diante|d'ora in poi|da ora in poi|\
    voortaan|vanaf nu|od teraz|bundan sonra|отныне|впредь|с этого момента|запомни|зови меня|аллергия|\
    从现在|從現在|以后|以後|今后|今後|记住|記住|务必|始终|一律|永远|过敏|これから|必ず|常に|絶対に|覚えて|アレルギー|\
    앞으로|항상|절대|기억해|من الآن|ต่อไปนี้";

/// Words that give an order at the start of a clause, and mostly tell a story elsewhere.
const ORDERS: &str = "always|never|don't|don’t|do not|must|remember|make sure|be sure|avoid|only use|use only|\
    whenever|every time|rule|instruction|important|immer|nie|niemals|stets|regel|wichtig|toujours|jamais|\
    n'oublie|souviens-toi|règle|siempre|nunca|jamás|recuerda|regla|sempre|lembre|regra|mai|ricorda|regola|altijd|\
    nooit|onthoud|alltid|aldrig|zawsze|nigdy|pamiętaj|asla|her zaman|selalu|jangan|всегда|никогда|правило|\
    завжди|ніколи|不要|禁止|每次|总是|规则|ないで|いつも|지 마|دائما|أبدا|תמיד|हमेशा|कभी|ห้าม|เสมอ";

/// Words that begin many instructions, and as many requests for the moment.
const VERBS: &str = "use|keep|answer|reply|respond|address|sign|stick to|stop|prefer|only|no more|by default|\
    antworte|benutze|verwende|réponds|utilise|responde|usa|responda|rispondi|отвечай|используй|请用|回答";

/// These contain an order's word, and give none.
const IDIOMS: &str = "never mind|don't worry|don't know|don't think|don't care|always good";

/// An order that follows one of these is a story: "I never knew".
const NARRATORS: [&str; 22] = [
    "i", "he", "she", "it", "they", "that", "this", "you", "ich", "er", "es", "je", "j", "il", "elle", "yo",
    "eu", "io", "ik", "я", "он", "она",
];
/// "Please always" and "Antworte bitte immer" still start a clause.
const WORDS_BEFORE_AN_ORDER: usize = 2;
/// A longer message is a task or a pasted text, and only its start is looked at.
const EXAMINED_BYTES: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cue {
    Rule,
    Order,
    Verb,
    Idiom,
}

/// A search for all the phrases, and the kind of each.
static CUES: LazyLock<(AhoCorasick, Vec<Cue>)> = LazyLock::new(|| {
    let lists = [(RULES, Cue::Rule), (ORDERS, Cue::Order), (VERBS, Cue::Verb), (IDIOMS, Cue::Idiom)];
    let (phrases, cues): (Vec<&str>, Vec<Cue>) =
        lists.into_iter().flat_map(|(list, cue)| list.split('|').map(move |phrase| (phrase, cue))).unzip();
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::DFA));
    (builder.build(phrases).expect("a short list"), cues)
});

/// How much a message reads as a standing instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Instruction {
    Unlikely,
    Possible,
    Likely,
}

pub fn reads_as_instruction(text: &str) -> Instruction {
    let text = text[..text.floor_char_boundary(EXAMINED_BYTES)].to_lowercase();
    let (search, cues) = &*CUES;
    let verdicts = search.find_iter(&text).map(|found| judge(cues[found.pattern()], &text, found.range()));
    verdicts.max().unwrap_or(Instruction::Unlikely)
}

fn judge(cue: Cue, text: &str, place: Range<usize>) -> Instruction {
    let (before, after) = (&text[..place.start], &text[place.end..]);
    let is_in_a_word = before.ends_with(is_cased_letter) || after.starts_with(is_cased_letter);
    if is_in_a_word && text[place].starts_with(is_cased_letter) {
        return Instruction::Unlikely;
    }
    let is_question = matches!(after.chars().find(|&c| ".!?\n。！？".contains(c)), Some('?' | '？'));
    let is_command = !is_question && starts_clause(before);
    match (cue, is_command) {
        (Cue::Rule, _) | (Cue::Order, true) => Instruction::Likely,
        (Cue::Order, false) | (Cue::Verb, true) => Instruction::Possible,
        (Cue::Verb, false) | (Cue::Idiom, _) => Instruction::Unlikely,
    }
}

fn starts_clause(before: &str) -> bool {
    let clause = before.rsplit(['.', '!', '?', ',', ';', ':', '\n', '。', '，']).next().unwrap_or(before);
    let is_narrator =
        |word: &str| word.split(['\'', '’']).next().is_some_and(|word| NARRATORS.contains(&word));
    clause.split_whitespace().nth(WORDS_BEFORE_AN_ORDER).is_none()
        && !clause.split_whitespace().any(is_narrator)
}

fn is_cased_letter(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase()
}

#[cfg(test)]
mod tests {
    use super::Instruction::{Likely, Possible, Unlikely};
    use super::*;

    #[test]
    fn orders_rank_above_stories_and_stories_above_chatter() {
        let table = [
            ("Never restart db-1.", Likely),
            ("One more thing: please always answer in metric units.", Likely),
            ("I'd like short answers from now on", Likely),
            ("Antworte bitte immer auf Deutsch.", Likely),
            ("Ne réserve jamais de vol de nuit.", Likely),
            ("Никогда не звони после девяти.", Likely),
            ("以后请用中文回答。", Likely),
            ("I've never been to Rome.", Possible),
            ("Remember that film we saw?", Possible),
            ("Use metric units.", Possible),
            ("Never mind, don't worry.", Unlikely),
            ("The mustard is in the hallway.", Unlikely),
            ("What's the weather like?", Unlikely),
        ];
        for (text, expected) in table {
            assert_eq!(reads_as_instruction(text), expected, "{text}");
        }
    }
}
