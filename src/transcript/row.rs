use super::age::Age;
use super::identity::Identity;
use super::mark::Mark;
use super::message::{Message, Part, Role};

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
    /// The assistant's words, with or without tool calls.
    Reply,
    /// Context that the host or a hook added.
    Note,
    /// Tool calls, or short output.
    Tool,
    BulkyOutput,
}

/// A message without its text: small enough to keep for a whole conversation.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub age: Age,
    pub identity: Identity,
    /// As stored, whoever really spoke.
    pub role: Role,
    pub kind: Kind,
    /// Milliseconds since 1970, as stored.
    pub time: Option<i64>,
    /// The content of a message with the same role and words, and no other parts.
    pub words: Mark,
    /// The sender or the tool.
    pub name: Option<Mark>,
    pub delivered: bool,
    pub steered: bool,
    pub failed: bool,
    /// It holds content from outside, such as a web page.
    pub is_outside: bool,
    /// The length of its words and output.
    pub bytes: u32,
}

impl Row {
    /// `identity` is that of the message as stored, and `message` is its interpretation.
    pub fn new(age: Age, identity: Identity, message: &Message) -> Self {
        let kind = kind(message);
        let words = match kind {
            Kind::Ask | Kind::Reply => {
                Identity::content_of(message.role, &Vec::from_iter(message.texts()).join("\n"))
            }
            _ => identity.content,
        };
        Self {
            age,
            identity,
            role: message.role,
            kind,
            time: message.time,
            words,
            name: message.name.as_deref().map(Mark::of),
            delivered: message.delivered,
            steered: message.steered,
            failed: message.failed,
            is_outside: false,
            bytes: message.texts().map(str::len).sum::<usize>().try_into().unwrap_or(u32::MAX),
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.kind == Kind::Hidden
    }

    /// Whether it stands in for older messages that are gone.
    pub fn is_compaction(&self) -> bool {
        self.kind == Kind::Summary && self.role != Role::BranchSummary
    }
}

fn kind(message: &Message) -> Kind {
    let words = message.parts.iter().find_map(|part| match part {
        Part::Text(text) => Some(text.trim_start()),
        _ => None,
    });
    // The context engine lossless-claw keeps its summaries in ordinary messages.
    let is_engine_summary = words
        .and_then(|words| words.strip_prefix("<summary"))
        .is_some_and(|rest| rest.starts_with([' ', '>', '\n']));
    let is_bulky = |part: &Part| matches!(part, Part::Output(output) if output.len() > BULKY_BYTES);
    match message.role {
        _ if message.is_hidden() => Kind::Hidden,
        Role::CompactionSummary | Role::BranchSummary => Kind::Summary,
        _ if is_engine_summary => Kind::Summary,
        Role::User => Kind::Ask,
        Role::Assistant if words.is_some() => Kind::Reply,
        Role::Custom => Kind::Note,
        _ if message.parts.iter().any(is_bulky) => Kind::BulkyOutput,
        _ => Kind::Tool,
    }
}
