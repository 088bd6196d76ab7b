//! What the bound thread holds and lacks now, between turns.

use serde::Serialize;

use super::binding::Binding;
use super::locate::Position;
use super::owe::{CurrentRequest, Reach, ThreadState, owe};
use crate::coverage::{Coverage, Name};
use crate::projection::Transcripts;
use crate::transcript::{Age, Fate, Mark, Messages, Noise, Source, Transcript, Unavailable};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    pub counts: Counts,
    /// Oldest first.
    pub runs: Vec<Run>,
    pub rewound: bool,
    pub restoration_due: bool,
    pub partial: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub held: usize,
    pub held_in_part: usize,
    pub owed: usize,
    pub left_out: usize,
    pub replaced: usize,
    pub noise: usize,
}

/// The message of this `age` and the `count - 1` after it.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub age: Age,
    pub count: u32,
    #[serde(flatten)]
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "fate", content = "why", rename_all = "camelCase")]
pub enum State {
    Held,
    HeldInPart,
    Owed,
    LeftOut,
    Replaced,
    Noise(Noise),
}

/// Without a binding, it describes a new thread.
pub fn describe_thread(
    binding: Option<&Binding>,
    history: &mut dyn Source,
) -> Result<Description, Unavailable> {
    let unknown = binding.map(|binding| Coverage::unknown(Mark::of(&binding.thread_id)));
    let coverage = binding.and_then(Binding::coverage).or(unknown.as_ref());
    if history.is_absent() && coverage.is_some_and(Coverage::implies_messages) {
        return Err(Unavailable::Vanished);
    }
    let thread = coverage.map_or(ThreadState::New, ThreadState::Resumed);
    let mut no_assembly = Messages { messages: &[], partial: false };
    let mut transcripts =
        Transcripts { history: Transcript::new(history), assembly: Transcript::new(&mut no_assembly) };
    let debt = owe(thread, Reach::Everything, &CurrentRequest::default(), None, &mut transcripts)?;

    let mut description = Description {
        rewound: matches!(debt.position, Some(Position::Rewound(_))),
        restoration_due: thread.holding().is_some_and(|holding| holding.is_compacted()),
        partial: transcripts.history.source().is_partial(),
        ..Description::default()
    };
    let excerpts = thread.holding().map_or(&[][..], |holding| &holding.sent.excerpts);
    for (row, verdict) in transcripts.history.rows().iter().zip(&debt.verdicts).rev() {
        let state = match verdict.fate {
            Fate::Held => State::Held,
            Fate::Owed => State::Owed,
            Fate::LeftOut if excerpts.iter().any(|(name, _)| *name == Name::of_stored(&row.identity)) => {
                State::HeldInPart
            }
            Fate::LeftOut => State::LeftOut,
            Fate::Replaced => State::Replaced,
            Fate::Noise(Noise::Hidden) => continue,
            Fate::Noise(why) => State::Noise(why),
        };
        description.add(row.age, state);
    }
    Ok(description)
}

impl Description {
    fn add(&mut self, age: Age, state: State) {
        let counts = &mut self.counts;
        *match state {
            State::Held => &mut counts.held,
            State::HeldInPart => &mut counts.held_in_part,
            State::Owed => &mut counts.owed,
            State::LeftOut => &mut counts.left_out,
            State::Replaced => &mut counts.replaced,
            State::Noise(_) => &mut counts.noise,
        } += 1;
        match self.runs.last_mut() {
            Some(run) if run.state == state && run.age.0 == age.0 + run.count => run.count += 1,
            _ => self.runs.push(Run { age, count: 1, state }),
        }
    }
}
