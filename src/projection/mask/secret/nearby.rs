//! The last resort: a word that is made like a password, soon after talk of one, in whatever syntax.

use super::look::{Look, is_generated, look_of};
use super::name::mentions_secret;
use super::text::{QUOTES, has_digit, has_lower_case, near_after, quoted, range_in, run, words};

/// Beside strong names, these announce a password.
#[rustfmt::skip]
pub const CUES: &[&str] = &[
    "login", "logon", "auth=", "auth(", "auth ", "authenticate", "connect(", "connection(", "securestring", "credential(", "pdo(", "add_user",
    "adduser", "useradd", "net use", "net user", "sqlplus", "/u:", "community ", "sign(", "verify(",
    "密码", "パスワード", "비밀번호", "пароль", "Пароль", "contraseña", "senha", "kennwort", "mot de passe", "wachtwoord",
];

const MOST_WORDS: usize = 10;

/// The first such word in the rest of the line from `at`, or in the next line if this one ends with a colon.
pub fn password(text: &str, at: usize) -> Option<&str> {
    let near = near_after(text, at);
    let mut lines = near.lines();
    let first = lines.next()?;
    let last =
        if first.ends_with(':') { lines.find(|line| !line.is_empty()).unwrap_or(first) } else { first };
    let stretch = &near[..range_in(near, last).end];
    let is_gap = |c: char| c.is_whitespace() || !c.is_ascii() || QUOTES.contains(&c) || ":,".contains(c);
    let mut candidates = stretch.split(is_gap).filter(|word| !word.is_empty()).take(MOST_WORDS);
    candidates.find(|word| {
        let range = range_in(text, word);
        let is_quoted =
            text[..range.start].ends_with(['"', '\'']) && text[range.end..].starts_with(['"', '\'']);
        let is_last = text[range.end..].starts_with(['\n', '\r']) || range.end == text.len();
        range.start > at
            && is_made_like_password(word, is_quoted || is_last || text[..range.start].ends_with(':'))
    })
}

/// The string in `token = String::from("…")`, if a machine made it.
pub fn wrapped_string(text: &str) -> Option<&str> {
    let call = run(text, |b| b.is_ascii_alphanumeric() || b"_.: ".contains(&b));
    quoted(text[call..].strip_prefix('(')?)
        .filter(|string| string.len() >= 20 && look_of(string) == Look::Generated)
}

/// Identifiers such as `Sha256Digest` mix letters and digits too, so the word must stand out, or have a sign.
fn is_made_like_password(word: &str, stands_out: bool) -> bool {
    let is_mixed = has_digit(word) && has_lower_case(word) && word.contains(|c: char| c.is_ascii_uppercase());
    let is_code = word.contains(['(', ')', '[', ']', '{', '}', '<', '>', '\\', '|', '='])
        || word.ends_with([';', '$'])
        || word.starts_with("0x")
        || word.len() >= 20 && (word.contains('$') || mentions_secret(word) && word.contains('.'));
    if word.len() < 8 || !is_mixed || is_code || !word.starts_with(char::is_alphanumeric) {
        return false;
    }
    let has_sign = word.contains(['!', '@', '#', '$', '%', '^', '&']);
    let is_one_piece = !word.contains(['_', '.', '/', '-', '*']);
    match look_of(word) {
        Look::Generated if word.len() >= 20 => !word.contains('_') || word.split('_').any(is_generated),
        Look::Generated | Look::Mixed => {
            has_sign || stands_out && is_one_piece && !has_technical_number(word)
        }
        _ => false,
    }
}

/// `Uint8Array`, `Base64Url`, `OAuth2Client`.
fn has_technical_number(word: &str) -> bool {
    words(word)
        .any(|part| ["2", "8", "16", "32", "64", "128", "256", "384", "509", "512", "25519"].contains(&part))
}
