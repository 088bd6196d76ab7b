//! Guesses which messages a step of the selection will measure.

use super::counter::Counter;
use crate::projection::candidates::Candidates;
use crate::projection::page::{LIGHTEST_CLIP, Page};
use crate::projection::room::Room;
use crate::projection::tokens::guess_tokens;
use crate::transcript::{Kind, Unavailable};

/// What a step will offer to the page.
pub struct Step<'a> {
    pub order: &'a [usize],
    /// What one unit may weigh.
    pub cap: usize,
    /// What the page may weigh.
    pub limit: usize,
    /// How many units it will try that do not fit.
    pub misses: usize,
    /// If set, the size of other messages is guessed and they are not counted.
    pub only: Option<Kind>,
}

impl Step<'_> {
    /// Begins to count its messages.
    pub fn look_ahead(
        &self,
        page: &Page,
        candidates: &mut Candidates,
        counter: &mut Counter,
    ) -> Result<(), Unavailable> {
        let (mut total, mut misses) = (page.weight, 0);
        let mut is_seen = vec![false; candidates.count()];
        for &index in self.order.iter().filter(|&&index| page.blocks.get(index).is_none()) {
            let Some(first) = candidates.unit(index).next().filter(|&first| !is_seen[first]) else {
                continue;
            };
            is_seen[first] = true;
            let weight = self.unit_weight(first, &page.room, candidates, counter)?;
            if total + weight <= self.limit {
                total += weight;
            } else if misses == self.misses {
                break;
            } else {
                misses += 1;
            }
        }
        Ok(())
    }

    fn unit_weight(
        &self,
        first: usize,
        room: &Room,
        candidates: &mut Candidates,
        counter: &mut Counter,
    ) -> Result<usize, Unavailable> {
        let cap = self.cap.max(LIGHTEST_CLIP);
        let (mut weight, mut next) = (0, Some(first));
        while weight < cap
            && let Some(member) = next
        {
            let row = candidates.row(member);
            weight += if self.only.is_none_or(|kind| kind == row.kind) {
                let entry = &candidates.draft(member)?.entry;
                let is_too_long = room.weigh(0, entry.length()) > cap;
                if is_too_long { cap } else { room.weigh(entry.count_ahead(counter, cap), entry.length()) }
            } else {
                room.weigh(guess_tokens(row.bytes as usize), row.bytes as usize)
            };
            next = candidates.next_in_unit(member);
        }
        Ok(weight.min(cap))
    }
}
