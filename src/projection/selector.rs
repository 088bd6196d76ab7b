//! Puts candidates into a selection, each with its tool traffic and at a size that fits.

use smallvec::SmallVec;

use super::candidates::Candidates;
use super::draft::{Quotation, Shape};
use super::relevant::Relevant;
use super::request::{Index, Standing};
use super::selection::Selection;
use super::size::{Measure, Size};
use crate::transcript::Unavailable;

/// A smaller clip would be mostly label and marker.
pub const SMALLEST_CLIP: Size = Size { tokens: 40, chars: 160 };
/// A step ends after so many candidates in a row did not fit, which bounds its work by the budget.
pub const MOST_MISSES: usize = 8;

/// A message alone, or usually a tool call and its result.
type Group = SmallVec<Index, 2>;

/// How much of a candidate and its group to take.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// Each whole, or else its words. Of a group that is selected already, only the candidate is enlarged.
    Whole,
    /// This much for all of them. A clip keeps its ends, and any passage that bears on the request.
    UpTo(Size),
    /// The same, but a clip that has such a passage shows nothing else.
    Excerpt(Size),
}

pub struct Selector<'c, 'a> {
    pub candidates: Candidates<'c, 'a>,
    pub relevant: Relevant,
    pub selection: Selection<'c>,
    /// The selection never grows beyond this.
    pub limit: Size,
}

impl Selector<'_, '_> {
    pub fn spare(&self) -> Size {
        self.limit - self.selection.size()
    }

    /// What these candidates take in the selection now.
    pub fn size_of(&self, members: impl IntoIterator<Item = Index>) -> Size {
        members.into_iter().filter_map(|member| self.selection.get(member)).map(|kept| kept.size).sum()
    }

    /// Offers candidates in turn, and adds at most `share` to the selection.
    pub fn take(
        &mut self,
        share: Size,
        order: impl IntoIterator<Item = Index>,
        extent: Extent,
    ) -> Result<(), Unavailable> {
        self.take_each(share, order.into_iter().map(|index| (index, extent)))
    }

    /// The same, with an extent for each candidate.
    pub fn take_each(
        &mut self,
        share: Size,
        offers: impl IntoIterator<Item = (Index, Extent)>,
    ) -> Result<(), Unavailable> {
        let limit = self.limit.at_most(self.selection.size() + share);
        let mut misses = 0;
        for (index, extent) in offers {
            let before = self.selection.size();
            let fits = self.offer_within(index, extent, limit)?;
            if !fits {
                misses += 1;
            } else if self.selection.size() != before {
                misses = 0;
            }
            if misses > MOST_MISSES {
                break;
            }
        }
        Ok(())
    }

    /// Takes all of them, or none if they do not all fit.
    pub fn take_all(&mut self, indices: &[Index], extent: Extent) -> Result<bool, Unavailable> {
        let before = self.selection.clone();
        for &index in indices {
            if !self.offer(index, extent)? {
                self.selection = before;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes a candidate by any means: with more than its share of `room`, or else without its tool traffic.
    pub fn insist_on(&mut self, index: Index, room: Size) -> Result<bool, Unavailable> {
        let group: Group = self.candidates.exchanges.group(index).collect();
        if self.add_at_any_size(&group, room)? {
            return Ok(true);
        }
        if group.len() == 1 {
            return Ok(false);
        }
        self.candidates.leave_out_calls(index)?;
        self.add_at_any_size(&[index], room)
    }

    fn add_at_any_size(&mut self, members: &[Index], room: Size) -> Result<bool, Unavailable> {
        for share in [room / 8, room / 2, SMALLEST_CLIP] {
            if self.add(members, Extent::UpTo(share.at_least(SMALLEST_CLIP)), self.limit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Selects a candidate with its group, or enlarges them. If that does not fit, nothing changes.
    pub fn offer(&mut self, index: Index, extent: Extent) -> Result<bool, Unavailable> {
        self.offer_within(index, extent, self.limit)
    }

    fn offer_within(&mut self, index: Index, extent: Extent, limit: Size) -> Result<bool, Unavailable> {
        let is_selected = self.selection.get(index).is_some();
        let group: Group = self.candidates.exchanges.group(index).collect();
        match extent {
            Extent::Whole if is_selected => self.add(&[index], extent, limit),
            // One result among fifty is worth recalling without the others.
            Extent::Excerpt(_) if group.len() > 2 => self.add(&[index], extent, limit),
            _ => self.add(&group, extent, limit),
        }
    }

    fn add(&mut self, members: &[Index], extent: Extent, limit: Size) -> Result<bool, Unavailable> {
        if members.iter().all(|&member| self.selection.get(member).is_some_and(Quotation::is_complete)) {
            return Ok(true);
        }
        let present = self.size_of(members.iter().copied());
        let mut left = match extent {
            Extent::Whole => limit + present - self.selection.size(),
            Extent::UpTo(size) | Extent::Excerpt(size) if size.tokens <= present.tokens => return Ok(true),
            Extent::UpTo(size) | Extent::Excerpt(size) => size,
        };
        let mut quotations = Vec::with_capacity(members.len());
        let mut total = Size::default();
        for (done, &member) in members.iter().enumerate() {
            // What a short member leaves goes to the next.
            let share = match extent {
                Extent::Whole => left,
                _ => (left / (members.len() - done)).at_least(SMALLEST_CLIP),
            };
            let Some(quotation) = self.quotation(member, extent, share)? else { return Ok(false) };
            (left, total) = (left - quotation.size, total + quotation.size);
            if !total.fits(limit) {
                return Ok(false);
            }
            quotations.push((member, quotation));
        }
        let completes = quotations.iter().all(|(_, quotation)| quotation.is_complete());
        if total.tokens <= present.tokens && !completes {
            return Ok(true);
        }
        Ok(self.selection.try_add(quotations, limit))
    }

    fn quotation(
        &mut self,
        index: Index,
        extent: Extent,
        size: Size,
    ) -> Result<Option<Quotation>, Unavailable> {
        let is_held_in_part = matches!(self.candidates.get(index).standing, Standing::HeldInPart(_));
        let draft = self.candidates.draft(index)?;
        let passage = self.relevant.passage(index).filter(|_| !draft.lacks_calls);
        if let Some(whole) = draft.whole(size, Measure::Tokens) {
            return Ok(Some(whole));
        }
        Ok(match (extent, passage) {
            (Extent::Excerpt(_), Some(passage)) => draft.clip(size, &Shape::Passage(passage)),
            _ if is_held_in_part => None,
            (Extent::Whole, _) => draft.words(size),
            (_, Some(passage)) => draft.clip(size, &Shape::EndsAndPassage(passage)),
            (_, None) => draft.clip(size, &Shape::Ends),
        })
    }
}
