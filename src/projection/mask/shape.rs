//! Secrets that are known by their shape.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::name::is_placeholder;

/// How far from a mark its context is looked for.
const NEARBY: usize = 200;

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
        | eyJ [\w-]{8,} (?: \. [\w-]+ )*",
    )
});

/// A key that was cut off has no last line.
static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r"-----BEGIN [A-Z0-9\x20]* PRIVATE\x20KEY [A-Z\x20]* ----- ( (?: [^-] | -[^-] )* ) (?: -----END [A-Z0-9\x20]* ----- )?",
    )
});

/// In each of these, the group that matched is the secret.
static IN_CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r#":// (?: [^\s/:?"'<>]* : ( [^\s/"'<>]+ ) | ( [[:alnum:]]{24,} ) ) @
        | (?: uthorization | UTHORIZATION ) \\?["']? [\x20\t]* [:=,] [\x20\t]* \\?["']?
          (?: (?i: basic | bearer | token | bot | api-?key | key | negotiate | ntlm | ssws ) \x20+ ( [\w.~+/=:-]+ )
            | (?: Digest | OAuth | AWS4-HMAC-SHA256 ) \x20+ ( [^\r\n'\\]* [^\s'\\] ) )
        | Bearer \x20 ( [\w.~+/-]{16,} =* )
        | (?: \?key | &key | &sig | \?sig | Signature ) = ( [\w%.~+/-]{16,} )
        | <[pP]assword> ( [^<>\s]+ ) </
        | hooks\.slack\.com/services/ ( [\w/]+ )
        | :AA ( [\w-]{33} )"#,
    )
});

/// Short flags mean a password only to some commands.
static COMMANDS: LazyLock<[(&str, Regex); 4]> = LazyLock::new(|| {
    let flags = [
        ("curl ", r#"\x20 (?: -u | --user ) \x20+ ["']? [^\s:"']* : ( [^\s"']+ )"#),
        ("mysql", r#"\x20 -p ["']? ( [^\s"']+ )"#),
        ("sshpass ", r#"^ sshpass \x20 -p \x20? ["']? ( [^\s"']+ )"#),
        ("docker login ", r#"\x20 -p \x20 ["']? ( [^\s"']+ )"#),
    ];
    flags.map(|(command, flag)| (command, ascii_regex(flag)))
});
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let names = COMMANDS.each_ref().map(|(command, _)| command.replace(' ', r"\x20"));
    ascii_regex(&format!(r"(?: {} ) [^\n;|&]*", names.join("|")))
});

pub fn find_secrets(text: &str, found: &mut Vec<Range<usize>>) {
    let bytes = text.as_bytes();
    for key in PROVIDER_KEY.find_iter(bytes) {
        // `disk-usage-report-generator` and `sk-spinner-rotating-plane` are words.
        let is_words = key.as_bytes().split(|b| b"-_".contains(b)).all(is_word);
        let is_unsigned = key.as_bytes().starts_with(b"eyJ") && !key.as_bytes().contains(&b'.');
        if starts_word(&bytes[..key.start()]) && !is_words && !is_unsigned {
            found.push(key.range());
        }
    }
    let keys = PRIVATE_KEY.captures_iter(bytes).filter(|groups| is_key_body(&groups[1]));
    found.extend(keys.map(|groups| groups.get_match().range()));

    let mut add = |groups: Captures, offset: usize| {
        let secret =
            groups.iter().skip(1).flatten().next().map(|group| offset + group.start()..offset + group.end());
        found.extend(
            secret.filter(|range| !is_placeholder(&text[range.clone()]) && !is_port(&text[range.clone()])),
        );
    };
    IN_CONTEXT.captures_iter(bytes).for_each(|groups| add(groups, 0));
    for line in COMMAND.find_iter(bytes) {
        let flags = COMMANDS.iter().filter(|(command, _)| line.as_bytes().starts_with(command.as_bytes()));
        flags
            .flat_map(|(_, flag)| flag.captures(line.as_bytes()))
            .for_each(|groups| add(groups, line.start()));
    }
}

/// Code that only names the first line of a key goes on with a quote, and no base64.
fn is_key_body(body: &[u8]) -> bool {
    let mut runs = body[..body.len().min(NEARBY)].split(|b| !b.is_ascii_alphanumeric());
    !body.first().is_none_or(|b| b"\"'`/".contains(b)) || runs.any(|run| run.len() >= 24)
}

/// `http://localhost:3000?email=a@b.example` has no password.
fn is_port(secret: &str) -> bool {
    secret.split_once(['?', '#']).is_some_and(|(port, _)| port.parse::<u16>().is_ok())
}

fn is_word(bytes: &[u8]) -> bool {
    bytes.len() < 16 && bytes.iter().all(u8::is_ascii_lowercase)
}

/// In escaped JSON a line starts after the letter `n`, and in a terminal a colour after an `m`.
fn starts_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', _] | [.., b'%', _, _] | [.., b'[' | b'0'..=b'9', b'm'] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}
