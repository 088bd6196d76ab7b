//! The transcript filter on its own.

use serde::Serialize;

use super::owe::answered_on;
use crate::projection::{ToolTraffic, Wording, body};
use crate::transcript::{Age, Fate, Mark, Role, Row, Source, Transcript, Unavailable, sift};

#[derive(Clone, Debug, Default)]
pub struct Exclude {
    /// The answered turns of this thread.
    pub thread: Option<String>,
    /// Everything that was mirrored from Codex.
    pub mirrored: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct PlainMessage {
    pub age: Age,
    pub role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub text: String,
}

/// The messages that are not noise, oldest first and each once.
pub fn continuity_messages(
    history: &mut dyn Source,
    exclude: &Exclude,
) -> Result<Vec<PlainMessage>, Unavailable> {
    let mut transcript = Transcript::new(history);
    let rows = transcript.read_all()?;
    let is_excluded = |row: &Row| exclude.mirrored && row.identity.mirror.is_some();
    let mut fates: Vec<Fate> =
        rows.iter().map(|row| if is_excluded(row) { Fate::Held } else { Fate::Owed }).collect();
    if let Some(thread) = &exclude.thread {
        for age in answered_on(Mark::of(thread), rows) {
            fates[age.index()] = Fate::Held;
        }
    }
    let verdicts = sift(&transcript, &fates);
    let owed = (0..verdicts.len()).rev().filter(|&index| verdicts[index].fate == Fate::Owed);
    owed.map(|index| plain(&mut transcript, Age::at(index))).collect()
}

/// The ages of the visible messages that contain `text` in any letter case, oldest first.
pub fn find_messages(history: &mut dyn Source, text: &str) -> Result<Vec<Age>, Unavailable> {
    let wanted = text.to_lowercase();
    let mut transcript = Transcript::new(history);
    let mut ages = Vec::new();
    for age in (0..transcript.read_all()?.len()).rev().map(Age::at) {
        let is_visible = !transcript.rows()[age.index()].is_hidden();
        if is_visible && plain(&mut transcript, age)?.text.to_lowercase().contains(&wanted) {
            ages.push(age);
        }
    }
    Ok(ages)
}

/// These functions answer the host and not a thread, so tool traffic is masked and none is withheld.
fn plain(transcript: &mut Transcript, age: Age) -> Result<PlainMessage, Unavailable> {
    let message = transcript.message(age)?;
    let wording = Wording { tool_traffic: ToolTraffic::Full, ..Wording::default() };
    Ok(PlainMessage {
        age,
        role: message.role,
        name: message.name.clone(),
        text: body(message, &wording).text,
    })
}
