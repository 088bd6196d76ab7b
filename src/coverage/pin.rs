use serde::{Deserialize, Serialize};

use crate::transcript::{Mark, Role, Row};

/// One stored message, as coverage remembers it. It is stored as `name` or `name:content`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Pin {
    name: Mark,
    /// What a person or the assistant said under a key, so that an edit shows.
    content: Option<Mark>,
}

impl Pin {
    pub fn of(row: &Row) -> Self {
        let can_be_edited = row.identity.id().is_some() && matches!(row.role, Role::User | Role::Assistant);
        Self { name: row.identity.name(), content: can_be_edited.then_some(row.identity.content) }
    }

    /// Whether the row is this message, or reads the same as one that had nothing else to be named by.
    pub fn matches(self, row: &Row) -> bool {
        row.identity.is_named(self.name) && !self.is_edited_in(row)
    }

    /// Whether the row is this message by its key or its timestamp, which leaves no doubt.
    pub fn names(self, row: &Row) -> bool {
        let is_named = row.identity.has_id(self.name) || row.identity.stamp == Some(self.name);
        is_named && !self.is_edited_in(row)
    }

    /// Whether the row has this message's key, and other words.
    pub fn is_edited_in(self, row: &Row) -> bool {
        row.identity.has_id(self.name)
            && self.content.is_some_and(|content| !row.identity.has_content(content))
    }
}

impl From<Pin> for String {
    fn from(pin: Pin) -> Self {
        match pin.content {
            Some(content) => format!("{}:{}", Self::from(pin.name), Self::from(content)),
            None => pin.name.into(),
        }
    }
}

impl TryFrom<String> for Pin {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let mark = |hex: &str| Mark::try_from(hex.to_owned());
        match text.split_once(':') {
            Some((name, content)) => Ok(Self { name: mark(name)?, content: Some(mark(content)?) }),
            None => Ok(Self { name: mark(&text)?, content: None }),
        }
    }
}
