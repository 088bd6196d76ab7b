//! Finds a few hundred short strings in one pass, in any letter case.
//!
//! It is a table of their first three bytes. An automaton would take longer to build than a plan takes.

const GRAM_BYTES: usize = 3;
/// The low five bits of a letter are the same in both cases.
const BYTE_BITS: usize = 5;
const GRAMS: usize = 1 << (GRAM_BYTES * BYTE_BITS);

pub struct Triggers<T> {
    /// In the order of their grams.
    entries: Vec<(&'static str, T)>,
    /// For each gram, how many entries there are up to its last one, or 0 if it has none.
    ends: Box<[u16; GRAMS]>,
}

fn shift_in(gram: usize, byte: u8) -> usize {
    (gram << BYTE_BITS | usize::from(byte) % (1 << BYTE_BITS)) % GRAMS
}

fn gram_of(trigger: &str) -> usize {
    trigger.as_bytes()[..GRAM_BYTES].iter().copied().fold(0, shift_in)
}

impl<T> Triggers<T> {
    /// Each string has at least three bytes.
    pub fn new(mut entries: Vec<(&'static str, T)>) -> Self {
        entries.sort_by_key(|(trigger, _)| gram_of(trigger));
        let mut ends = Box::new([0; GRAMS]);
        for (end, (trigger, _)) in (1..).zip(&entries) {
            ends[gram_of(trigger)] = end;
        }
        Self { entries, ends }
    }

    /// Calls `visit` with the start of each occurrence, from left to right.
    pub fn find(&self, text: &str, mut visit: impl FnMut(usize, &T)) {
        let bytes = text.as_bytes();
        let ends = &*self.ends;
        let mut gram = 0;
        for (index, &byte) in bytes.iter().enumerate() {
            gram = shift_in(gram, byte);
            if ends[gram] != 0 {
                self.visit_matches(bytes, (index + 1).saturating_sub(GRAM_BYTES), gram, &mut visit);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn visit_matches(&self, bytes: &[u8], at: usize, gram: usize, visit: &mut impl FnMut(usize, &T)) {
        let entries = self.entries[..usize::from(self.ends[gram])].iter().rev();
        for (trigger, value) in entries.take_while(|(trigger, _)| gram_of(trigger) == gram) {
            if bytes[at..]
                .get(..trigger.len())
                .is_some_and(|here| here.eq_ignore_ascii_case(trigger.as_bytes()))
            {
                visit(at, value);
            }
        }
    }
}
