//! The messages chosen so far, and what they and the gaps between them weigh.

use super::blocks::{Blocks, LONG_GAP};
use super::candidates::Candidates;
use super::draft::Block;
use super::entry::SEPARATOR;
use super::room::Room;
use super::tokens::recount_tokens;
use crate::transcript::Unavailable;

/// A clip below this weight would be mostly label and marker.
pub const LIGHTEST_CLIP: usize = 40;

pub fn gap_marker(missing: usize) -> String {
    match missing {
        0 => String::new(),
        1 => format!("[1 message omitted]{SEPARATOR}"),
        _ => format!("[{missing} messages omitted]{SEPARATOR}"),
    }
}

/// How large a unit may be.
#[derive(Clone, Copy)]
pub enum Size {
    /// Of a unit that is on the page already, only the member that is offered. Failing that, its words.
    Whole,
    ClippedTo(usize),
}

#[derive(Clone)]
pub struct Page {
    pub room: Room,
    pub blocks: Blocks,
    /// Never more than `room.tokens`, once there is a block.
    pub weight: usize,
    /// A marker's weight depends only on the number of its digits. A long gap counts as the longest possible.
    gap_weights: [usize; 4],
}

impl Page {
    pub fn empty(room: Room, candidates: usize) -> Self {
        let gap_weights = [2, 20, 200, candidates.max(LONG_GAP)]
            .map(gap_marker)
            .map(|marker| room.weigh(recount_tokens(&marker), marker.len()));
        let mut page = Self { room, blocks: Blocks::new(candidates), weight: 0, gap_weights };
        page.weight = page.gap_weight(candidates);
        page
    }

    /// Every message whole, if that fits. It needs no gaps. The `first`, in order, are measured already.
    pub fn whole(
        room: Room,
        candidates: &mut Candidates,
        first: &[usize],
    ) -> Result<Option<Self>, Unavailable> {
        let count = candidates.count();
        // Each limit is checked apart, since weights would add up to too much.
        let unweighted = Room { chars: usize::MAX, ..room };
        let (mut tokens, mut chars) = (room.tokens, room.chars);
        // This usually fails, so the blocks are only listed at first.
        let mut listed = Vec::with_capacity(first.len());
        let others = (0..count).rev().filter(|index| first.binary_search(index).is_err());
        for index in first.iter().copied().chain(others) {
            let draft = candidates.draft(index)?;
            let block =
                draft.whole(tokens, &unweighted).filter(|block| block.is_attachable && !draft.lacks_calls);
            let Some((block, spare_chars)) = block.zip(chars.checked_sub(draft.entry.length())) else {
                return Ok(None);
            };
            (tokens, chars) = (tokens - block.tokens, spare_chars);
            listed.push((index, block));
        }
        let mut blocks = Blocks::new(count);
        for (index, block) in listed {
            blocks.replace(index, Some(block));
        }
        Ok(Some(Self { room, blocks, weight: room.tokens - tokens, gap_weights: Default::default() }))
    }

    pub fn spare(&self) -> usize {
        self.room.tokens.saturating_sub(self.weight)
    }

    /// What these candidates weigh on the page now.
    pub fn weight_of(&self, members: impl Iterator<Item = usize>) -> usize {
        members.filter_map(|member| self.blocks.get(member)).map(|block| block.weight).sum()
    }

    /// Puts a candidate's unit on the page, or enlarges it, if the page then weighs at most `limit`.
    /// Says `false` if it did not fit, and the page is then as it was.
    pub fn offer(
        &mut self,
        candidates: &mut Candidates,
        index: usize,
        size: Size,
        limit: usize,
    ) -> Result<bool, Unavailable> {
        let members: Vec<usize> = match size {
            Size::Whole if self.blocks.get(index).is_some() => vec![index],
            _ => candidates.unit(index).collect(),
        };
        if members.iter().all(|&member| self.blocks.get(member).is_some_and(Block::is_complete)) {
            return Ok(true);
        }
        let present = self.weight_of(members.iter().copied());
        let mut cap = match size {
            Size::Whole => (limit + present).saturating_sub(self.weight) + self.gap_weight(1),
            Size::ClippedTo(cap) if cap <= present => return Ok(true),
            Size::ClippedTo(cap) => cap,
        };
        let mut blocks = Vec::with_capacity(members.len());
        let mut total = 0;
        for (done, &member) in members.iter().enumerate() {
            let draft = candidates.draft(member)?;
            let block = match size {
                Size::Whole => draft.whole(cap, &self.room).or_else(|| draft.words(cap, &self.room)),
                // What a short member leaves goes to the next.
                Size::ClippedTo(_) => draft.fit(LIGHTEST_CLIP.max(cap / (members.len() - done)), &self.room),
            };
            let Some(block) = block.filter(|block| total + block.weight <= limit) else { return Ok(false) };
            cap = cap.saturating_sub(block.weight);
            total += block.weight;
            blocks.push(block);
        }
        if total <= present {
            return Ok(true);
        }
        let before: Vec<_> =
            blocks.into_iter().zip(&members).map(|(block, &member)| self.set(member, Some(block))).collect();
        let fits = self.weight <= limit.min(self.room.tokens);
        if !fits {
            members.iter().zip(before).for_each(|(&member, block)| drop(self.set(member, block)));
        }
        Ok(fits)
    }

    /// Sets or removes a block, and gives back the one that was there.
    fn set(&mut self, index: usize, block: Option<Block>) -> Option<Block> {
        let (before, after) = self.blocks.gaps_around(index);
        let (split, joined) =
            (self.gap_weight(before) + self.gap_weight(after), self.gap_weight(before + 1 + after));
        let weigh = |block: Option<&Block>| block.map_or(joined, |block| block.weight + split);
        self.weight += weigh(block.as_ref());
        let old = self.blocks.replace(index, block);
        self.weight -= weigh(old.as_ref());
        old
    }

    pub fn gap_weight(&self, missing: usize) -> usize {
        missing.min(LONG_GAP).checked_ilog10().map_or(0, |digits| self.gap_weights[digits as usize])
    }
}
