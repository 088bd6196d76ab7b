use serde::{Deserialize, Serialize};

/// What the host really did, whatever was decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Opened {
    Resumed,
    #[default]
    Started,
    Transient,
    /// The host says that the thread holds the history so far.
    Forked,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Thread {
    pub id: String,
    pub opened: Opened,
}

impl Opened {
    pub fn is_empty(self) -> bool {
        matches!(self, Self::Started | Self::Transient)
    }
}
