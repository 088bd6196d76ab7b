//! Channels change the spacing of what they deliver, so deliveries are compared without it.

use twox_hash::XxHash3_64;

use super::mark::Mark;

const CHUNK_BYTES: usize = 256;

/// The mark of these texts without their spaces and line breaks.
pub fn unspaced<'a>(texts: impl IntoIterator<Item = &'a str>) -> Mark {
    let mut hash = 0;
    let mut chunk = [0; CHUNK_BYTES];
    let mut length = 0;
    for text in texts {
        for &byte in text.as_bytes() {
            // A space is written too, and then overwritten. That is faster than a branch at each word.
            chunk[length] = byte;
            length += usize::from(byte > b' ');
            if length == CHUNK_BYTES {
                hash = XxHash3_64::oneshot_with_seed(hash, &chunk);
                length = 0;
            }
        }
    }
    Mark::of("").and_number(XxHash3_64::oneshot_with_seed(hash, &chunk[..length]).cast_signed())
}

#[cfg(test)]
mod tests {
    use super::unspaced;

    #[test]
    fn only_spacing_is_ignored() {
        let long = "word ".repeat(200);
        assert_eq!(unspaced(["Ripe.  \r\n\nPick them."]), unspaced(["Ripe.", "Pick them. "]));
        assert_eq!(unspaced([long.as_str()]), unspaced([long.replace(' ', " \n").as_str()]));
        assert_ne!(unspaced(["at 3", &long]), unspaced(["at 4", &long]));
    }
}
