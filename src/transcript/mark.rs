use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

/// A 64-bit stand-in for a text. Coverage stores marks, so the hash function must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Mark(NonZeroU64);

impl Mark {
    pub fn of(text: &str) -> Self {
        Self(NonZeroU64::MIN).and(text)
    }

    /// The mark of this one's text followed by another.
    #[must_use]
    pub fn and(self, text: &str) -> Self {
        self.and_bytes(text.as_bytes())
    }

    #[must_use]
    pub fn and_mark(self, other: Self) -> Self {
        self.and_bytes(&other.0.get().to_le_bytes())
    }

    #[must_use]
    pub fn and_number(self, number: i64) -> Self {
        self.and_bytes(&number.to_le_bytes())
    }

    /// For a list that stores only part of each mark.
    pub fn bits(self) -> u64 {
        self.0.get()
    }

    #[must_use]
    pub fn and_bytes(self, bytes: &[u8]) -> Self {
        Self(NonZeroU64::new(XxHash3_64::oneshot_with_seed(self.0.get(), bytes)).unwrap_or(NonZeroU64::MAX))
    }
}

// Hexadecimal, because a JavaScript number holds only 53 bits.
impl From<Mark> for String {
    fn from(mark: Mark) -> Self {
        format!("{:x}", mark.0)
    }
}

impl TryFrom<String> for Mark {
    type Error = &'static str;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&hex, 16).ok().and_then(NonZeroU64::new).map(Self).ok_or("not a mark")
    }
}
