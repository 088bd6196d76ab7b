//! Masks ranges of compact JSON so that it stays JSON.

use std::ops::Range;

enum Piece {
    Quote,
    Punctuation,
    /// One character of a string, or its escape.
    Character,
    /// A number, `true`, `false` or `null`.
    Literal,
}

/// Punctuation stays, an escape goes whole, and a literal becomes a string. Adds the markers to `count`.
pub fn replace(json: String, mut ranges: Vec<Range<usize>>, marker: &str, count: &mut usize) -> String {
    if ranges.is_empty() {
        return json;
    }
    ranges.sort_unstable_by_key(|range| range.start);
    let mut ranges = ranges.into_iter().peekable();
    let mut replaced = String::new();
    let mut follows_marker = false;
    for (piece, place) in pieces(&json) {
        while ranges.next_if(|range| range.end <= place.start).is_some() {}
        let is_covered = ranges.peek().is_some_and(|range| range.start < place.end);
        let is_masked = is_covered && matches!(piece, Piece::Character | Piece::Literal);
        match piece {
            _ if !is_masked => replaced.push_str(&json[place]),
            Piece::Literal => replaced.extend(["\"", marker, "\""]),
            _ if follows_marker => continue,
            _ => replaced.push_str(marker),
        }
        *count += usize::from(is_masked);
        follows_marker = is_masked;
    }
    replaced
}

fn pieces(json: &str) -> impl Iterator<Item = (Piece, Range<usize>)> {
    let (mut end, mut is_in_string) = (0, false);
    std::iter::from_fn(move || {
        let rest = &json[end..];
        let (piece, length) = match rest.chars().next()? {
            '"' => (Piece::Quote, 1),
            '\\' if rest.starts_with("\\u") => (Piece::Character, "\\u0000".len()),
            '\\' => (Piece::Character, 2),
            c if is_in_string => (Piece::Character, c.len_utf8()),
            '{' | '}' | '[' | ']' | ':' | ',' => (Piece::Punctuation, 1),
            _ => (Piece::Literal, rest.find([',', ']', '}']).unwrap_or(rest.len())),
        };
        is_in_string ^= matches!(piece, Piece::Quote);
        end += length;
        Some((piece, end - length..end))
    })
}
