//! The blocks on a page, by candidate, and the gaps between them.

use memchr::{memchr, memchr_iter, memrchr};

use super::draft::Block;
use super::sparse::Sparse;

/// A gap is measured up to this length, so that a change costs the same in any history.
pub const LONG_GAP: usize = 1000;

#[derive(Clone)]
pub struct Blocks {
    by_candidate: Sparse<Block>,
    /// 1 for each candidate that has a block.
    marks: Vec<u8>,
}

impl Blocks {
    pub fn new(candidates: usize) -> Self {
        Self { by_candidate: Sparse::new(candidates), marks: vec![0; candidates] }
    }

    pub fn get(&self, index: usize) -> Option<&Block> {
        self.by_candidate.get(index)
    }

    /// Sets or removes a block, and gives back the one that was there.
    pub fn replace(&mut self, index: usize, block: Option<Block>) -> Option<Block> {
        self.marks[index] = block.is_some().into();
        std::mem::replace(self.by_candidate.slot(index), block)
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &Block)> {
        memchr_iter(1, &self.marks).filter_map(|index| Some((index, self.get(index)?)))
    }

    /// How many candidates are left out right before this one, and right after it.
    pub fn gaps_around(&self, index: usize) -> (usize, usize) {
        let before = &self.marks[index.saturating_sub(LONG_GAP)..index];
        let after = &self.marks[index + 1..self.marks.len().min(index + 1 + LONG_GAP)];
        (
            before.len() - memrchr(1, before).map_or(0, |kept| kept + 1),
            memchr(1, after).unwrap_or(after.len()),
        )
    }
}
