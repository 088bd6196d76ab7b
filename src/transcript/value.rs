//! What a JavaScript object and a line of JSON have in common: a few known fields, read lazily.

use std::borrow::Cow;

use super::{Mark, parse_json};

/// From a message down to the parts of a tool result within it.
pub const MESSAGE_LEVELS: usize = 5;

macro_rules! fields {
    ($($field:ident = $name:literal),* $(,)?) => {
        /// Every property that is ever read from a message or a session-file entry.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field { $($field),* }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$field),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$field => $name),* }
            }

            pub fn named(name: &[u8]) -> Option<Self> {
                match name { $(_ if name == $name.as_bytes() => Some(Self::$field),)* _ => None }
            }
        }
    };
}

fields! {
    Role = "role", Content = "content", Summary = "summary", Command = "command", Output = "output",
    ExitCode = "exitCode", Excluded = "excludeFromContext", CustomType = "customType", Model = "model",
    StopReason = "stopReason", Key = "idempotencyKey", ToolCallId = "toolCallId", ToolName = "toolName",
    IsError = "isError", Timestamp = "timestamp", Provenance = "provenance",
    DeliveryMirror = "openclawDeliveryMirror",
    // Parts
    Type = "type", Text = "text", Id = "id", Name = "name", Arguments = "arguments", Input = "input",
    ToolUseId = "tool_use_id", PartIsError = "is_error",
    // Provenance and media
    Kind = "kind", SourceTool = "sourceTool", SourceSession = "sourceSessionKey", ContentType = "contentType",
    Path = "path",
    // The host's metadata
    Host = "__openclaw", MirrorIdentity = "mirrorIdentity", Media = "media", SteerTarget = "steerTargetRunId",
    SenderId = "senderId", SenderName = "senderName", SenderUsername = "senderUsername",
    ContentSource = "resultContentSource",
    // Session-file entries
    Version = "version", Message = "message", ParentId = "parentId", TargetId = "targetId",
    AppendMode = "appendMode", AppendParentId = "appendParentId", FirstKeptId = "firstKeptEntryId",
    FirstKeptIndex = "firstKeptEntryIndex",
}

impl Field {
    /// The fields that are read from the object that this one holds, or from each of its list.
    pub fn within(self) -> &'static [Self] {
        use Field::*;
        match self {
            Message => &[
                Role,
                Content,
                Text,
                Summary,
                Command,
                Output,
                ExitCode,
                Excluded,
                CustomType,
                Model,
                StopReason,
                Key,
                ToolCallId,
                ToolName,
                Name,
                IsError,
                Timestamp,
                Provenance,
                DeliveryMirror,
                Host,
                SenderId,
                SenderName,
                SenderUsername,
            ],
            Content => &[
                Type,
                Text,
                Content,
                Output,
                Id,
                Name,
                ToolName,
                Arguments,
                Input,
                ToolUseId,
                ToolCallId,
                PartIsError,
            ],
            Host => {
                &[MirrorIdentity, Media, SteerTarget, SenderId, SenderName, SenderUsername, ContentSource]
            }
            Media => &[Kind, ContentType, Path],
            Provenance => &[Kind, SourceTool, SourceSession],
            DeliveryMirror => &[ToolCallId],
            _ => &[],
        }
    }
}

/// A value that is read lazily. Asking for the wrong type gives `None`.
pub trait Value<'a>: Copy {
    /// A property that is neither missing nor null.
    fn get(self, field: Field) -> Option<Self>;
    fn items(self) -> Option<impl Iterator<Item = Self>>;
    fn text(self) -> Option<Cow<'a, str>>;
    fn is_object(self) -> bool;
    fn is_set(self, field: Field) -> bool;
    /// All of it as JSON, unless it is cyclic.
    fn source(self) -> Option<Cow<'a, str>>;

    fn json(self) -> Option<serde_json::Value> {
        parse_json(&self.source()?)
    }

    fn number(self) -> Option<f64> {
        self.source()?.parse().ok()
    }

    fn text_of(self, field: Field) -> Option<Cow<'a, str>> {
        self.get(field)?.text().filter(|text| !text.is_empty())
    }

    fn mark_of(self, field: Field) -> Option<Mark> {
        self.text_of(field).map(|text| Mark::of(&text))
    }
}
