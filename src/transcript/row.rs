use super::age::Age;
use super::form::Form;
use super::identity::Identity;
use super::kind::Kind;
use super::likeness::Likeness;
use super::mark::Mark;
use super::message::{Message, Part, Role};
use super::speaker::Speaker;
use super::tool::Tool;

/// A message without its text: small enough to keep for a whole conversation.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub age: Age,
    pub identity: Identity,
    /// As stored, whoever really spoke.
    pub role: Role,
    pub speaker: Speaker,
    pub form: Form,
    pub kind: Kind,
    /// Milliseconds since 1970, as stored.
    pub time: Option<i64>,
    /// The content of a message with the same role and words, and no other parts.
    pub words: Mark,
    /// Only a reply has one.
    pub likeness: Option<Likeness>,
    /// The sender or the tool.
    pub name: Option<Mark>,
    pub belongs_to: Option<Mark>,
    pub delivered: bool,
    pub steered: bool,
    pub failed: bool,
    pub has_lost_reply: bool,
    /// It holds content from outside, such as a web page.
    pub is_outside: bool,
    pub has_calls: bool,
    /// It has no tool traffic and no attachment.
    pub is_only_words: bool,
    /// The length of its words and output.
    pub bytes: u32,
}

impl Row {
    /// `identity` is that of the message as stored, and `message` is its interpretation.
    pub fn new(age: Age, identity: Identity, message: &Message) -> Self {
        let kind = Kind::of(message);
        let words = match (kind, message.parts.as_slice()) {
            (Kind::Ask | Kind::Event | Kind::Reply, [Part::Text(text)]) => {
                Identity::content_of(message.role, text)
            }
            (Kind::Ask | Kind::Event | Kind::Reply, _) => {
                Identity::content_of(message.role, &Vec::from_iter(message.texts()).join("\n"))
            }
            _ => identity.content,
        };
        Self {
            age,
            identity,
            role: message.role,
            speaker: message.speaker,
            form: message.form,
            kind,
            time: message.time,
            words,
            likeness: (kind == Kind::Reply).then(|| Likeness::of(&message.joined_words(), &[])),
            name: message.name.as_deref().map(Mark::of),
            belongs_to: message.belongs_to,
            delivered: message.delivered,
            steered: message.steered,
            failed: message.failed,
            has_lost_reply: message.has_lost_reply,
            is_outside: message.tool_results.iter().any(|result| result.tool == Tool::Outside),
            has_calls: message.parts.iter().any(|part| matches!(part, Part::Call { .. })),
            is_only_words: message.parts.iter().all(|part| matches!(part, Part::Text(_))),
            bytes: message.texts().map(str::len).sum::<usize>().try_into().unwrap_or(u32::MAX),
        }
    }

    /// Whether it has this content, as stored or without the time and metadata that the host put around its words.
    pub fn has_words(&self, words: Mark) -> bool {
        self.identity.has_content(words) || self.words == words
    }

    pub fn is_hidden(&self) -> bool {
        self.kind == Kind::Hidden
    }

    /// Whether it stands in for older messages that are gone.
    pub fn is_compaction(&self) -> bool {
        self.kind == Kind::Summary && self.role != Role::BranchSummary
    }
}
