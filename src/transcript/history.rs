use super::source::{Source, Unavailable};

/// A history as a host gives it, or why there is none.
pub type History<'a> = Result<&'a mut dyn Source, Unavailable>;
