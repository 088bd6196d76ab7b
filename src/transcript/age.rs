use serde::Serialize;

/// A message's place in a transcript: how many messages are newer. It means the same for an array, a tail and a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Age(pub u32);

impl Age {
    pub const NEWEST: Self = Self(0);

    /// The age at this index of a list that starts with the newest message.
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its index in a list that starts with the newest message.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The age of the message before this one.
    #[must_use]
    pub fn older(self) -> Self {
        Self(self.0 + 1)
    }
}
