//! The first stored format. It did not record what was left out, so all up to its anchor counts as held.

use serde::Deserialize;

use super::anchor::Anchor;
use super::holding::{Holding, Sent};
use super::names::{Name, Names};
use super::pin::Pin;
use super::stretch::{Edge, Stretch, StretchFate};
use crate::transcript::Mark;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Holds {
    anchor: Anchor,
    gap: Option<Gap>,
    epoch: Option<Mark>,
    /// The engine's own messages that the thread has had, newest first.
    #[serde(default)]
    engine_rows: Vec<Mark>,
}

/// Messages that lay before a partial history.
#[derive(Deserialize)]
struct Gap {
    after: Anchor,
    before: Pin,
}

impl From<Holds> for Holding {
    fn from(holds: Holds) -> Self {
        let mut stretches = Vec::new();
        if let Some(Gap { after, before }) = holds.gap {
            stretches.push(Stretch { fate: StretchFate::Owed, edge: Edge::Before(before) });
            if !after.is_before_first_message() {
                stretches.push(Stretch {
                    fate: StretchFate::Held,
                    edge: Edge::At(Anchor { migrated: true, ..after }),
                });
            }
        }
        let engine = Names(holds.engine_rows.into_iter().rev().map(Name::from).collect());
        Self {
            anchor: Some(Anchor { migrated: true, ..holds.anchor }),
            stretches,
            sent: Sent { engine, ..Sent::default() },
            epoch: holds.epoch,
            ..Self::default()
        }
    }
}
