//! The messages chosen so far, and the exact size of their text with all the markers that it needs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use foldhash::HashMap;

use super::draft::Quotation;
use super::markers::{Marker, Markers};
use super::request::Index;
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
    notes_size: Size,
    /// How many of the candidates that the thread lacks are not selected.
    left_out: usize,
    with_wide_sign: usize,
    marker_sizes: HashMap<Marker, Size>,
}

impl<'m> Selection<'m> {
    pub fn new(markers: &'m Markers, measure: Measure) -> Self {
        let mut selection = Self {
            markers,
            measure,
            quotations: BTreeMap::new(),
            dated: BTreeSet::new(),
            size: Size::default(),
            notes_size: Size::default(),
            left_out: markers.lacking(),
            with_wide_sign: 0,
            marker_sizes: HashMap::default(),
        };
        selection.size = selection.size_of(markers.opening().into_iter().chain(markers.between(None, None)));
        selection.notes_size = selection.size_of(selection.notes());
        selection
    }

    pub fn markers(&self) -> &'m Markers<'m> {
        self.markers
    }

    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// The size of all that stands between the envelope's tags.
    pub fn size(&self) -> Size {
        self.size + self.notes_size
    }

    pub fn notes(&self) -> impl Iterator<Item = Marker> + use<> {
        self.markers.notes(self.left_out > 0, self.with_wide_sign > 0)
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
        if let Some(new) = &new {
            self.size = self.size + new.size;
            self.with_wide_sign += usize::from(new.has_wide_sign);
        }
        let is_selected = new.is_some();
        let old = match new {
            Some(new) => self.quotations.insert(index, new),
            None => self.quotations.remove(&index),
        };
        if let Some(old) = &old {
            self.size = self.size - old.size;
            self.with_wide_sign -= usize::from(old.has_wide_sign);
        }
        match (old.is_some(), is_selected) {
            (false, true) => self.add_markers(index),
            (true, false) => self.remove_markers(index),
            _ => {}
        }
        self.notes_size = self.size_of(self.notes());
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

    /// The size of the markers next to an index: with it, and without it.
    fn markers_around(&mut self, index: Index) -> (Size, Size) {
        let markers = self.markers;
        let previous = self.quotations.range(..index).next_back().map(|(&previous, _)| previous);
        let next = self.quotations.range((Excluded(index), Unbounded)).next().map(|(&next, _)| next);
        let with =
            self.size_of(markers.between(previous, Some(index)).chain(markers.between(Some(index), next)));
        let without = self.size_of(markers.between(previous, next));
        if markers.time(index).is_none() {
            return (with, without);
        }

        let previous = self.dated.range(..index).next_back().copied();
        let next = self.dated.range(index..).next().copied();
        let next_date = |previous| markers.date(previous, next?);
        let dates_with = self.size_of(markers.date(previous, index)) + self.size_of(next_date(Some(index)));
        (with + dates_with, without + self.size_of(next_date(previous)))
    }

    fn size_of(&mut self, markers: impl IntoIterator<Item = Marker>) -> Size {
        let measure = |marker: &Marker| self.measure.size(&self.markers.text(*marker));
        let size = |marker: Marker| *self.marker_sizes.entry(marker.specimen()).or_insert_with_key(measure);
        markers.into_iter().map(size).sum()
    }
}
