//! Rules out, 64 bytes at a time, the places where none of a few words can start.
//!
//! Every word of a conversation is looked up here, which a general multi-pattern search does several times slower.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

/// Two characters of Chinese.
const PREFIX_BYTES: usize = 6;
/// 64 bytes, and a few more for the words that start at their end.
const CHUNK_BYTES: usize = 64 + PREFIX_BYTES;

pub struct Sieve {
    /// For each of a word's first bytes, by its value: the terms that allow it there.
    terms: Box<[[u64; 256]; PREFIX_BYTES]>,
    /// The same, small enough for a vector lookup: by the byte's low four bits, for eight groups of terms.
    groups: [[u8; 16]; PREFIX_BYTES],
}

impl Sieve {
    /// Takes up to 64 terms, each with its spellings.
    pub fn new(spellings: &[Vec<String>]) -> Self {
        let mut sieve = Self { terms: Box::new([[0; 256]; PREFIX_BYTES]), groups: Default::default() };
        // A short term allows any byte after it, so short ones share a group.
        let mut by_length = Vec::from_iter(spellings.iter().enumerate());
        by_length.sort_by_key(|(_, words)| words[0].len());
        for (rank, (number, words)) in by_length.into_iter().enumerate() {
            for (word, place) in
                words.iter().flat_map(|word| (0..PREFIX_BYTES).map(move |place| (word, place)))
            {
                for byte in
                    word.as_bytes().get(place).map_or(0..256, |&byte| byte.into()..usize::from(byte) + 1)
                {
                    sieve.terms[place][byte] |= 1 << number;
                    sieve.groups[place][byte % 16] |= 1 << (rank * 8 / spellings.len());
                }
            }
        }
        sieve
    }

    /// Calls `check` where a word or a character beyond ASCII starts, with the terms that may be there.
    pub fn sift(&self, text: &str, check: impl FnMut(usize, u64)) {
        dispatch!(Level::new(), simd => self.sift_with(simd, text.as_bytes(), check));
    }

    #[inline(always)]
    fn sift_with<S: Simd>(&self, simd: S, text: &[u8], mut check: impl FnMut(usize, u64)) {
        let (mut last_letters, mut last_backslashes) = (0, 0);
        for offset in (0..text.len()).step_by(64) {
            let (rest, mut padded) = (&text[offset..], [0; CHUNK_BYTES]);
            let chunk = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            let bytes = u8x64::from_slice(simd, &chunk[..64]);
            let letters = (((bytes | 0x20) - b'a').simd_lt(26) | (bytes - b'0').simd_lt(10)).to_bitmask();
            let backslashes = bytes.simd_eq(b'\\').to_bitmask();
            let after_letter = letters << 1 | last_letters >> 63;
            let after_escape = backslashes << 2 | last_backslashes >> 62;
            let starts = letters & (!after_letter | after_escape) | bytes.simd_ge(0xc0).to_bitmask();
            (last_letters, last_backslashes) = (letters, backslashes);

            let mut groups = u8x64::splat(simd, 0xff);
            for (place, allowed) in self.groups.iter().enumerate() {
                let low_bits = u8x64::from_slice(simd, &chunk[place..][..64]) & 0x0f;
                groups &=
                    u8x64::block_splat(u8x16::from_slice(simd, allowed)).swizzle_dyn_within_blocks(low_bits);
            }
            for start in bits(starts & !groups.simd_eq(0).to_bitmask()) {
                let allowed = |place: usize| self.terms[place][usize::from(chunk[start + place])];
                check(offset + start, (0..PREFIX_BYTES).fold(!0, |terms, place| terms & allowed(place)));
            }
        }
    }
}

/// The positions of the bits that are set.
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(bit)
    })
}
