//! What a plan does, and why. Nothing here holds message text.

use serde::Serialize;

use super::treated::{Treated, Treatment};
use crate::projection::{Envelope, Place, Projection, Tokens};
use crate::thread::owe::{Debt, Reach};
use crate::transcript::{Age, Fate, Noise, Origin, Transcript};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub reason: String,
    pub counts: Counts,
    pub kept: Vec<KeptMessage>,
    pub omitted: Vec<Run>,
    pub echoes: Vec<Run>,
    pub replaced: Vec<Run>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_from_age: Option<Age>,
    pub recalled: usize,
    pub tokens: Tokens,
    pub secrets_masked: usize,
    pub withheld: usize,
    pub damaged_lines: usize,
    pub partial: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    pub kept: usize,
    pub clipped: usize,
    /// All that the thread still lacks after this turn, also what this plan has not read.
    pub omitted: usize,
    pub echoes: usize,
}

/// A message that travels in the text, at `start..end` in UTF-16 units.
#[derive(Clone, Debug, Serialize)]
pub struct KeptMessage {
    pub source: Origin,
    pub age: Age,
    pub start: usize,
    pub end: usize,
    pub clipped: bool,
    /// It had been left out.
    pub recalled: bool,
    pub attachments: usize,
    pub attachable: bool,
}

/// The message of this `age` and the `count - 1` after it.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub source: Origin,
    pub age: Age,
    pub count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Echo>,
}

/// Why sending a message would add nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Echo {
    Held,
    #[serde(untagged)]
    Noise(Noise),
}

impl Report {
    /// It has no reason and no count of omitted messages yet.
    pub(super) fn new(
        debt: &Debt,
        reach: Reach,
        projection: &Projection,
        treated: &Treated,
        history: &Transcript,
    ) -> Self {
        let mut report = Self {
            damaged_lines: history.source().damage().len(),
            partial: debt.has_gap(history),
            ..Self::default()
        };
        match projection {
            Projection::Needless(tokens) | Projection::NoRoom(tokens) => report.tokens = *tokens,
            Projection::Made(envelope) => report.add_envelope(envelope, treated),
        }
        // How far a plan reads past the anchor depends on its source, and must not show in the report.
        let anchor = debt.anchor().filter(|_| reach == Reach::Owed);
        report.add_unsent(treated, anchor.unwrap_or(Age(u32::MAX)));
        report.held_from_age =
            anchor.filter(|anchor| debt.holds_all_up_to_anchor() && *anchor < debt.layout.end());
        report
    }

    fn add_envelope(&mut self, envelope: &Envelope, treated: &Treated) {
        for (kept, listed) in envelope.kept.iter().zip(treated.sent()) {
            self.kept.push(KeptMessage {
                source: listed.place.source,
                age: listed.place.age,
                start: kept.range.start,
                end: kept.range.end,
                clipped: kept.clipped,
                recalled: listed.verdict.fate == Fate::LeftOut,
                attachments: kept.attachments,
                attachable: kept.attachable,
            });
        }
        self.counts.kept = self.kept.len();
        self.counts.clipped = self.kept.iter().filter(|kept| kept.clipped).count();
        self.recalled = self.kept.iter().filter(|kept| kept.recalled).count();
        self.secrets_masked = envelope.secrets_masked;
        self.withheld = envelope.withheld;
        self.tokens = envelope.tokens;
    }

    /// Lists what is not sent. Of the history, only what is owed or newer than `horizon` is listed.
    fn add_unsent(&mut self, treated: &Treated, horizon: Age) {
        for (listed, _) in treated.iter().filter(|(_, treatment)| **treatment == Treatment::NotSent) {
            let is_past_horizon = listed.place.source == Origin::History && listed.place.age >= horizon;
            match listed.verdict.fate {
                Fate::Owed => extend(&mut self.omitted, listed.place, None),
                _ if is_past_horizon => {}
                Fate::LeftOut => extend(&mut self.omitted, listed.place, None),
                Fate::Replaced => extend(&mut self.replaced, listed.place, None),
                Fate::Held => extend(&mut self.echoes, listed.place, Some(Echo::Held)),
                Fate::Noise(Noise::Hidden) => {}
                Fate::Noise(noise) => extend(&mut self.echoes, listed.place, Some(Echo::Noise(noise))),
            }
        }
        self.counts.echoes = self.echoes.iter().map(|run| run.count as usize).sum();
    }
}

fn extend(runs: &mut Vec<Run>, Place { source, age }: Place, why: Option<Echo>) {
    match runs.last_mut() {
        Some(run) if (run.source, run.age.0, run.why) == (source, age.0 + run.count, why) => run.count += 1,
        _ => runs.push(Run { source, age, count: 1, why }),
    }
}
