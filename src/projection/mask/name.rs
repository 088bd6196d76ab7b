//! What a name says about its value, and what a value says about itself.

/// Only so many of a name's last bytes count, since it is judged again for each item of a list.
pub const LONGEST_NAME: usize = 256;

const PASSWORDS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "signingkey",
    "encryptionkey",
    "masterkey",
    "accountkey",
    "authorization",
    "secretkeybase",
];
const TOKENS: &[&str] = &["token", "credential", "credentials", "cookie"];
/// The last word of a name for something about a secret: `TOKEN_URL`.
const FACTS: &[&str] = &["id", "url", "uri", "file", "path", "dir", "name", "type", "arn", "ref", "version"];
const NOT_VALUES: &[&str] = &[
    "true",
    "false",
    "null",
    "none",
    "nil",
    "undefined",
    "string",
    "str",
    "number",
    "boolean",
    "bytes",
    "bearer",
    "basic",
    "include",
    "omit",
    "same-origin",
    "%s",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Name {
    /// The value is secret.
    Password,
    /// The value is secret in data, but code has other uses for the word.
    Token,
    /// Only a value that looks generated is secret: `STRIPE_KEY`, but also `CACHE_KEY`.
    Hint,
}

pub fn classify(name: &str) -> Option<Name> {
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..];
    let letters: String =
        name.chars().filter(|c| !"_-".contains(*c)).map(|c| c.to_ascii_lowercase()).collect();
    let ends_with = |words: &[&str]| words.iter().any(|word| letters.ends_with(word));
    let ends_exactly = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if ends_with(&["pagetoken", "publickey"]) || ends_with(FACTS) {
        None
    } else if ends_with(PASSWORDS) || ends_exactly(&["_PASS", "_pass", "_PWD", "_auth", "Pwd"]) {
        Some(Name::Password)
    } else if ends_with(TOKENS) || is_short_for_password(&letters) {
        Some(Name::Token)
    } else {
        let has_word = PASSWORDS.iter().chain(TOKENS).any(|word| letters.contains(word));
        (has_word || letters == "auth" || ends_exactly(&["_KEY", "_key", "Key", "key-data"]))
            .then_some(Name::Hint)
    }
}

/// These also name a test's result and the working directory.
pub fn is_short_for_password(name: &str) -> bool {
    name.eq_ignore_ascii_case("pass") || name.eq_ignore_ascii_case("pwd")
}

/// For a name and a value that are known to be data.
pub fn is_secret_field(name: &str, value: &str) -> bool {
    let is_path = is_short_for_password(name) && value.starts_with('/');
    !is_path
        && !is_placeholder(value)
        && classify(name).is_some_and(|kind| kind != Name::Hint || looks_generated(value))
}

/// The name of a flag such as `--token`, whose value follows it.
pub fn flag_name(argument: &str) -> Option<&str> {
    argument.strip_prefix("--").filter(|name| name.bytes().all(is_name_byte) && !name.starts_with("no-"))
}

pub fn is_name_byte(b: u8) -> bool {
    b.is_ascii_alphanumeric() || b"_-".contains(&b)
}

pub fn is_env_name(name: &str) -> bool {
    !name.bytes().any(|b| b.is_ascii_lowercase())
}

/// A reference to a secret, the lack of one, or the version of a package with such a name.
pub fn is_placeholder(value: &str) -> bool {
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    let is_word = |word: &str| word.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '('])
            || is_word(name)
            || name.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
    });
    let is_number = |part: &str| (1..=3).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
    is_variable
        || value.trim().bytes().all(|b| b"*.".contains(&b))
        || value.trim_start_matches(['^', '~']).split('.').all(is_number)
        || value.starts_with("{{")
        || value.starts_with('{') && is_word(value.trim_matches(['{', '}']))
        || value.starts_with('<') && value.ends_with('>')
        || NOT_VALUES.iter().any(|word| value.eq_ignore_ascii_case(word))
}

pub fn looks_random(value: &str) -> bool {
    value.len() >= 8
        && value.bytes().any(|b| b.is_ascii_digit())
        && value.bytes().any(|b| b.is_ascii_alphabetic())
}

/// Random, and neither a few words, a path, a UUID nor a commit hash.
fn looks_generated(value: &str) -> bool {
    let is_hex = value.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
    let is_id = is_hex && matches!(value.len(), 36 | 40);
    let mut runs = value.split(|c: char| !c.is_ascii_alphanumeric());
    !is_id && !value.starts_with('/') && runs.any(|run| run.len() >= 12 && looks_random(run))
}
