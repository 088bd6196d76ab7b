//! Parts of a message's body, as sorted ranges of bytes that do not touch.

use std::ops::Range;

pub type Ranges = Vec<Range<usize>>;

/// Sorts ranges, and joins those that overlap or touch.
pub fn union(ranges: impl IntoIterator<Item = Range<usize>>) -> Ranges {
    let mut sorted: Ranges = ranges.into_iter().filter(|range| !range.is_empty()).collect();
    sorted.sort_by_key(|range| range.start);
    let mut joined: Ranges = Vec::with_capacity(sorted.len());
    for range in sorted {
        match joined.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => joined.push(range),
        }
    }
    joined
}

/// The parts of a text of `length` bytes that are in none of the ranges.
pub fn complement(ranges: &[Range<usize>], length: usize) -> Ranges {
    let starts = std::iter::once(0).chain(ranges.iter().map(|range| range.end));
    let ends = ranges.iter().map(|range| range.start).chain([length]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|range| !range.is_empty()).collect()
}

/// Forgets the shortest ranges until at most `most` are left. Their text may then be sent again, and none is lost.
pub fn coarsen(mut ranges: Ranges, most: usize) -> Ranges {
    while ranges.len() > most
        && let Some(shortest) = (0..ranges.len()).min_by_key(|&index| ranges[index].len())
    {
        ranges.remove(shortest);
    }
    ranges
}

/// A range of `length` bytes around the middle of `focus`, moved or cut so that it stays within `bounds`.
pub fn around(focus: &Range<usize>, length: usize, bounds: &Range<usize>) -> Range<usize> {
    let length = length.min(bounds.len());
    let start = focus.start.midpoint(focus.end).saturating_sub(length / 2);
    let start = start.clamp(bounds.start, bounds.end - length);
    start..start + length
}

/// The largest part of a range that is within the text and cuts no character.
pub fn within(text: &str, range: &Range<usize>) -> Range<usize> {
    let start = text.ceil_char_boundary(range.start);
    start..text.floor_char_boundary(range.end).max(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_joined_and_inverted() {
        assert_eq!(union([8..9, 0..3, 2..5, 5..6, 7..7]), [0..6, 8..9]);
        assert_eq!(complement(&[0..6, 8..9], 12), [6..8, 9..12]);
    }

    #[test]
    fn the_shortest_ranges_are_forgotten_first() {
        assert_eq!(coarsen(vec![0..5, 10..11, 12..15, 40..45], 3), [0..5, 12..15, 40..45]);
    }

    #[test]
    fn a_passage_stays_within_its_bounds() {
        for (focus, length, expected) in
            [(48..52, 10, 45..55), (11..13, 10, 10..20), (88..90, 10, 80..90), (48..52, 500, 10..90)]
        {
            assert_eq!(around(&focus, length, &(10..90)), expected);
        }
    }
}
