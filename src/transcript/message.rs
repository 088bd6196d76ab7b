use serde::Serialize;

use super::mark::Mark;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    User,
    Assistant,
    ToolResult,
    BashExecution,
    /// Also every role that we do not know.
    #[default]
    Custom,
    CompactionSummary,
    BranchSummary,
}

impl Role {
    pub const ALL: [Self; 7] = [
        Self::User,
        Self::Assistant,
        Self::ToolResult,
        Self::BashExecution,
        Self::Custom,
        Self::CompactionSummary,
        Self::BranchSummary,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::ToolResult => "toolResult",
            Self::BashExecution => "bashExecution",
            Self::Custom => "custom",
            Self::CompactionSummary => "compactionSummary",
            Self::BranchSummary => "branchSummary",
        }
    }
}

impl Serialize for Role {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// What a person or the model wrote.
    Text(String),
    /// A tool call. Its arguments are JSON.
    Call { name: String, arguments: Option<String> },
    /// What a tool or a shell printed.
    Output(String),
    /// An image or another payload that is not text, by its type.
    Attachment(String),
}

/// The Codex turn that a message was mirrored from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mirror {
    /// Newer OpenClaw releases do not name the thread of a prompt.
    pub thread: Option<Mark>,
    pub turn: Mark,
    /// Names this one message among those of its turn.
    pub identity: Mark,
}

/// What continuity needs of an OpenClaw message. One without parts is hidden from the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    pub role: Role,
    /// The sender, the tool or the unknown role.
    pub name: Option<String>,
    pub parts: Vec<Part>,
    /// The `idempotencyKey`.
    pub key: Option<Mark>,
    pub mirror: Option<Mirror>,
    /// The `timestamp`, in milliseconds since 1970.
    pub time: Option<i64>,
    /// The ids of the tool calls that it makes.
    pub calls: Vec<Mark>,
    /// The ids of the tool calls that it holds the results of.
    pub results: Vec<Mark>,
    /// The gateway delivered this text itself.
    pub delivered: bool,
    /// Sent while a turn ran, and confirmed by that turn.
    pub steered: bool,
    /// A tool that failed, or an answer that ended in an error.
    pub failed: bool,
    /// A request whose reply is in the session file, but off the conversation's branch.
    pub has_lost_reply: bool,
}

impl Message {
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { role, parts: vec![Part::Text(text.into())], ..Self::default() }
    }

    /// Stands in for a message that could not be read.
    pub fn unreadable() -> Self {
        Self::new(Role::Custom, "(unreadable message)")
    }

    pub fn is_hidden(&self) -> bool {
        self.parts.is_empty()
    }

    /// Its text and tool output, part by part.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Text(text) | Part::Output(text) => Some(text.as_str()),
            _ => None,
        })
    }
}
