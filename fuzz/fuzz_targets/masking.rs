//! Any text and any pattern are masked without a panic or a hang, and a token in the text never survives.
#![no_main]

use codex_continuity::projection::Masker;

const BODY: &str = "Zx9Qm2Lp7Vt4Kc8Rb1Nw6Hy3Df5Gj0SaUe8i";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = String::from_utf8_lossy(bytes);
    let mut masker = Masker::default();
    // An input that starts as `/source/flags/text` brings a pattern.
    let text = match input.splitn(4, '/').collect::<Vec<_>>()[..] {
        ["", source, flags, text] if masker.add_pattern(source, flags).is_ok() => text,
        _ => &input,
    };

    let mut secrets = 0;
    let masked = masker.output(text, &mut secrets);
    assert!(masked.matches("<secret masked>").count() >= secrets);
    assert!(
        secrets > 0 || masked == text || masked.contains("<binary data") || masked.starts_with("<withheld")
    );

    let (head, tail) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let planted = format!("{head} ghp_{BODY} {tail}");
    let arguments = serde_json::json!({ head: [tail, planted] }).to_string();
    if !text.contains(BODY) {
        assert!(!masker.output(&planted, &mut 0).contains(BODY));
        assert!(!masker.arguments(&arguments, &mut 0).contains(BODY));
    }
});
