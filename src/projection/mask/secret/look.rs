//! What a value says about itself.

use super::name::mentions_secret;
use super::text::{ends_with_any, has_digit, has_lower_case, is_among, is_number, run, words};

/// From the least suspect to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// A placeholder, a reference, a type, a path or a version.
    Harmless,
    /// A message or a label.
    Prose,
    /// Plain words, which may be a weak password or the name of something.
    Words,
    /// Letters with digits or signs, as people make passwords.
    Mixed,
    /// Made by a machine.
    Generated,
}

#[rustfmt::skip]
const NON_VALUES: &[&str] = &[
    "true", "false", "yes", "no", "on", "off", "null", "none", "nil", "undefined", "unset", "empty", "n/a", "nan", "ok",
    "string", "str", "number", "int", "integer", "boolean", "bool", "bytes", "any", "unknown", "object", "text", "void",
    "required", "optional", "enabled", "disabled", "default", "auto", "latest", "inherit", "missing", "invalid", "set",
    "bearer", "basic", "include", "omit", "same-origin", "read", "write", "value", "passed", "hidden", "masked", "filtered", "sensitive",
];
#[rustfmt::skip]
const PLACEHOLDER_WORDS: &[&str] =
    &["your", "here", "example", "placeholder", "redacted", "replace", "insert", "todo", "tbd", "xxx", "dummy"];
const ELISIONS: &[&str] = &["...", "…", "***", "xxxxx", "XXXXX", "•••"];
const INTERPOLATIONS: &[&str] = &["${", "$(", "{{", "#{", "<%", "%("];
/// These say where a secret or a package is kept.
#[rustfmt::skip]
const LOCATORS: &[&str] = &[
    "http://", "https://", "op://", "ref+", "vault:", "env:", "arn:", "file:", "urn:", "projects/", "$env:",
    "workspace:", "npm:", "link:", "catalog:", "github:", "./", "../", "~/", "C:\\",
];
const FILE_ENDINGS: &[&str] =
    &[".pem", ".key", ".json", ".txt", ".yaml", ".yml", ".p12", ".js", ".ts", ".py", ".md", ".html"];
/// Sentences have these, and passphrases seldom do.
#[rustfmt::skip]
const PROSE_WORDS: &[&str] = &[
    "the", "is", "are", "was", "be", "to", "of", "for", "or", "and", "not", "no", "if", "in", "an", "with", "from", "must",
    "your", "you", "this", "that", "please", "enter", "invalid", "required", "incorrect", "wrong", "missing", "optional",
    "failed", "expired", "cannot", "should", "used", "see", "too", "has", "as", "by", "when", "string", "str",
];
/// A wallet's recovery phrase has at least so many words.
const RECOVERY_WORDS: usize = 12;

pub fn look_of(value: &str) -> Look {
    let value = value.trim();
    if is_reference(value) || is_elided(value) || is_location(value) || is_pattern(value) {
        Look::Harmless
    } else if value.contains(char::is_whitespace) {
        if is_prose(value) { Look::Prose } else { Look::Words }
    } else if is_generated(value) {
        Look::Generated
    } else if is_placeholder(value) || is_version(value) {
        Look::Harmless
    } else if is_mixed(value) {
        Look::Mixed
    } else {
        Look::Words
    }
}

/// `$TOKEN`, `${token}`, `%TOKEN%`, `{token}`, `<token>`, `[token]` or `%s`, but not `$ecr3t`.
fn is_reference(value: &str) -> bool {
    let is_name = |name: &str| {
        let is_spelled = name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.->[]".contains(&b));
        is_spelled && (!has_digit(name) || !has_lower_case(name))
    };
    let is_wrapped = |(open, close): &(&str, &str)| value.starts_with(open) && value.ends_with(close);
    let wrappers = [("<", ">"), ("{", "}"), ("[", "]"), ("(", ")"), ("%", "%"), ("__", "__"), ("@", "@")];
    let is_interpolated = |mark: &&str| {
        value.starts_with(mark) || value.contains(mark) && value.contains(['}', ')', '>']) && *mark != "%("
    };
    value.strip_prefix('$').is_some_and(is_name)
        || value.starts_with("%s")
        || value.starts_with('%') && value.len() <= 3
        || value.starts_with('<') && !has_digit(value)
        || wrappers.iter().any(is_wrapped) && !is_generated(value)
        || INTERPOLATIONS.iter().any(is_interpolated)
}

fn is_elided(value: &str) -> bool {
    ELISIONS.iter().any(|elision| value.contains(elision))
}

/// Base64 can start with a slash too.
fn is_location(value: &str) -> bool {
    let is_path = value.starts_with('/') && !is_generated(value);
    is_path || LOCATORS.iter().any(|locator| value.starts_with(locator)) || ends_with_any(value, FILE_ENDINGS)
}

/// A regular expression for such values.
fn is_pattern(value: &str) -> bool {
    [r"\w+", r"\w*", r"\s*", r"\s+", r"\S+", r"\d+", "(?=", "(?:", "a-z", "[^"]
        .iter()
        .any(|part| value.contains(part))
        && value.contains(['\\', '[', '('])
}

fn is_placeholder(value: &str) -> bool {
    let has_substance = value.bytes().any(|b| b.is_ascii_alphanumeric());
    let asks_for_value = !has_digit(value) && words(value).any(|word| is_among(PLACEHOLDER_WORDS, word));
    !has_substance || asks_for_value || is_among(NON_VALUES, value.trim_end_matches(['.', ':']))
}

/// `^9.0.2`, `>=1.4`, `2.0.0-beta.1`.
fn is_version(value: &str) -> bool {
    let numbers = value.trim_start_matches(['^', '~', '>', '<', '=', 'v']);
    let (major, rest) = numbers.split_at(run(numbers, |b| b.is_ascii_digit()));
    let has_minor =
        rest.strip_prefix('.').is_some_and(|minor| minor.starts_with(|c| matches!(c, '0'..='9' | 'x' | '*')));
    (1..=4).contains(&major.len()) && (has_minor || rest.is_empty() && numbers.len() < value.len())
}

fn is_prose(value: &str) -> bool {
    let is_recovery_word =
        |word: &str| (3..=8).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_lowercase());
    let count = value.split_whitespace().count();
    if count >= RECOVERY_WORDS && value.split_whitespace().all(is_recovery_word) {
        return false;
    }
    let is_label =
        value.starts_with(char::is_uppercase) && (count <= 3 && !has_digit(value) || mentions_secret(value));
    is_label
        || !value.is_ascii()
        || value.ends_with(['.', '?', ':'])
        || value.split_whitespace().any(|word| is_among(PROSE_WORDS, word))
}

/// `hunter2` and `p@ssword` are; `utf8` and `app-state-v2` are not.
fn is_mixed(value: &str) -> bool {
    let has_sign = value.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+']);
    let is_version_part = |part: &str| part.strip_prefix('v').is_some_and(is_number);
    let has_digits =
        value.split(['-', '_', '.', ':', '/']).any(|part| has_digit(part) && !is_version_part(part));
    value.len() >= 6 && (has_sign || has_digits)
}

/// Long, and for the most part not made of words.
pub fn is_generated(value: &str) -> bool {
    let longest_run = value.split(|c: char| !c.is_ascii_alphanumeric()).map(str::len).max().unwrap_or(0);
    let is_long = longest_run >= 12 || longest_run >= 7 && value.len() >= 20;
    if !is_long || !value.bytes().any(|b| b.is_ascii_alphabetic()) {
        return false;
    }
    let (mut count, mut all, mut spoken) = (0, 0, 0);
    for word in words(value) {
        count += 1;
        all += word.len();
        spoken += if can_be_spoken(word) { word.len() } else { 0 };
    }
    // Random letters now and then spell a word, but they change case far more often than an identifier does.
    let is_choppy = count * 3 >= all && all >= 20;
    let most_spoken_percent = if is_choppy {
        72
    } else if has_digit(value) {
        58
    } else {
        45
    };
    spoken * 100 < all * most_spoken_percent
}

fn can_be_spoken(word: &str) -> bool {
    let is_vowel = |b: &u8| b"aeiouy".contains(&b.to_ascii_lowercase());
    let letters = word.as_bytes();
    let vowels = letters.iter().filter(|b| is_vowel(b)).count();
    let is_acronym = word.len() == 3 && !has_lower_case(word);
    word.len() >= 3
        && !is_acronym
        && vowels * 5 >= word.len().saturating_sub(2).max(1)
        && letters.split(is_vowel).all(|run| run.len() <= 4)
}

#[cfg(test)]
mod tests {
    use super::Look::*;
    use super::*;

    #[test]
    fn values_have_looks() {
        let cases: [(Look, &[&str]); 5] = [
            (
                Harmless,
                &["$TOKEN", "${a}", "<key>", "sk-...", "your-key-here", "^9.0.2", "/run/key", "null", "--"],
            ),
            (Prose, &["Password is required", "Mot de passe", "Forgot it?"]),
            (Words, &["swordfish", "app-state-v2", "correct horse battery staple", "getApiKeyForProvider"]),
            (Mixed, &["hunter2", "p@ssword", "$ecr3t", "SummerHoliday2024"]),
            (Generated, &["Zx9Qm2Lp7Vt4", "9fceb02d0ae598e9", "qzkxhwpfmtrvbnjd", "/x8Kq+Lm3Zr7Tb2Vw9=="]),
        ];
        for (look, values) in cases {
            for value in values {
                assert_eq!(look_of(value), look, "{value}");
            }
        }
    }
}
