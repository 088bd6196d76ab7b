//! Writes a selection as an envelope before the request, and says what it holds.

use std::ops::Range;

use serde::Serialize;

use super::draft::{Quotation, SEPARATOR};
use super::markers::{Marker, Markers};
use super::request::Index;
use super::selection::Selection;
use super::tokens::utf16_length;
use crate::transcript::envelope::{CLOSING, OPENING};

/// A candidate that travels in the text.
#[derive(Clone, Debug)]
pub struct Kept {
    /// Its index among the candidates.
    pub candidate: usize,
    /// In UTF-16 units of the text.
    pub range: Range<usize>,
    /// Whether part of it was cut out.
    pub clipped: bool,
    /// If recall may send more of it later: the bytes of its body that the thread holds once it has this text.
    pub shown: Option<Vec<Range<usize>>>,
    pub attachments: usize,
    pub attachable: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tokens {
    pub used: usize,
    pub budget: usize,
    pub exact: bool,
}

#[derive(Default)]
pub struct Envelope {
    /// The envelope and the prompt.
    pub text: String,
    /// The quoted messages within it, in bytes.
    pub context: Range<usize>,
    /// Oldest first.
    pub kept: Vec<Kept>,
    pub tokens: Tokens,
    pub secrets_masked: usize,
    pub withheld: usize,
}

pub fn render(selection: &Selection, prompt: &str, tokens: Tokens) -> Envelope {
    let markers = selection.markers();
    let mut envelope = Envelope { tokens, ..Envelope::default() };
    let mut writer = Writer::new(markers, selection.size().chars + CLOSING.len() + prompt.len());
    writer.mark(markers.opening());
    let (mut previous, mut previous_dated) = (None, None);
    for (index, quotation) in selection.iter() {
        writer.mark(markers.between(previous, Some(index)));
        writer.mark(markers.date(previous_dated, index));
        let start = writer.units;
        writer.write(&quotation.text);
        envelope.add(index, quotation, start..writer.units - SEPARATOR.len());
        previous = Some(index);
        if markers.time(index).is_some() {
            previous_dated = Some(index);
        }
    }
    writer.mark(markers.between(previous, None));
    writer.mark(selection.notes());

    envelope.context = OPENING.len()..writer.text.len() - SEPARATOR.len();
    envelope.text = writer.text + CLOSING + prompt;
    envelope
}

impl Envelope {
    fn add(&mut self, index: Index, quotation: &Quotation, range: Range<usize>) {
        self.secrets_masked += quotation.secrets;
        self.withheld += quotation.withheld;
        self.kept.push(Kept {
            candidate: index.0,
            range,
            clipped: quotation.is_clipped,
            shown: quotation.shown.clone(),
            attachments: quotation.attachments,
            attachable: quotation.is_attachable,
        });
    }
}

/// An envelope's text so far, and its length in UTF-16 units.
struct Writer<'m> {
    markers: &'m Markers<'m>,
    text: String,
    units: usize,
}

impl<'m> Writer<'m> {
    fn new(markers: &'m Markers, capacity: usize) -> Self {
        let mut writer = Self { markers, text: String::with_capacity(OPENING.len() + capacity), units: 0 };
        writer.write(OPENING);
        writer
    }

    fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.units += utf16_length(text);
    }

    fn mark(&mut self, markers: impl IntoIterator<Item = Marker>) {
        for marker in markers {
            self.write(&self.markers.text(marker));
        }
    }
}
