//! The messages chosen so far, and the exact size of their text with all the markers that it needs.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::Index;
use super::draft::Quotation;
use super::markers::{Markers, Remarks};
use super::size::{Measure, Size};

#[derive(Clone)]
pub struct Selection<'m> {
    markers: &'m Markers<'m>,
    measure: Measure,
    quotations: BTreeMap<Index, Quotation>,
    /// Those of them that have a time.
    dated: BTreeSet<Index>,
    /// Of everything but the notes.
    size: Size,
    left_out: usize,
    with_wide_sign: usize,
    /// The notes as they are now, and their size.
    notes: (Remarks, Size),
}

impl<'m> Selection<'m> {
    pub fn new(markers: &'m Markers, measure: Measure) -> Self {
        let left_out = markers.lacking();
        let remarks = Remarks { has_left_out: left_out > 0, has_wide_sign: false };
        Self {
            markers,
            measure,
            quotations: BTreeMap::new(),
            dated: BTreeSet::new(),
            size: measure.size(&markers.opening()) + measure.size(&markers.between(None, None)),
            left_out,
            with_wide_sign: 0,
            notes: (remarks, measure.size(&markers.notes(remarks))),
        }
    }

    pub fn markers(&self) -> &'m Markers<'m> {
        self.markers
    }

    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// The size of all that stands between the envelope's tags.
    pub fn size(&self) -> Size {
        self.size + self.notes.1
    }

    pub fn remarks(&self) -> Remarks {
        self.notes.0
    }

    pub fn is_empty(&self) -> bool {
        self.quotations.is_empty()
    }

    pub fn get(&self, index: Index) -> Option<&Quotation> {
        self.quotations.get(&index)
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Index, &Quotation)> {
        self.quotations.iter().map(|(&index, quotation)| (index, quotation))
    }

    /// Adds or replaces all of these if the selection then fits `limit`. Otherwise it stays as it was.
    pub fn try_add(&mut self, quotations: Vec<(Index, Quotation)>, limit: Size) -> bool {
        let replaced: Vec<_> =
            quotations.into_iter().map(|(index, new)| (index, self.set(index, Some(new)))).collect();
        let fits = self.size().fits(limit);
        if !fits {
            for (index, old) in replaced {
                self.set(index, old);
            }
        }
        fits
    }

    /// Sets or removes a quotation, and gives back the one that was there.
    fn set(&mut self, index: Index, new: Option<Quotation>) -> Option<Quotation> {
        let old = self.quotations.remove(&index);
        if let Some(new) = &new {
            self.size = self.size + new.size;
            self.with_wide_sign += usize::from(new.has_wide_sign);
        }
        if let Some(old) = &old {
            self.size = self.size - old.size;
            self.with_wide_sign -= usize::from(old.has_wide_sign);
        }
        match (&old, &new) {
            (None, Some(_)) => self.add_markers(index),
            (Some(_), None) => self.remove_markers(index),
            _ => {}
        }
        self.quotations.extend(new.map(|new| (index, new)));
        let remarks = Remarks { has_left_out: self.left_out > 0, has_wide_sign: self.with_wide_sign > 0 };
        if remarks != self.remarks() {
            self.notes = (remarks, self.measure.size(&self.markers.notes(remarks)));
        }
        old
    }

    fn add_markers(&mut self, index: Index) {
        let (with, without) = self.markers_around(index);
        self.size = self.size + with - without;
        self.left_out -= 1;
        self.dated.extend(self.markers.time(index).map(|_| index));
    }

    fn remove_markers(&mut self, index: Index) {
        self.dated.remove(&index);
        self.left_out += 1;
        let (with, without) = self.markers_around(index);
        self.size = self.size + without - with;
    }

    /// The size of the markers next to an index that is not selected: with it, and without it.
    fn markers_around(&self, index: Index) -> (Size, Size) {
        let between = |previous, next| self.measure.size(&self.markers.between(previous, next));
        let previous = self.quotations.range(..index).next_back().map(|(&previous, _)| previous);
        let next = self.quotations.range(index..).next().map(|(&next, _)| next);
        let with = between(previous, Some(index)) + between(Some(index), next);
        let without = between(previous, next);
        if self.markers.time(index).is_none() {
            return (with, without);
        }

        let date = |previous, next: Option<Index>| {
            next.map_or_else(Size::default, |next| self.measure.size(&self.markers.date(previous, next)))
        };
        let previous = self.dated.range(..index).next_back().copied();
        let next = self.dated.range(index..).next().copied();
        (with + date(previous, Some(index)) + date(Some(index), next), without + date(previous, next))
    }
}
