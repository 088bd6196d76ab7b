//! Where the envelope goes in an input that the host has already decorated.

use std::ops::Range;

const REQUEST_HEADER: &str = "Current user request:\n";

/// The bytes of `input` that the envelope replaces. They end where the request begins.
///
/// The range is empty, unless the host has put there the header with which the envelope ends too.
/// If a hook has rewritten the request, the envelope goes before everything.
pub fn envelope_range(input: &str, prompt: &str) -> Range<usize> {
    let end = find_request(input, prompt).unwrap_or(0);
    let start = input[..end].strip_suffix(REQUEST_HEADER).map_or(end, str::len);
    start..end
}

/// Whether the request stands in `input` on lines of its own. "Look" does not hold the request "ok".
pub fn holds_request(input: &str, prompt: &str) -> bool {
    find_whole(input, prompt).or_else(|| find_without_hint(input, prompt)).is_some()
}

/// The start of the line on which the request begins.
fn find_request(input: &str, prompt: &str) -> Option<usize> {
    if let Some(start) = find_whole(input, prompt) {
        return Some(start);
    }
    match input.rfind(prompt.trim()) {
        Some(start) => Some(input[..start].rfind('\n').map_or(0, |newline| newline + 1)),
        None => find_without_hint(input, prompt),
    }
}

fn find_whole(input: &str, prompt: &str) -> Option<usize> {
    if prompt.trim().is_empty() {
        return Some(input.strip_suffix(prompt).unwrap_or(input).len());
    }
    find_lines(input, prompt).or_else(|| find_lines(input, prompt.trim()))
}

/// OpenClaw moves a leading delivery hint into a section of its own.
fn find_without_hint(input: &str, prompt: &str) -> Option<usize> {
    let (_, rest) = prompt.trim().split_once('\n')?;
    find_lines(input, rest.trim_start())
}

/// The last place where `text` fills whole lines. A short request is often part of some other line too.
fn find_lines(input: &str, text: &str) -> Option<usize> {
    input.rmatch_indices(text).map(|(start, _)| start).find(|&start| {
        let (before, after) = (&input[..start], &input[start + text.len()..]);
        (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with(['\n', '\r']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_envelope_goes_just_before_the_request() {
        let cases = [
            ("ok", "ok", "|ok"),
            ("  ok\n", "  ok\n", "|  ok\n"),
            ("hook\n\nok", " ok\n", "hook\n\n|ok"),
            ("ok\n\nok\n\nis it ok", "ok", "ok\n\n|ok\n\nis it ok"),
            ("files\n\nCurrent user request:\nok", "ok", "files\n\n|ok"),
            ("Current user request:\nhook\n\nok", "ok", "Current user request:\nhook\n\n|ok"),
            ("files\nAnn: one\ntwo", "one\ntwo", "files\n|Ann: one\ntwo"),
            ("Delivery: x\n\nCurrent user request:\nok", "Delivery: x\n\nok", "Delivery: x\n\n|ok"),
            ("é\n\n", "", "é\n\n|"),
            ("rewritten", "ok", "|rewritten"),
        ];
        for (input, prompt, expected) in cases {
            let mut marked = input.to_owned();
            marked.replace_range(envelope_range(input, prompt), "|");
            assert_eq!(marked, expected);
        }
    }
}
