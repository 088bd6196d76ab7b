//! Guesses which messages a step of the selection will measure.

use super::counter::Counter;
use crate::projection::candidates::Candidates;
use crate::projection::page::{LIGHTEST_CLIP, Page};
use crate::projection::tokens::guess_tokens;
use crate::transcript::{Kind, Unavailable};

/// What a step will offer to the page.
pub struct Step<'a> {
    pub order: &'a [usize],
    /// What one unit may weigh, and the page.
    pub cap: usize,
    pub limit: usize,
    /// It ends after so many units did not fit.
    pub misses: usize,
}

impl Step<'_> {
    /// Begins to count the messages of the wanted kinds. Says whether any was not counted yet.
    pub fn expect(
        &self,
        is_wanted: impl Fn(Kind) -> bool,
        page: &Page,
        candidates: &mut Candidates,
        counter: &mut Counter,
    ) -> Result<bool, Unavailable> {
        let (mut total, mut misses, mut is_counting) = (page.weight, 0, false);
        let mut is_seen = vec![false; candidates.count()];
        for &index in self.order.iter().filter(|&&index| page.blocks.get(index).is_none()) {
            let (mut weight, mut next) = (0, candidates.unit(index).next());
            while let Some(member) = next.filter(|&member| !std::mem::replace(&mut is_seen[member], true)) {
                weight += match candidates.row(member) {
                    row if is_wanted(row.kind) => {
                        let entry = &candidates.draft(member)?.entry;
                        entry.expect(counter, self.cap).unwrap_or_else(|| {
                            is_counting = true;
                            guess_tokens(entry.text().len())
                        })
                    }
                    row => guess_tokens(row.bytes as usize),
                };
                next = candidates.next_in_unit(member).filter(|_| weight <= self.cap);
            }
            match total + weight.min(self.cap.max(LIGHTEST_CLIP)) {
                more if more <= self.limit => total = more,
                _ if misses == self.misses => break,
                _ => misses += 1,
            }
        }
        Ok(is_counting)
    }
}
