use crate::coverage::{Coverage, Holding};

/// What is known of the thread that a turn runs on.
#[derive(Clone, Copy, Debug)]
pub enum ThreadState<'a> {
    /// It holds nothing. It may be transient.
    New,
    /// The host has put the history into it.
    Seeded,
    /// A binding without coverage has [`Coverage::unknown`].
    Resumed(&'a Coverage),
}

impl<'a> ThreadState<'a> {
    pub fn holding(self) -> Option<&'a Holding> {
        match self {
            Self::Resumed(coverage) => Some(coverage.holds()),
            Self::New | Self::Seeded => None,
        }
    }

    pub fn is_new(self) -> bool {
        matches!(self, Self::New)
    }
}
