//! What a plan does, and why. Nothing here holds message text.

use serde::Serialize;

use crate::projection::{Kept, Origin, Place, Projection, Tokens};
use crate::transcript::Row;
use crate::transcript::echo::Echo;

/// The message of this `age` and the `count - 1` after it.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub source: Origin,
    pub age: u32,
    pub count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Echo>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    pub kept: usize,
    pub clipped: usize,
    pub omitted: usize,
    pub echoes: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub reason: String,
    pub counts: Counts,
    /// There can be thousands of these two, so the boundary has a faster way for them.
    #[serde(skip)]
    pub kept: Vec<Kept>,
    #[serde(skip)]
    pub omitted: Vec<Run>,
    pub echoes: Vec<Run>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_from_age: Option<u32>,
    pub tokens: Tokens,
    pub secrets_masked: usize,
    pub damaged_lines: usize,
    pub partial: bool,
}

impl Report {
    pub(super) fn add_echoes(&mut self, source: Origin, rows: &[Row], echoes: &[Option<Echo>]) {
        for (row, why) in rows.iter().zip(echoes).rev().filter(|(_, echo)| echo.is_some()) {
            self.counts.echoes += 1;
            extend(&mut self.echoes, Place { source, age: row.age }, *why);
        }
    }

    pub(super) fn add_projection(&mut self, projection: &mut Projection) {
        self.kept = std::mem::take(&mut projection.kept);
        self.counts.kept = self.kept.len();
        self.counts.clipped = self.kept.iter().filter(|kept| kept.clipped).count();
        self.counts.omitted = projection.omitted.len();
        projection.omitted.iter().for_each(|&place| extend(&mut self.omitted, place, None));
        self.tokens = projection.tokens;
        self.secrets_masked = projection.secrets_masked;
    }
}

fn extend(runs: &mut Vec<Run>, Place { source, age }: Place, why: Option<Echo>) {
    match runs.last_mut() {
        Some(run) if (run.source, run.age, run.why) == (source, age + run.count, why) => run.count += 1,
        _ => runs.push(Run { source, age, count: 1, why }),
    }
}
