use super::form::Form;
use super::message::{Message, Part, Role};
use super::speaker::Speaker;

/// Tool output over this many bytes is bulky.
pub const BULKY_BYTES: usize = 400;

/// What a message is worth to someone who returns to the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// As stored, it has nothing for a model to see.
    Hidden,
    Summary,
    /// A person's words.
    Ask,
    /// A prompt that no person wrote, such as a reminder or another agent's message.
    Event,
    /// The assistant's words, with or without tool calls.
    Reply,
    /// Context that the host or a hook added.
    Note,
    /// Tool calls, or short output.
    Tool,
    BulkyOutput,
}

impl Kind {
    pub fn of(message: &Message) -> Self {
        let has_words = message.words().next().is_some();
        let is_bulky = |part: &Part| matches!(part, Part::Output(output) if output.len() > BULKY_BYTES);
        match message.role {
            _ if message.is_hidden() => Self::Hidden,
            Role::CompactionSummary | Role::BranchSummary => Self::Summary,
            _ if message.speaker == Speaker::Summary => Self::Summary,
            _ if matches!(message.form, Form::ErrorStub | Form::Reasoning | Form::Plan) => Self::Note,
            Role::User if message.form == Form::LateMedia && !has_words => Self::Note,
            Role::User if matches!(message.speaker, Speaker::Role | Speaker::Person) => Self::Ask,
            Role::User => Self::Event,
            Role::Assistant if has_words => Self::Reply,
            Role::Custom => Self::Note,
            _ if message.parts.iter().any(is_bulky) => Self::BulkyOutput,
            _ => Self::Tool,
        }
    }

    /// An exchange is a prompt and all that follows it, up to the next prompt.
    pub fn opens_exchange(self) -> bool {
        matches!(self, Self::Ask | Self::Event)
    }
}
