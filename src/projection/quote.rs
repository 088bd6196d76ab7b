//! Keeps history from acting: it cannot close the envelope, write one of our lines or the host's, or load a skill.
//!
//! Everything else stays as typed, because the model copies from it.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::Regex;

use crate::transcript::Role;

/// What quoting writes for a `$` or an `@` that Codex would act on.
pub const WIDE_SIGNS: [char; 2] = ['＄', '＠'];
/// Without it, the model would copy a wide sign into a command.
pub const WIDE_SIGNS_NOTE: &str =
    "In the quotation, ＄ stands for $ and ＠ for @; use the plain signs when you copy from it.";

/// The first words of labels, beside the roles, and of the lines that OpenClaw writes.
#[rustfmt::skip]
const OTHER_SPEAKERS: [&str; 13] = [
    "heartbeat", "reminder", "event", "agent", "subagent", "commandOutput", "summary",
    "system", "developer", "tool", "tool_result", "human", "openclaw",
];
/// Each of our markers says one of these, apart from spaces and letter case.
const MARKER_PHRASES: [&str; 5] = ["omitted", "withheld", "recalled", "earliermessage", "couldnotberead"];
/// Each of these is followed by a colon.
const HEADINGS: [&str; 4] = [
    "current user request",
    "openclaw assembled context for this turn",
    "openclaw conversation info",
    "note from openclaw",
];
/// Codex looks for no skill under these names, in any letter case.
const IGNORED_MENTIONS: [&str; 11] =
    ["PATH", "HOME", "USER", "SHELL", "PWD", "TMPDIR", "TEMP", "TMP", "LANG", "TERM", "XDG_CONFIG_HOME"];
const PRICE_UNITS: [&str; 5] = ["k", "m", "b", "bn", "ish"];

pub fn quote(text: &str) -> Cow<'_, str> {
    let mut quoted = String::new();
    let bytes = text.as_bytes();
    let mut copied = 0;
    for at in suspects(bytes) {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let (replacement, length) = match bytes[at] {
            b'[' if is_link(after, '$') => ("[＄", 2),
            b'[' if is_link(after, '@') => ("[＠", 2),
            b'[' if starts_line(before) && is_our_line(after) => ("\\[", 1),
            b'<' if is_envelope_tag(after) => ("&lt;", 1),
            b'$' if at >= copied && could_name_skill(after) => ("＄", 1),
            b':' if HEADINGS.iter().any(|heading| ends_with_words(before, heading)) => (" (quoted):", 1),
            _ => continue,
        };
        quoted.push_str(&text[copied..at]);
        quoted.push_str(replacement);
        copied = at + length;
    }
    if copied == 0 { text.into() } else { (quoted + &text[copied..]).into() }
}

/// Tells history's `(output withheld)` from ours, which `quote` cannot do once both are in one text.
pub fn without_withheld_marks(text: &str) -> Cow<'_, str> {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([(<][^()<>\n]{0,80}withheld[^()<>\n]{0,80})([)>])").expect("valid"));
    static WORD: LazyLock<Finder> = LazyLock::new(|| Finder::new("withheld"));
    match WORD.find(text.as_bytes()) {
        Some(_) => MARK.replace_all(text, "$1, quoted$2"),
        None => text.into(),
    }
}

/// Where a mark may be. Code is full of these signs, and a neighbouring letter clears most of them.
fn suspects(bytes: &[u8]) -> Vec<usize> {
    let is_plain =
        |at: usize, but: &[u8]| bytes.get(at).is_some_and(|b| b.is_ascii_graphic() && !but.contains(b));
    let is_cleared = |&at: &usize| match bytes[at] {
        b':' => is_plain(at.wrapping_sub(1), b"tTnNoOwW"),
        b'[' => is_plain(at.wrapping_sub(1), b"") && is_plain(at + 1, b"$@"),
        b'<' => is_plain(at + 1, b"/cC"),
        _ => false,
    };
    let signs = memchr::memchr3_iter(b'[', b'<', b'$', bytes).chain(memchr::memchr_iter(b':', bytes));
    let mut suspects: Vec<usize> = signs.filter(|at| !is_cleared(at)).collect();
    suspects.sort_unstable();
    suspects
}

/// A name for a `[role: name]` line, or for a marker: short, on one line and without brackets.
pub fn inline(name: &str) -> String {
    let tame = |c| match c {
        '[' => '(',
        ']' => ')',
        _ if c.is_control() || is_line_break(c) => ' ',
        _ => c,
    };
    name.chars().filter(|&c| !is_invisible(c)).take(160).map(tame).collect()
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\0' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
        || matches!(c, '\u{34f}' | '\u{61c}' | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}')
}

fn is_blank(c: char) -> bool {
    !c.is_ascii_graphic() && (c.is_whitespace() || is_invisible(c))
}

fn starts_line(before: &str) -> bool {
    before.chars().rfind(|&c| !is_blank(c) || is_line_break(c)).is_none_or(is_line_break)
}

/// What follows `word`, in any letter case and with any invisible characters in it.
fn after_word(text: &str, word: &str) -> Option<impl Iterator<Item = char>> {
    let mut chars = text.chars().filter(|&c| c.is_ascii_graphic() || !is_invisible(c));
    word.chars().all(|wanted| chars.next().is_some_and(|c| is_same_letter(c, wanted))).then_some(chars)
}

/// `ſ` is an `s` too, to whoever compares in upper case.
fn is_same_letter(c: char, ascii: char) -> bool {
    c.eq_ignore_ascii_case(&ascii) || !c.is_ascii() && c.to_uppercase().eq([ascii.to_ascii_uppercase()])
}

/// Whether a line would pass for a label, a date or a marker. `after` follows its opening bracket.
fn is_our_line(after: &str) -> bool {
    let line = after.split(is_line_break).next().unwrap_or_default();
    let (inside, rest) = line.split_once(']').unwrap_or((line, ""));
    let is_alone = rest.chars().all(is_blank);
    let is_link_text = rest.starts_with('(');
    names_speaker(after) || is_alone && is_date(inside) || !is_link_text && is_marker(inside)
}

/// `[user]` and `[user: Ada]` do; `[users]`, `[tool.poetry]` and `[user, setUser]` do not.
fn names_speaker(after: &str) -> bool {
    let label = after.trim_start_matches(|c| is_blank(c) && !is_line_break(c));
    let mut speakers = Role::ALL.into_iter().map(Role::as_str).chain(OTHER_SPEAKERS);
    speakers.any(|speaker| {
        after_word(label, speaker)
            .is_some_and(|mut rest| rest.next().is_none_or(|c| !c.is_alphanumeric() && !"._-,".contains(c)))
    })
}

fn is_date(inside: &str) -> bool {
    let mut chars = inside.chars().filter(|&c| !is_blank(c));
    let fits = |c: char, shape: char| if shape == '0' { c.is_numeric() } else { c == shape };
    "0000-00-00".chars().all(|shape| chars.next().is_some_and(|c| fits(c, shape)))
}

/// A list in code is no marker, whatever its items are called.
fn is_marker(inside: &str) -> bool {
    let first_word = inside.split_whitespace().next().unwrap_or_default();
    if first_word.starts_with(['"', '\'', '{', '[']) || first_word.ends_with(',') {
        return false;
    }
    let letters: String = inside.chars().filter(|&c| !is_blank(c)).map(|c| c.to_ascii_lowercase()).collect();
    MARKER_PHRASES.iter().any(|phrase| letters.contains(phrase))
}

fn is_envelope_tag(after: &str) -> bool {
    after_word(after.trim_start_matches(|c| c == '/' || is_blank(c)), "conversation_context").is_some()
}

fn ends_with_words(before: &str, words: &str) -> bool {
    let mut chars = before.chars().rev().filter(|&c| !is_blank(c));
    words
        .chars()
        .rev()
        .filter(|&c| c != ' ')
        .all(|wanted| chars.next().is_some_and(|c| is_same_letter(c, wanted)))
}

/// The name that Codex would read after a `$` or an `@`, and what follows it.
fn split_mention(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b"_-:".contains(&b)).count())
}

/// `[$anything](path)` loads the skill at the path, whatever the name.
fn is_link(after: &str, sigil: char) -> bool {
    after.strip_prefix(sigil).map(split_mention).is_some_and(|(name, rest)| {
        !name.is_empty() && rest.strip_prefix(']').is_some_and(|rest| rest.trim_start().starts_with('('))
    })
}

/// A skill's name has a letter, and is not a price such as `$20k`.
fn could_name_skill(after: &str) -> bool {
    let name = split_mention(after).0.trim_end_matches(':');
    let is_among = |words: &[&str], word: &str| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let unit = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let is_price = unit.len() < name.len() && is_among(&PRICE_UNITS, unit);
    name.bytes().any(|b| b.is_ascii_alphabetic()) && !is_price && !is_among(&IGNORED_MENTIONS, name)
}
