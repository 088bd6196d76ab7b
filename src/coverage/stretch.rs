//! Runs of messages before the anchor, by what the thread has of them.

use serde::{Deserialize, Serialize};

use super::anchor::Anchor;
use super::pin::Pin;
use crate::transcript::Fate;

/// The messages from an edge back to the next stretch, or to the start of the conversation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stretch {
    pub fate: StretchFate,
    pub edge: Edge,
}

/// The newest end of a stretch.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Edge {
    At(Anchor),
    /// Right before this message, which was the oldest of a partial history.
    Before(Pin),
}

/// The fate of a stretch's messages, but for those that coverage names as held. A greater one sends more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StretchFate {
    Held,
    Replaced,
    LeftOut,
    Owed,
}

impl From<StretchFate> for Fate {
    fn from(fate: StretchFate) -> Self {
        match fate {
            StretchFate::Held => Self::Held,
            StretchFate::Replaced => Self::Replaced,
            StretchFate::LeftOut => Self::LeftOut,
            StretchFate::Owed => Self::Owed,
        }
    }
}
