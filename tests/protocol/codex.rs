//! What Codex really keeps of a thread. Coverage is held against this.

use crate::chat::{Facts, Said};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CodexThread {
    /// What it has word for word.
    pub stated: Facts,
    /// What it has in a summary of the host's.
    pub summarised: Facts,
    /// What it has had by a stored receipt of an answered turn. A compaction may leave traces of it.
    pub on_record: Facts,
    /// A receipt was not stored, or attempts overlapped: a duplicate is then the safe choice.
    pub is_in_doubt: bool,
    /// A small budget, a compaction or an adoption allows it to lack messages, if the report counts them.
    pub may_lack: bool,
    /// It was compacted, and no binding says so yet.
    pub has_unrecorded_compaction: bool,
}

impl CodexThread {
    /// A summary is needless for a thread that has had every message in it.
    pub fn knows(&self, said: &Said) -> bool {
        let known = self.stated | self.summarised;
        known >> said.fact & 1 == 1 || said.covers != 0 && said.covers & !known == 0
    }

    pub fn receive(&mut self, said: &Said) {
        self.stated |= 1 << said.fact;
        self.summarised |= said.covers;
    }

    pub fn compact(&mut self) {
        (self.stated, self.summarised) = (0, 0);
        (self.may_lack, self.has_unrecorded_compaction) = (true, true);
    }
}
