//! The transcript filter on its own.

use serde::Serialize;

use crate::projection::{Masker, body};
use crate::transcript::echo::{Echo, mark_answered_turns, mark_copies};
use crate::transcript::{Mark, Role, Source, Transcript, Unavailable};

#[derive(Clone, Debug, Default)]
pub struct Exclude {
    /// The answered turns of this thread.
    pub thread: Option<String>,
    /// Everything that was mirrored from Codex.
    pub mirrored: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct PlainMessage {
    pub age: u32,
    pub role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub text: String,
}

/// The visible messages, oldest first and each once.
pub fn continuity_messages(
    history: &mut dyn Source,
    exclude: &Exclude,
) -> Result<Vec<PlainMessage>, Unavailable> {
    let mut transcript = Transcript::new(history);
    let rows = transcript.read_all()?;
    let mut echoes: Vec<_> =
        rows.iter().map(|row| (exclude.mirrored && row.mirror.is_some()).then_some(Echo::Held)).collect();
    if let Some(thread) = &exclude.thread {
        mark_answered_turns(rows, Mark::of(thread), &mut echoes);
    }
    mark_copies(rows, &mut echoes);
    (0..echoes.len())
        .rev()
        .filter(|&index| echoes[index].is_none())
        .map(|index| plain(&mut transcript, index))
        .collect()
}

/// The ages of the visible messages that contain `text` in any letter case, oldest first.
pub fn find_messages(history: &mut dyn Source, text: &str) -> Result<Vec<u32>, Unavailable> {
    let wanted = text.to_lowercase();
    let mut transcript = Transcript::new(history);
    let mut ages = Vec::new();
    for index in (0..transcript.read_all()?.len()).rev() {
        let message = plain(&mut transcript, index)?;
        ages.extend(message.text.to_lowercase().contains(&wanted).then_some(message.age));
    }
    Ok(ages)
}

fn plain(transcript: &mut Transcript, index: usize) -> Result<PlainMessage, Unavailable> {
    let age = transcript.rows()[index].age;
    let message = transcript.message(index)?;
    Ok(PlainMessage {
        age,
        role: message.role,
        name: message.name.clone(),
        text: body(message, &Masker::default()).text,
    })
}
