//! What to keep when not everything fits: what a returning colleague would need, in that order.

use super::instructions::{Instruction, reads_as_instruction};
use super::relevant::Match;
use super::request::Index;
use super::selector::{Extent, MOST_MISSES, SMALLEST_CLIP, Selector};
use super::size::Size;
use crate::transcript::{Kind, Unavailable};

const RECENT_EXCHANGES: usize = 3;
/// Matches past this size are weak, and recall stands behind them. Recent messages are worth more in a large budget.
const MOST_FOR_MATCHES: Size = Size { tokens: 6_000, chars: usize::MAX };

/// The steps that fill one budget from one list of candidates. Each takes at most its share.
pub struct Priorities<'p, 'c, 'a> {
    selector: &'p mut Selector<'c, 'a>,
    /// The candidates to choose from, oldest first.
    pool: &'p [Index],
    /// The shares are parts of this.
    room: Size,
    asks: Vec<Index>,
    summaries: Vec<Index>,
    /// The user's messages that may be instructions, if not all of the user's messages fit.
    possible_instructions: Vec<Index>,
}

impl<'p, 'c, 'a> Priorities<'p, 'c, 'a> {
    /// They may use all that the selector has to spare.
    pub fn new(selector: &'p mut Selector<'c, 'a>, pool: &'p [Index]) -> Self {
        let of_kind =
            |kind| pool.iter().copied().filter(|&one| selector.candidates.get(one).kind == kind).collect();
        let (asks, summaries) = (of_kind(Kind::Ask), of_kind(Kind::Summary));
        Self { room: selector.spare(), selector, pool, asks, summaries, possible_instructions: Vec::new() }
    }

    /// Takes the last request and the last reply, clipped if need be. Says whether they fit.
    pub fn insist_on_last_exchange(&mut self) -> Result<bool, Unavailable> {
        let mut fits = true;
        for index in self.last_exchange() {
            fits &= self.selector.insist_on(index, self.room)?;
        }
        Ok(fits)
    }

    /// For a thread that is to get as much of the conversation as fits.
    pub fn fill(&mut self) -> Result<(), Unavailable> {
        let room = self.room;
        self.take_summaries()?;
        self.selector.take(room / 2, self.latest_words(), Extent::Whole)?;
        self.selector.take(
            (room / 8).at_most(MOST_FOR_MATCHES),
            self.in_pool(self.selector.relevant.strong()),
            self.short(),
        )?;
        if !self.take_all_asks()? {
            self.take_instructions(room / 2)?;
        }
        self.selector.take(room / 4, self.recent_exchanges(), self.short())?;
        self.take_essentials_whole()?;
        let for_matches = (room - room / 8).at_most(MOST_FOR_MATCHES);
        self.selector.take(for_matches, self.in_pool(self.selector.relevant.all()), self.long())?;
        self.take_other_asks()?;
        self.take_the_rest()?;
        self.use_what_is_left()
    }

    /// For a thread that may never have had the start of the conversation.
    pub fn introduce(&mut self, recalled: &[Match]) -> Result<(), Unavailable> {
        self.take_summaries()?;
        self.recall(self.room / 3, recalled)?;
        if !self.take_all_asks()? {
            self.take_instructions(self.room)?;
        }
        self.selector.take(self.room, newest_first(&self.summaries), Extent::Whole)?;
        self.recall(self.room, recalled)?;
        self.take_other_asks()
    }

    /// For a thread that has lost the conversation, and can recall its details later.
    pub fn restore(&mut self, recalled: &[Match]) -> Result<(), Unavailable> {
        let room = self.room;
        self.insist_on_last_exchange()?;
        self.take_summaries()?;
        self.selector.take(room / 4, self.latest_words(), Extent::Whole)?;
        self.recall(room / 5, recalled)?;
        if !self.take_all_asks()? {
            self.take_instructions(room)?;
        }
        self.take_essentials_whole()?;
        self.selector.take(room / 3, self.in_pool(self.selector.relevant.all()), self.short())?;
        self.take_other_asks()
    }

    /// Takes what bears on the request: most of the best match, and little of what only stands near a match.
    pub fn recall(&mut self, share: Size, recalled: &[Match]) -> Result<(), Unavailable> {
        let offers = recalled.iter().enumerate().map(|(rank, found)| {
            let parts = match (rank, found.is_direct()) {
                (0, _) => 2,
                (_, true) => 4,
                (_, false) => 10,
            };
            (found.index, Extent::Excerpt((share / parts).at_least(SMALLEST_CLIP)))
        });
        self.selector.take_each(share, offers)
    }

    /// What a person's message may take at first.
    fn long(&self) -> Extent {
        Extent::UpTo((self.room / 8).at_least(SMALLEST_CLIP))
    }

    /// What tool traffic may take at first.
    fn short(&self) -> Extent {
        Extent::UpTo((self.room / 16).at_least(SMALLEST_CLIP))
    }

    fn has(&self, index: Index) -> bool {
        self.pool.binary_search(&index).is_ok()
    }

    fn in_pool(&self, matches: &[Match]) -> Vec<Index> {
        matches.iter().map(|found| found.index).filter(|&index| self.has(index)).collect()
    }

    fn kind(&self, index: Index) -> Kind {
        self.selector.candidates.get(index).kind
    }

    /// The last request and the last answer to a person. What an automatic turn said counts only if there is none.
    fn last_exchange(&self) -> Vec<Index> {
        let exchanges = self.selector.candidates.exchanges;
        let answer = newest_first(self.pool).find(|&index| exchanges.last_reply(index) == Some(index));
        self.asks.last().copied().into_iter().chain(answer.or_else(|| self.last_reply())).collect()
    }

    fn last_reply(&self) -> Option<Index> {
        newest_first(self.pool).find(|&index| self.kind(index) == Kind::Reply)
    }

    /// The last exchange, and what the assistant has told the user since: the request may be an answer to that.
    fn latest_words(&self) -> Vec<Index> {
        self.last_exchange().into_iter().chain(self.last_reply()).collect()
    }

    fn recent_exchanges(&self) -> Vec<Index> {
        let start = newest_first(&self.asks).nth(RECENT_EXCHANGES - 1).unwrap_or(Index(0));
        newest_first(self.pool).take_while(|&index| index >= start).collect()
    }

    fn take_summaries(&mut self) -> Result<(), Unavailable> {
        let each = (self.room / 2 / self.summaries.len().max(1)).at_least(SMALLEST_CLIP);
        self.selector.take(self.room / 2, newest_first(&self.summaries), Extent::UpTo(each))
    }

    fn take_essentials_whole(&mut self) -> Result<(), Unavailable> {
        let essentials = self.latest_words().into_iter().chain(newest_first(&self.summaries));
        self.selector.take(self.room / 2, essentials, Extent::Whole)
    }

    /// Takes everything that the user wrote, or nothing if that does not fit.
    fn take_all_asks(&mut self) -> Result<bool, Unavailable> {
        /// Hardly any text has more bytes to a token, and a label takes a few.
        const MOST_TOKEN_BYTES: usize = 6;
        const LABEL_TOKENS: usize = 3;
        let fewest_tokens = |&ask| {
            let bytes = self.selector.candidates.row(ask).bytes as usize;
            LABEL_TOKENS + (bytes / MOST_TOKEN_BYTES).min(self.room.tokens / 16)
        };
        let may_fit = self.asks.iter().map(fewest_tokens).sum::<usize>() <= self.room.tokens;
        if !may_fit || !self.selector.take_all(&self.asks, self.long())? {
            return Ok(false);
        }
        let clipped = self.clipped(|kind| kind == Kind::Ask);
        self.selector.take(self.selector.spare() / 2, clipped, Extent::Whole)?;
        Ok(true)
    }

    /// Takes how the conversation began, and then up to `share` of what reads as a standing instruction.
    fn take_instructions(&mut self, share: Size) -> Result<(), Unavailable> {
        let (mut likely, mut possible) = (Vec::new(), Vec::new());
        // Messages that are no longer in memory are read fastest in this order.
        for index in newest_first(&self.asks) {
            match self.selector.candidates.message(index)?.words().map(reads_as_instruction).max() {
                Some(Instruction::Likely) => likely.push(index),
                Some(Instruction::Possible) => possible.push(index),
                Some(Instruction::Unlikely) | None => {}
            }
        }
        self.possible_instructions = from_both_ends(&possible).collect();
        self.selector.take(self.room / 6, self.asks.first().copied(), self.long())?;
        self.selector.take(self.room / 16, self.asks.iter().copied(), self.short())?;
        self.selector.take(share, from_both_ends(&likely), self.short())
    }

    fn take_other_asks(&mut self) -> Result<(), Unavailable> {
        self.selector.take(
            self.selector.spare() / 2,
            self.possible_instructions.iter().copied(),
            self.short(),
        )?;
        self.selector.take(self.room, from_both_ends(&self.asks), self.long())
    }

    /// Takes words, then short tool traffic, then bulky output, the newest of each first.
    fn take_the_rest(&mut self) -> Result<(), Unavailable> {
        let clipped_words = self.clipped(|kind| kind != Kind::Tool && kind != Kind::BulkyOutput);
        self.selector.take(self.room, clipped_words, Extent::Whole)?;
        let (mut words, mut tool_traffic, mut bulky) = (Vec::new(), Vec::new(), Vec::new());
        for index in newest_first(self.pool) {
            let has = |kind| {
                self.selector.candidates.exchanges.group(index).any(|member| self.kind(member) == kind)
            };
            if self.selector.candidates.exchanges.group(index).next() != Some(index) {
                continue;
            } else if has(Kind::BulkyOutput) {
                bulky.push(index);
            } else if has(Kind::Tool) {
                tool_traffic.push(index);
            } else {
                words.push(index);
            }
        }
        self.selector.take(self.room, words, self.long())?;
        self.selector.take(self.room, tool_traffic, self.short())?;
        self.selector.take(self.room, bulky, self.short())
    }

    /// Enlarges what was clipped, or takes a part of what was too large.
    fn use_what_is_left(&mut self) -> Result<(), Unavailable> {
        /// Enough for a gap, and for a date line if the message needs one.
        const MARKERS: [Size; 2] = [Size { tokens: 12, chars: 64 }, Size { tokens: 48, chars: 160 }];
        self.selector.take(self.room, self.clipped(|_| true), Extent::Whole)?;
        let is_left_out = |&index: &Index| self.selector.selection.get(index).is_none();
        let left_out: Vec<Index> = newest_first(self.pool).filter(is_left_out).take(MOST_MISSES).collect();
        for index in self.clipped(|_| true).into_iter().chain(left_out) {
            for markers in MARKERS {
                let spare = self.selector.spare() - markers;
                if !SMALLEST_CLIP.fits(spare) || spare.tokens < self.room.tokens / 100 {
                    return Ok(());
                }
                let present = self.selector.size_of(self.selector.candidates.exchanges.group(index));
                if self.selector.offer(index, Extent::UpTo(present + spare))? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The pool's selected candidates that are clipped or lack their images, newest first.
    fn clipped(&self, is_wanted: impl Fn(Kind) -> bool) -> Vec<Index> {
        let partial = self.selector.selection.iter().rev().filter(|(_, quotation)| !quotation.is_complete());
        let indices = partial.map(|(index, _)| index);
        indices.filter(|&one| is_wanted(self.kind(one)) && self.has(one)).collect()
    }
}

fn newest_first(indices: &[Index]) -> impl Iterator<Item = Index> {
    indices.iter().rev().copied()
}

/// The last, the first, the second last, and so on.
fn from_both_ends(indices: &[Index]) -> impl Iterator<Item = Index> {
    newest_first(indices).zip(indices).flat_map(|(newer, &older)| [newer, older]).take(indices.len())
}
