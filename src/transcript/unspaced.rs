//! Channels change the spacing of what they deliver, so deliveries are compared without it.

use super::mark::Mark;

const END_BYTES: usize = 32;
/// So many bytes add up within 16 bits, which lets the compiler add many at once.
const CHUNK_BYTES: usize = 256;

/// Names a text without its spaces and line breaks, among the few replies of one exchange.
///
/// Every reply of a history needs this, and hashing one byte at a time is slow. So only the ends are hashed in
/// order, and the middle counts by the number and the sum of its bytes.
pub fn unspaced(text: &str) -> Mark {
    let (mut count, mut sum) = (0, 0);
    for chunk in text.as_bytes().chunks(CHUNK_BYTES) {
        count += i64::from(chunk.iter().map(|&byte| u16::from(is_visible(byte))).sum::<u16>());
        sum +=
            i64::from(chunk.iter().map(|&byte| u16::from(byte) * u16::from(is_visible(byte))).sum::<u16>());
    }
    let head = end(text.bytes());
    let tail = end(text.bytes().rev());
    Mark::of("").and_number(count).and_number(sum).and_number(head).and_number(tail)
}

fn is_visible(byte: u8) -> bool {
    byte > b' '
}

fn end(bytes: impl Iterator<Item = u8>) -> i64 {
    let visible = bytes.filter(|&byte| is_visible(byte)).take(END_BYTES);
    visible.fold(0, |hash: i64, byte| hash.wrapping_mul(257).wrapping_add(byte.into()))
}

#[cfg(test)]
mod tests {
    use super::unspaced;

    #[test]
    fn spacing_is_ignored_and_words_are_not() {
        let long = "wörd ".repeat(200);
        assert_eq!(unspaced("Ripe.  \r\n\nPick them."), unspaced("Ripe. Pick them. "));
        assert_eq!(unspaced(&long), unspaced(&long.replace(' ', " \n")));
        assert_ne!(unspaced("at 12"), unspaced("at 21"));
        assert_ne!(unspaced(&format!("{long}at 3{long}")), unspaced(&format!("{long}at 4{long}")));
    }
}
