//! What to keep when not everything fits: what a returning colleague would need, in that order.

use super::ahead::{Counter, Step};
use super::candidates::Candidates;
use super::page::{LIGHTEST_CLIP, Page, Size};
use super::relevance::rank;
use super::room::Room;
use super::tokens::guess_tokens;
use crate::transcript::{Kind, Unavailable};

/// A step ends after so many messages in a row did not fit, which bounds the work by the budget.
const MISSES: usize = 8;
const RECENT_EXCHANGES: usize = 3;
/// The room, divided by these, is what the recent exchanges may take, and what a short or a long unit may.
pub const RECENT_PART: usize = 4;
pub const SHORT_PART: usize = 16;
const LONG_PART: usize = 8;

/// `None` if the room cannot hold a useful part of the last exchange.
pub fn select(
    candidates: &mut Candidates,
    room: Room,
    counter: &mut Counter,
) -> Result<Option<Page>, Unavailable> {
    counter.catch_up();
    let page = Page::empty(room, candidates.count());
    let mut selection = Selection { candidates, page, counter };
    Ok(selection.choose()?.then_some(selection.page))
}

struct Selection<'c, 't, 'a> {
    candidates: &'c mut Candidates<'t, 'a>,
    page: Page,
    counter: &'c mut Counter,
}

impl Selection<'_, '_, '_> {
    fn choose(&mut self) -> Result<bool, Unavailable> {
        let all = self.page.room.tokens;
        let (long, short) = (Size::ClippedTo(all / LONG_PART), Size::ClippedTo(all / SHORT_PART));
        let count = self.candidates.count();
        let asks = self.candidates.of_kind(Kind::Ask);
        let summaries = self.candidates.of_kind(Kind::Summary);
        let since_ask = |nth: usize| (asks.iter().nth_back(nth).copied().unwrap_or(0)..count).rev();

        // 1. The last request and the last reply, clipped if need be.
        let last_reply = (0..count).rfind(|&index| self.candidates.row(index).kind == Kind::Reply);
        let latest: Vec<usize> = asks.last().copied().into_iter().chain(last_reply).collect();
        for &index in &latest {
            if !self.insist_on(index)? {
                return Ok(false);
            }
        }

        let note = |index| (self.candidates.terms(index), self.candidates.row(index).bytes);
        let ranked = rank(&Vec::from_iter((0..count).map(note)));
        let relevant_share = all * 3 / 4;
        self.begin_on_output(&ranked, relevant_share, &asks)?;

        // 2. The summaries, which share half of the room. Then the last exchange word for word.
        self.take_up_to(
            all / 2,
            newest_first(&summaries),
            Size::ClippedTo(all / 2 / summaries.len().max(1)),
        )?;
        self.take_up_to(all / 2, latest.iter().copied(), Size::Whole)?;

        // 3. Everything that the user asked for, if it fits. If not, how the conversation began.
        let without_asks = self.page.clone();
        if !self.take_all(&asks, all / LONG_PART)? {
            self.page = without_asks;
            self.take_up_to(all / 6, asks.first().copied(), long)?;
            self.take_up_to(all / 16, asks.iter().copied(), short)?;
        }

        // 4. The latest exchanges with their tool traffic, then whatever was clipped, whole.
        self.take_up_to(all / RECENT_PART, since_ask(RECENT_EXCHANGES - 1), short)?;
        self.take_up_to(all / 2, latest.iter().copied().chain(newest_first(&summaries)), Size::Whole)?;

        // 5. What bears on the request.
        self.take_up_to(relevant_share, ranked, long)?;

        // 6. The rest: the user's words from both ends inwards, other words, short tool traffic, bulky output.
        self.take_up_to(all, from_both_ends(&asks), long)?;
        self.take_up_to(
            all,
            self.clipped(|kind| kind != Kind::Tool && kind != Kind::BulkyOutput),
            Size::Whole,
        )?;
        let mut by_bulk = [const { Vec::new() }; 3];
        for index in (0..count).rev().filter(|&index| self.candidates.unit(index).next() == Some(index)) {
            by_bulk[self.bulk(index)].push(index);
        }
        for (units, size) in by_bulk.into_iter().zip([long, short, short]) {
            self.take_up_to(all, units, size)?;
        }

        // 7. Whatever room is left enlarges what was clipped, or takes part of what was too large.
        self.take_up_to(all, self.clipped(|_| true), Size::Whole)?;
        let left_out: Vec<usize> =
            (0..count).rev().filter(|&index| self.page.blocks.get(index).is_none()).take(MISSES).collect();
        for index in self.clipped(|_| true).into_iter().chain(left_out) {
            let spare = self.page.spare().saturating_sub(2 * self.page.gap_weight(count));
            if spare < LIGHTEST_CLIP.max(all / 100) {
                break;
            }
            let size = Size::ClippedTo(self.page.weight_of(self.candidates.unit(index)) + spare);
            self.page.offer(self.candidates, index, size, all)?;
        }
        Ok(self.page.blocks.iter().next().is_some())
    }

    /// Takes a candidate by any means: with more than its share, or else without its tool traffic.
    fn insist_on(&mut self, index: usize) -> Result<bool, Unavailable> {
        let all = self.page.room.tokens;
        for share in [all / 8, all / 2] {
            if self.page.offer(self.candidates, index, Size::ClippedTo(share.max(LIGHTEST_CLIP)), all)? {
                return Ok(true);
            }
        }
        if self.candidates.unit(index).count() <= 1 {
            return Ok(false);
        }
        self.candidates.isolate(index)?;
        self.insist_on(index)
    }

    /// Offers candidates in turn, adding at most `share` to the page.
    fn take_up_to(
        &mut self,
        share: usize,
        order: impl IntoIterator<Item = usize>,
        size: Size,
    ) -> Result<(), Unavailable> {
        let limit = self.page.room.tokens.min(self.page.weight + share);
        let order = Vec::from_iter(order);
        if let Size::ClippedTo(cap) = size {
            self.count_ahead(&Step { order: &order, cap, limit, misses: MISSES, only: None })?;
        }
        let mut misses = 0;
        for index in order {
            let before = self.page.weight;
            match self.page.offer(self.candidates, index, size, limit)? {
                true if self.page.weight != before => misses = 0,
                true => {}
                false if misses == MISSES => break,
                false => misses += 1,
            }
        }
        Ok(())
    }

    /// The output that a new request makes relevant was seldom counted before, so the helper gets it first.
    fn begin_on_output(&mut self, ranked: &[usize], share: usize, asks: &[usize]) -> Result<(), Unavailable> {
        let all = self.page.room.tokens;
        let asked: usize =
            asks.iter().map(|&ask| guess_tokens(self.candidates.row(ask).bytes as usize)).sum();
        // The user's messages come first, but only if they all fit.
        let limit = if asked <= all { share.min(all - asked) } else { share };
        let step =
            Step { order: ranked, cap: all / LONG_PART, limit, misses: 0, only: Some(Kind::BulkyOutput) };
        step.look_ahead(&self.page, self.candidates, self.counter)
    }

    /// Counts what a step will probably measure, on two threads. What was begun for a later step may go on.
    fn count_ahead(&mut self, step: &Step) -> Result<(), Unavailable> {
        self.counter.is_awaited = false;
        step.look_ahead(&self.page, self.candidates, self.counter)?;
        if self.counter.is_awaited {
            self.counter.catch_up();
        }
        Ok(())
    }

    /// Takes them all, or stops and says that they do not fit.
    fn take_all(&mut self, indices: &[usize], cap: usize) -> Result<bool, Unavailable> {
        const LIGHTEST_MESSAGE: usize = 4;
        let all = self.page.room.tokens;
        if indices.len() * LIGHTEST_MESSAGE > all {
            return Ok(false);
        }
        self.count_ahead(&Step { order: indices, cap, limit: all, misses: 0, only: None })?;
        for &index in indices {
            if !self.page.offer(self.candidates, index, Size::ClippedTo(cap), all)? {
                return Ok(false);
            }
        }
        let clipped = self.clipped(|kind| kind == Kind::Ask);
        self.take_up_to(self.page.spare() / 2, clipped, Size::Whole)?;
        Ok(true)
    }

    /// The blocks that are clipped or lack their attachments, newest first.
    fn clipped(&self, is_wanted: impl Fn(Kind) -> bool) -> Vec<usize> {
        let partial = self.page.blocks.iter().rev().filter(|(_, block)| !block.is_complete());
        partial.map(|(index, _)| index).filter(|&index| is_wanted(self.candidates.row(index).kind)).collect()
    }

    /// 0 for words alone, 1 with tool traffic, 2 with bulky output.
    fn bulk(&self, index: usize) -> usize {
        let bulk = |member| match self.candidates.row(member).kind {
            Kind::BulkyOutput => 2,
            Kind::Tool => 1,
            _ => 0,
        };
        self.candidates.unit(index).map(bulk).max().unwrap_or(0)
    }
}

fn newest_first(indices: &[usize]) -> impl Iterator<Item = usize> {
    indices.iter().rev().copied()
}

/// The newest, the oldest, the second newest, and so on.
fn from_both_ends(indices: &[usize]) -> impl Iterator<Item = usize> {
    newest_first(indices).zip(indices).flat_map(|(newer, &older)| [newer, older]).take(indices.len())
}
