//! Sets of characters, as JavaScript understands them.

use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};

const SURROGATES: std::ops::RangeInclusive<u32> = 0xd800..=0xdfff;
/// Without the `u` flag, a pattern sees the halves of an emoji. No `char` is such a half, so private ones stand in.
const STAND_IN_OFFSET: u32 = 0x10_0000;

pub const DIGITS: &[(char, char)] = &[('0', '9')];
pub const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
pub const LINE_BREAKS: &[(char, char)] = &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];
#[rustfmt::skip]
pub const SPACES: &[(char, char)] = &[
    ('\t', '\r'), (' ', ' '), ('\u{a0}', '\u{a0}'), ('\u{1680}', '\u{1680}'), ('\u{2000}', '\u{200a}'),
    ('\u{2028}', '\u{2029}'), ('\u{202f}', '\u{202f}'), ('\u{205f}', '\u{205f}'), ('\u{3000}', '\u{3000}'),
    ('\u{feff}', '\u{feff}'),
];

/// A set that is quick to ask about ASCII.
#[derive(Debug)]
pub struct Class {
    pub ascii: u128,
    set: ClassUnicode,
}

impl Class {
    pub fn new(set: ClassUnicode) -> Self {
        let codes = set.iter().flat_map(|range| u32::from(range.start())..=u32::from(range.end()).min(127));
        Self { ascii: codes.fold(0, |bits, code| bits | 1 << code), set }
    }

    pub fn contains(&self, c: char) -> bool {
        if c.is_ascii() {
            return self.ascii >> u32::from(c) & 1 == 1;
        }
        let ranges = self.set.ranges();
        ranges.get(ranges.partition_point(|range| range.end() < c)).is_some_and(|range| range.start() <= c)
    }
}

pub fn is_in(ranges: &[(char, char)], c: char) -> bool {
    ranges.iter().any(|&(start, end)| (start..=end).contains(&c))
}

pub fn set_of(ranges: &[(char, char)]) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(start, end)| ClassUnicodeRange::new(start, end)))
}

pub fn negated(mut set: ClassUnicode) -> ClassUnicode {
    set.negate();
    set
}

/// The character for a code point or for half of one.
pub fn char_of(code: u32) -> char {
    let code = if SURROGATES.contains(&code) { code + STAND_IN_OFFSET } else { code };
    char::from_u32(code).unwrap_or(char::MAX)
}

/// The characters from one code to another, the halves between them too.
pub fn span(first: u32, last: u32) -> ClassUnicode {
    let parts = [
        (0, SURROGATES.start() - 1),
        (*SURROGATES.start(), *SURROGATES.end()),
        (SURROGATES.end() + 1, u32::MAX),
    ];
    let overlaps = parts.into_iter().map(|(start, end)| (start.max(first), end.min(last)));
    let overlaps = overlaps.filter(|(start, end)| start <= end);
    ClassUnicode::new(overlaps.map(|(start, end)| ClassUnicodeRange::new(char_of(start), char_of(end))))
}

/// Adds the other letter cases. Only with the `u` flag is the Kelvin sign a `k`.
pub fn in_any_case(mut set: ClassUnicode, is_unicode: bool) -> ClassUnicode {
    if is_unicode {
        set.case_fold_simple();
        return set;
    }
    let mut folded = ClassUnicode::empty();
    for side in [span(0, 127), span(128, char::MAX.into())] {
        let mut part = set.clone();
        part.intersect(&side);
        part.case_fold_simple();
        part.intersect(&side);
        folded.union(&part);
    }
    folded
}

/// The set of `\p{name}`, if there are tables for it.
pub fn property(name: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(&format!(r"\p{{{name}}}")).ok()?.into_kind() {
        HirKind::Class(hir::Class::Unicode(set)) => Some(set),
        HirKind::Literal(only) => str::from_utf8(&only.0).ok()?.chars().next().map(|c| set_of(&[(c, c)])),
        _ => None,
    }
}
