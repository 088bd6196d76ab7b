//! Private keys in PEM and its relatives, also when their start or their end was cut off.

use super::look::is_generated;
use super::text::{is_base64_byte, line_after, line_before, range_in, run, run_back};

pub const TRIGGERS: &[&str] = &["PRIVATE KEY-", "PRIVATE KEY BLOCK-", "Private-Lines:"];

const HEADERS: &[&str] = &["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];
/// Only a key's last line is shorter.
const SHORTEST_LINE: usize = 16;

/// The key that starts or ends with the line that has a trigger at `at`.
pub fn find(text: &str, at: usize) -> Option<&str> {
    let before = line_before(text, at);
    let label = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == ' ');
    let start = at - before.len() + label.trim_end_matches('-').len().max(label.len().saturating_sub(5));
    let line = line_after(text, at);
    let end = at + line.find('-')? + run(&line[line.find('-')?..], |b| b == b'-').min(5);
    if line.starts_with("Private-Lines:") {
        let body = at + line.len();
        return Some(text[body..material_end(text, body)?].trim_start());
    }
    match before[label.len()..].split(' ').next()? {
        "BEGIN" => Some(&text[start..material_end(text, end)?]),
        "END" => Some(&text[material_start(text, start)?..end]),
        _ => None,
    }
}

/// Where the key that follows `from` ends, with its last line. Code may have quoted, escaped or numbered its lines.
fn material_end(text: &str, from: usize) -> Option<usize> {
    let (mut rest, mut end) = (after_headers(&text[from..]), None);
    loop {
        rest = after_joint(rest);
        if let Some(label) = rest.strip_prefix("-----END") {
            let label = &label[run(label, |b| b.is_ascii_alphanumeric() || b == b' ')..];
            let has_body =
                end.is_some() || text[from..range_in(text, rest).start].contains(char::is_alphanumeric);
            return has_body.then(|| range_in(text, label).start + run(label, |b| b == b'-').min(5));
        }
        let (piece, after) = rest.split_at(run(rest, is_base64_byte));
        let is_line_number = piece.len() < 7 && piece.bytes().all(|b| b.is_ascii_digit());
        let next = after_joint(after_joint(after).trim_start_matches(|c: char| c.is_ascii_digit()));
        let is_last = piece.ends_with('=') || next.starts_with("-----END");
        if piece.len() >= SHORTEST_LINE
            || is_last && !piece.is_empty() && (end.is_some() || after.starts_with('\n'))
        {
            end = Some(range_in(text, piece).end);
        } else if piece.is_empty() || !is_line_number {
            return end;
        }
        rest = after;
    }
}

fn after_headers(mut text: &str) -> &str {
    for _ in HEADERS {
        let line = line_after(after_joint(text), 0);
        if HEADERS.iter().any(|header| line.starts_with(header)) {
            text = &text[range_in(text, line).start + line.find('\\').unwrap_or(line.len())..];
        }
    }
    text
}

/// Skips what may stand between two lines of a key.
fn after_joint(mut text: &str) -> &str {
    loop {
        let escaped = text.trim_start_matches('\\');
        text = match text.chars().next() {
            Some('\\') => escaped.strip_prefix(['n', 'r', 't']).unwrap_or(escaped),
            Some('-') if text.starts_with("-----END") || text.starts_with("-----BEGIN") => return text,
            Some('+') if !text[1..].starts_with([' ', '\n', '\r', '-', '"']) => return text,
            Some(c) if c.is_whitespace() || "\"'`,+-#>|:→".contains(c) => &text[c.len_utf8()..],
            _ => return text,
        };
    }
}

/// Where the lines of base64 before `to` start.
fn material_start(text: &str, to: usize) -> Option<usize> {
    let (mut rest, mut start) = (text[..to].trim_end(), None);
    let mut is_last_line = true;
    loop {
        let (before, piece) = rest.split_at(rest.len() - run_back(rest, is_base64_byte));
        if is_generated(piece) {
            start = Some(before.len());
        } else if !is_last_line {
            return start;
        }
        (rest, is_last_line) = (before.trim_end(), false);
    }
}
