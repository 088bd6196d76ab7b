//! Channels change the spacing of what they deliver, so deliveries are compared without it.

use super::mark::Mark;

/// Names a text without its spaces and line breaks.
pub fn unspaced(text: &str) -> Mark {
    let mut visible = vec![0; text.len()];
    let mut length = 0;
    // Every reply of a history passes here, and a loop without a branch is several times faster than a filter.
    for byte in text.bytes() {
        visible[length] = byte;
        length += usize::from(byte > b' ');
    }
    Mark::of("").and_bytes(&visible[..length])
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
        assert_ne!(unspaced(&format!("{long}at 12{long}")), unspaced(&format!("{long}at 21{long}")));
    }
}
