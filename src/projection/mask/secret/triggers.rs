//! Finds a few hundred short strings in one pass, in any letter case.
//!
//! It is a table of their first three bytes. An automaton would take longer to build than a plan takes.

const GRAM_BYTES: usize = 3;
/// The low five bits of a letter are the same in both cases.
const BYTE_BITS: usize = 5;
const GRAMS: usize = 1 << (GRAM_BYTES * BYTE_BITS);

pub struct Triggers<T> {
    /// Those with the same gram stand together.
    groups: Vec<Vec<(&'static str, T)>>,
    /// For each gram, the index of its group. The first group is empty.
    index: Box<[u16; GRAMS]>,
}

fn shift_in(gram: usize, byte: u8) -> usize {
    let low_bits = usize::from(byte) % (1 << BYTE_BITS);
    ((gram << BYTE_BITS) | low_bits) % GRAMS
}

impl<T> Triggers<T> {
    /// Each string has at least three bytes.
    pub fn new(entries: Vec<(&'static str, T)>) -> Self {
        let (mut groups, mut index) = (vec![Vec::new()], Box::new([0; GRAMS]));
        for (trigger, value) in entries {
            let group = &mut index[trigger.bytes().take(GRAM_BYTES).fold(0, shift_in)];
            if *group == 0 {
                *group = groups.len() as u16;
                groups.push(Vec::new());
            }
            groups[usize::from(*group)].push((trigger, value));
        }
        Self { groups, index }
    }

    /// Calls `visit` with the start of each occurrence, from left to right.
    pub fn find(&self, text: &str, mut visit: impl FnMut(usize, &T)) {
        let bytes = text.as_bytes();
        let (mut gram, mut end) = (0, 0);
        while let Some(skipped) = bytes[end..].iter().position(|&byte| {
            gram = shift_in(gram, byte);
            self.index[gram] != 0
        }) {
            end += skipped + 1;
            let start = end.saturating_sub(GRAM_BYTES);
            for (trigger, value) in &self.groups[usize::from(self.index[gram])] {
                let here = bytes[start..].get(..trigger.len());
                if here.is_some_and(|here| here.eq_ignore_ascii_case(trigger.as_bytes())) {
                    visit(start, value);
                }
            }
        }
    }
}
