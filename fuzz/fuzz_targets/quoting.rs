//! Nothing in a quoted text can act, and quoting only adds to a text or widens a sign.
#![no_main]

use std::sync::LazyLock;

use codex_continuity::transcript;
use regex::Regex;

#[allow(dead_code)]
#[path = "../../src/projection/quote.rs"]
mod quote;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let envelope =
        r"<\s*/?\s*conversation_context|current user request:|openclaw assembled context for this turn:";
    let host = "openclaw conversation info:";
    let link = r"\[[$@](?-i:[a-zA-Z0-9_:-]+)\]\s*\(";
    let label = r"(user|assistant|toolResult|system|reminder|agent|OpenClaw)[\]: ]";
    let marker =
        r"[0-9]+ (messages?|characters) omitted\]($|[^(])|[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{5} Mon\](\n|$)";
    let line = format!(r"(^|[\n\r\v\f\u0085\u2028\u2029])\s*\[({label}|(?-i:{marker}))");
    Regex::new(&format!("(?i){envelope}|{host}|{link}|{line}")).unwrap()
});
/// The name that Codex reads after a `$`.
static MENTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$([a-zA-Z0-9_:-]+)").unwrap());
static NO_SKILL: LazyLock<Regex> = LazyLock::new(|| {
    let ignored = "PATH|HOME|USER|SHELL|PWD|TMPDIR|TEMP|TMP|LANG|TERM|XDG_CONFIG_HOME";
    Regex::new(&format!("(?i)^({ignored}|[^a-z]*|[0-9-]+(k|m|b|bn|ish)):*$")).unwrap()
});

fn without_quoting(text: &str) -> String {
    let changes = [(" (quoted)", ""), ("&lt;", "<"), ("＄", "$"), ("＠", "@"), ("\\", "")];
    changes.iter().fold(text.to_owned(), |text, (quoted, plain)| text.replace(quoted, plain))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let quoted = quote::quote(&text);
    assert_eq!(MARK.find(&quoted).map(|mark| mark.as_str()), None);
    assert!(MENTION.captures_iter(&quoted).all(|mention| NO_SKILL.is_match(&mention[1])));
    assert_eq!(without_quoting(&quoted), without_quoting(&text));
    assert!(!quote::inline(&text).contains(['[', ']', '\n']));
    assert!(!quote::without_withheld_marks(&text).contains("(output withheld)"));
});
