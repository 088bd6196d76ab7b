//! What a plan does with each of the messages that it has listed.

use std::ops::Range;

use super::listing::Listed;
use crate::coverage::StretchFate;
use crate::projection::Projection;
use crate::transcript::{Fate, Noise};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Treatment {
    NotSent,
    Sent,
    /// The thread will have these bytes of it, and recall may send more.
    SentInPart(Vec<Range<usize>>),
}

pub struct Treated {
    pub listing: Vec<Listed>,
    treatments: Vec<Treatment>,
    /// The indices of the messages in the text, in its order.
    sent: Vec<usize>,
}

impl Treated {
    /// `indices` says where each of the projection's candidates is in the listing.
    pub fn new(listing: Vec<Listed>, indices: &[usize], projection: &Projection) -> Self {
        let mut treatments = vec![Treatment::NotSent; listing.len()];
        let mut sent = Vec::new();
        if let Projection::Made(envelope) = projection {
            for kept in &envelope.kept {
                let index = indices[kept.candidate];
                treatments[index] = kept.shown.clone().map_or(Treatment::Sent, Treatment::SentInPart);
                sent.push(index);
            }
        }
        Self { listing, treatments, sent }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Listed, &Treatment)> {
        self.listing.iter().zip(&self.treatments)
    }

    /// The messages in the text, in its order.
    pub fn sent(&self) -> impl Iterator<Item = &Listed> {
        self.sent.iter().map(|&index| &self.listing[index])
    }

    pub fn is_all_noise(&self) -> bool {
        self.listing.iter().all(|listed| matches!(listed.verdict.fate, Fate::Noise(_)))
    }
}

/// A message's fate once the thread has the text. It is `None` for noise.
pub fn fate_after(listed: &Listed, treatment: &Treatment) -> Option<StretchFate> {
    match (treatment, listed.verdict.fate) {
        (Treatment::Sent, _) | (_, Fate::Held | Fate::Noise(Noise::Request)) => Some(StretchFate::Held),
        (_, Fate::Owed | Fate::LeftOut) => Some(StretchFate::LeftOut),
        (_, Fate::Replaced) => Some(StretchFate::Replaced),
        (_, Fate::Noise(_)) => None,
    }
}
