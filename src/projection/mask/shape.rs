//! Secrets and blobs that are known by their shape.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::assignment::is_placeholder;

const SHORTEST_BLOB: usize = 1024;

pub(super) fn ascii_regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).ignore_whitespace(true).build().expect("valid")
}

static PROVIDER_KEY: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r"(?: sk- | xai- | pplx- | glpat- | pypi- | ya29\. | AIza | GOCSPX- | github_pat_ ) [\w-]{16,}
        | (?: gh[pousr]_ | [sr]k_live_ | [sr]k_test_ | whsec_ | npm_ | hf_ | gsk_ | dop_v1_ | shpat_ ) [[:alnum:]]{16,}
        | (?: xox[abeprs]- | xapp- ) [\w-]{10,}
        | (?: AKIA | ASIA ) [A-Z0-9]{16}
        | SG\. [\w-]{16,} \. [\w-]{16,}
        | eyJ [\w-]{8,} \. [\w-]{2,} \. [\w-]*",
    )
});

/// In each of these, the group that matched is the secret.
static IN_CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r#"( -----BEGIN [A-Z0-9\x20]* PRIVATE\x20KEY [A-Z\x20]* ----- (?s:.*?) (?: -----END [A-Z0-9\x20]* ----- | \z ) )
        | :// [^\s/:@"'<>]* : ( [^\s/"'<>]+ ) @
        | (?: uthorization | UTHORIZATION ) \\?["']? [\x20\t]* [:=] [\x20\t]* \\?["']?
          (?i: basic | bearer | token | bot | apikey ) \x20+ ( [\w.~+/=:-]+ )
        | Bearer \x20 ( [\w.~+/-]{16,} =* )
        | hooks\.slack\.com/services/ ( [\w/]+ )
        | :AA ( [\w-]{33} )"#,
    )
});

static DATA_URL: LazyLock<Regex> = LazyLock::new(|| ascii_regex(r";base64,[[:alnum:]+/]{64,}=*"));

pub fn find_secrets(text: &str, found: &mut Vec<Range<usize>>) {
    let bytes = text.as_bytes();
    for key in PROVIDER_KEY.find_iter(bytes) {
        // `disk-usage-report-generator` and `sk-spinner-rotating-plane` are words.
        let is_words = key.as_bytes().split(|b| b"-_".contains(b)).all(is_word);
        if starts_word(&bytes[..key.start()]) && !is_words {
            found.push(key.range());
        }
    }
    let groups = IN_CONTEXT.captures_iter(bytes).filter_map(|groups| groups.iter().skip(1).flatten().next());
    found.extend(groups.map(|secret| secret.range()).filter(|range| !is_placeholder(&text[range.clone()])));
}

fn is_word(bytes: &[u8]) -> bool {
    bytes.len() < 16 && bytes.iter().all(u8::is_ascii_lowercase)
}

/// Output often holds escaped JSON, where a line starts after the letter `n`.
fn starts_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', _] | [.., b'%', _, _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

pub fn find_data_urls(text: &str) -> Vec<Range<usize>> {
    DATA_URL.find_iter(text.as_bytes()).map(|url| url.start() + ";base64,".len()..url.end()).collect()
}

/// Data URLs, and long runs of base64. A run that long covers one of the offsets that are probed.
pub fn find_blobs(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let is_base64 = |b: &&u8| b.is_ascii_alphanumeric() || b"+/=".contains(b);
    let mut blobs = find_data_urls(text);
    let mut probe = SHORTEST_BLOB - 1;
    while probe < bytes.len() {
        let start = probe - bytes[..probe].iter().rev().take_while(is_base64).count();
        let end = probe + bytes[probe..].iter().take_while(is_base64).count();
        let run = &bytes[start..end];
        if run.len() >= SHORTEST_BLOB
            && run.iter().any(u8::is_ascii_uppercase)
            && run.iter().any(u8::is_ascii_lowercase)
        {
            blobs.push(start..end);
        }
        probe = end + SHORTEST_BLOB;
    }
    blobs
}

/// Bytes that were printed as if they were text. Names that are separated by NUL are not.
pub fn is_binary(text: &str) -> bool {
    let sample = &text[..text.floor_char_boundary(512)];
    let is_noise = |c: &char| matches!(c, '\0'..='\u{7}' | '\u{e}'..='\u{1a}' | '\u{fffd}');
    sample.len() >= 32
        && sample.contains('\0')
        && sample.chars().filter(is_noise).count() * 4 > sample.chars().count()
}
