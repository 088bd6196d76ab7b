//! How a history begins, which tells a compaction from a reset.

use super::row::Row;
use super::source::Unavailable;
use super::view::Transcript;

impl Transcript<'_> {
    /// The first visible message of a whole history. A file has none to show until it is read to its end.
    pub fn start(&mut self) -> Result<Option<Row>, Unavailable> {
        if self.source().is_partial() {
            return Ok(None);
        }
        if self.is_read_to_the_end() {
            return Ok(self.rows().iter().rfind(|row| !row.is_hidden()).copied());
        }
        self.first_row()
    }

    /// Whether older messages were compacted, or were not given to us.
    pub fn has_lost_its_start(&mut self) -> Result<bool, Unavailable> {
        Ok(self.source().is_partial() || self.start()?.is_some_and(|first| first.is_compaction()))
    }
}
