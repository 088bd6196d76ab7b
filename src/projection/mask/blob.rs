//! Binary data, which is not worth its tokens.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

const SHORTEST_BLOB: usize = 1024;
/// Base64 is wrapped at 60, 64 or 76 columns.
const SHORTEST_LINE: usize = 60;
const SHORTEST_DATA_URL: usize = 64;
const DATA_MARK: &str = ";base64,";

pub fn find_data_urls(text: &str) -> Vec<Range<usize>> {
    static MARK: LazyLock<Finder> = LazyLock::new(|| Finder::new(DATA_MARK));
    let data = |mark: usize| {
        let start = mark + DATA_MARK.len();
        let rest = &text.as_bytes()[start..];
        let digits = rest.iter().take_while(|b| b.is_ascii_alphanumeric() || b"+/".contains(b)).count();
        let padding = rest[digits..].iter().take_while(|&&b| b == b'=').count();
        (digits >= SHORTEST_DATA_URL).then_some(start..start + digits + padding)
    };
    MARK.find_iter(text.as_bytes()).filter_map(data).collect()
}

/// Data URLs, and long runs of base64. A run that long covers one of the offsets that are probed.
pub fn find_blobs(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let is_base64 = |b: &&u8| b.is_ascii_alphanumeric() || b"+/=-_\r\n".contains(b);
    let mut blobs = find_data_urls(text);
    let mut probe = SHORTEST_BLOB - 1;
    while probe < bytes.len() {
        let mut start = probe - bytes[..probe].iter().rev().take_while(is_base64).count();
        let end = probe + bytes[probe..].iter().take_while(is_base64).count();
        let lines: Vec<_> = bytes[start..end].split_inclusive(|&b| b == b'\n').collect();
        for run in lines.chunk_by(|a, b| a.len() == b.len()) {
            let length = run.len() * run[0].len();
            let data = bytes[start..start + length].trim_ascii_end();
            let kinds = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
            if length >= SHORTEST_BLOB
                && run[0].len() > SHORTEST_LINE
                && kinds.iter().all(|is| data.iter().any(is))
            {
                blobs.push(start..start + data.len());
            }
            start += length;
        }
        probe = end + SHORTEST_BLOB;
    }
    blobs
}

/// Bytes that were printed as if they were text. Names that are separated by NUL are not.
pub fn is_binary(text: &str) -> bool {
    let sample = &text[..text.floor_char_boundary(512)];
    let is_control = |b: u8| matches!(b, 0..=0x07 | 0x0e..=0x1a);
    let noise = |c| match c {
        '\0' => 1,
        '\u{1}'..='\u{7}' | '\u{e}'..='\u{1a}' | '\u{80}'..='\u{9f}' | '\u{fffd}' => 2,
        _ => 0,
    };
    sample.len() >= 32
        && sample.bytes().fold(false, |seen, b| seen | is_control(b))
        && sample.chars().map(noise).sum::<usize>() * 4 > sample.chars().count()
}
