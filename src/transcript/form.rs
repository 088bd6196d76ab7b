/// What a message is in the host's routine. Its neighbours decide whether that makes it noise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    #[default]
    Plain,

    /// A prompt that only wakes the assistant, such as a heartbeat.
    Wake,
    /// The prompt to save notes before a compaction.
    MemoryFlush,
    /// A slash command that says nothing else.
    Command,
    /// A slash command that goes on with a person's words.
    CommandWithWords,
    /// Media that arrived after its request.
    LateMedia,

    /// Words that the assistant sent to this conversation with a tool.
    Sent,
    /// `NO_REPLY`.
    Silence,
    /// `HEARTBEAT_OK` alone.
    HeartbeatOk,
    /// `HEARTBEAT_OK` beside a remark too short for the host to deliver.
    HeartbeatOkWithRemark,
    /// A call of `heartbeat_respond` that notifies nobody.
    QuietReport,
    /// An answer that ended in an error, or was stopped.
    BrokenOff,
    /// What the host stores in place of an answer that failed.
    ErrorStub,
    Reasoning,
    Plan,
    /// Text that the gateway put in the conversation by itself.
    Injected,
    /// The gateway's answer to a slash command, known by its words.
    Acknowledgement,
}

impl Form {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::BrokenOff | Self::ErrorStub)
    }
}
