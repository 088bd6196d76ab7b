use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;
use smallvec::SmallVec;

use super::form::Form;
use super::mark::Mark;
use super::speaker::Speaker;
use super::tool::Tool;

/// A longer name of a sender is cut.
pub const MOST_NAME_CHARS: usize = 48;
/// The type of an attachment of which nothing is known. It may be an image.
pub const UNKNOWN_ATTACHMENT: &str = "attachment";
const IMAGE_TYPES: [&str; 4] = ["image", "image_url", "input_image", UNKNOWN_ATTACHMENT];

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

/// The parts of a message that one tool gave.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolResult {
    /// The id of its call.
    pub call: Option<Mark>,
    pub tool: Tool,
    pub parts: Range<usize>,
    pub failed: bool,
}

/// The Codex turn that a message was mirrored from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mirror {
    /// Newer OpenClaw releases do not name the thread of a prompt.
    pub thread: Option<Mark>,
    /// `None` if the host has redacted it.
    pub turn: Option<Mark>,
    /// Names this one message among those of its turn.
    pub identity: Mark,
}

/// A list that nearly always has one item at most, which then needs no allocation.
pub type Few<T> = SmallVec<T, 1>;

/// What continuity needs of an OpenClaw message. One without parts is hidden from the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    pub role: Role,
    pub speaker: Speaker,
    pub form: Form,
    /// The sender, the tool, the other session or the unknown role.
    pub name: Option<String>,
    /// The name was found only in the text, where anyone could have typed it.
    pub is_name_unverified: bool,
    pub parts: Few<Part>,
    /// In the order of their parts.
    pub tool_results: Few<ToolResult>,
    /// The host marked it as content from outside.
    pub is_marked_outside: bool,
    /// The `idempotencyKey`.
    pub key: Option<Mark>,
    pub mirror: Option<Mirror>,
    /// For late media, the key of its request. For a delivery mirror, the id of the call that sent it.
    pub belongs_to: Option<Mark>,
    /// The `timestamp`, in milliseconds since 1970.
    pub time: Option<i64>,
    /// The ids of the tool calls that it makes.
    pub calls: Few<Mark>,
    /// The ids of the tool calls that it holds the results of.
    pub results: Few<Mark>,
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
        Self { role, parts: [Part::Text(text.into())].into(), ..Self::default() }
    }

    /// Stands in for a message that could not be read.
    pub fn unreadable() -> Self {
        Self::new(Role::Custom, "(unreadable message)")
    }

    pub fn is_hidden(&self) -> bool {
        self.parts.is_empty()
    }

    /// The tool result that the part with this index is in.
    pub fn result_at(&self, part: usize) -> Option<&ToolResult> {
        let index = self.tool_results.partition_point(|result| result.parts.end <= part);
        self.tool_results.get(index).filter(|result| result.parts.contains(&part))
    }

    /// How many images the host would attach for it. It attaches those of prompts, and none that a tool gave.
    pub fn images(&self) -> usize {
        if self.role != Role::User || self.speaker.is_tool() || self.is_marked_outside {
            return 0;
        }
        let is_image =
            |part: &Part| matches!(part, Part::Attachment(kind) if IMAGE_TYPES.contains(&kind.as_str()));
        self.parts
            .iter()
            .enumerate()
            .filter(|&(index, part)| is_image(part) && self.result_at(index).is_none())
            .count()
    }

    /// What a person or the model wrote, part by part.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn joined_words(&self) -> Cow<'_, str> {
        match self.parts.as_slice() {
            [Part::Text(words)] => words.into(),
            _ => Vec::from_iter(self.words()).join("\n").into(),
        }
    }

    /// Its text and tool output, part by part.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Text(text) | Part::Output(text) => Some(text.as_str()),
            _ => None,
        })
    }
}
