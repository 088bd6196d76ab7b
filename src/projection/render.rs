//! Writes a selection as an envelope before the request, and says what it holds.

use std::ops::Range;

use serde::Serialize;

use super::draft::SEPARATOR;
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
    let mut text =
        String::with_capacity(selection.size().chars + OPENING.len() + CLOSING.len() + prompt.len());
    let mut units = 0;
    let mut write = |part: &str| {
        text.push_str(part);
        let start = units;
        units += utf16_length(part);
        start..units
    };

    write(OPENING);
    write(&markers.opening());
    let (mut previous, mut previous_dated) = (None, None);
    for (index, quotation) in selection.iter() {
        write(&markers.between(previous, Some(index)));
        write(&markers.date(previous_dated, index));
        let written = write(&quotation.text);
        previous = Some(index);
        previous_dated = markers.time(index).and(previous).or(previous_dated);

        envelope.secrets_masked += quotation.secrets;
        envelope.withheld += quotation.withheld;
        envelope.kept.push(Kept {
            candidate: index.0,
            range: written.start..written.end - SEPARATOR.len(),
            clipped: quotation.is_clipped,
            shown: quotation.shown.clone(),
            attachments: quotation.attachments,
            attachable: quotation.is_attachable,
        });
    }
    write(&markers.between(previous, None));
    write(&markers.notes(selection.remarks()));

    envelope.context = OPENING.len()..text.len() - SEPARATOR.len();
    envelope.text = text + CLOSING + prompt;
    envelope
}
