//! Long lists of messages, stored in five bytes each.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use serde::{Deserialize, Serialize};

use crate::transcript::{Identity, Mark};

/// With a full list, one message in 200 million is taken for another.
const NAME_BYTES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name(u64);

impl Name {
    /// The name of a message of the history. Its content is part of it, since some hosts use one key many times.
    pub fn of_stored(identity: &Identity) -> Self {
        Self::with_content(identity.name(), identity)
    }

    /// Every name that a message of the history may be listed under.
    pub fn all_of_stored(identity: &Identity) -> impl Iterator<Item = Self> {
        identity.names().map(|name| Self::with_content(name, identity))
    }

    /// The name of an engine's own message. Engines build these anew for each turn, so only content names them.
    pub fn of_assembled(identity: &Identity) -> Self {
        identity.bare_content.into()
    }

    fn with_content(name: Mark, identity: &Identity) -> Self {
        Self::shortened(name.bits() ^ identity.content.bits().rotate_left(1))
    }

    fn shortened(bits: u64) -> Self {
        Self(bits % (1 << (8 * NAME_BYTES)))
    }
}

impl From<Mark> for Name {
    fn from(mark: Mark) -> Self {
        Self::shortened(mark.bits())
    }
}

/// Names in the order in which they were added. They are stored as one base64 text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Names(pub Vec<Name>);

impl Names {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Forgets those that were added first, so that at most `most` remain.
    pub fn keep_last(&mut self, most: usize) {
        self.0.drain(..self.0.len().saturating_sub(most));
    }
}

impl From<Names> for String {
    fn from(names: Names) -> Self {
        let mut bytes = Vec::with_capacity(names.0.len() * NAME_BYTES);
        for Name(bits) in names.0 {
            bytes.extend_from_slice(&bits.to_le_bytes()[..NAME_BYTES]);
        }
        BASE64_STANDARD_NO_PAD.encode(bytes)
    }
}

impl TryFrom<String> for Names {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = BASE64_STANDARD_NO_PAD.decode(text)?;
        let name = |&[a, b, c, d, e]: &[u8; NAME_BYTES]| Name(u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]));
        Ok(Self(bytes.as_chunks().0.iter().map(name).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_back_from_storage_in_their_order() {
        for count in [0, 1, 2, 3, 100] {
            let names = Names((0..count).map(|number| Mark::of(&number.to_string()).into()).collect());
            assert_eq!(Names::try_from(String::from(names.clone())), Ok(names));
        }
    }
}
