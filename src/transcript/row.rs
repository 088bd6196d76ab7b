use super::{Mark, Message, Mirror, Part, Role};

/// What a message is worth to someone who returns to the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Summary,
    /// The user's words.
    Ask,
    /// The assistant's words, with or without tool calls.
    Reply,
    /// Context that the host or a hook added.
    Note,
    /// Tool calls, or short output.
    Tool,
    BulkyOutput,
}

/// A visible message without its text: small enough to keep for a whole conversation.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// How many messages are newer, hidden ones included.
    pub age: u32,
    pub role: Role,
    pub kind: Kind,
    /// Its role, its words and the ids of its tool calls. Neither keys nor clocks are part of it.
    pub content: Mark,
    /// The `content` that a delivery mirror of it would have.
    pub as_delivered: Mark,
    /// The sender or the tool.
    pub name: Option<Mark>,
    pub key: Option<Mark>,
    pub mirror: Option<Mirror>,
    pub delivered: bool,
    pub steered: bool,
    pub failed: bool,
    /// The length of what a skim reads.
    pub bytes: u32,
}

impl Row {
    pub fn new(age: u32, message: &Message) -> Self {
        let (kind, content) = (kind(message), content(message));
        let words = || Mark::of(message.role.as_str()).and(Vec::from_iter(message.texts()).join("\n").trim());
        Self {
            age,
            role: message.role,
            kind,
            content,
            as_delivered: if kind == Kind::Reply && message.parts.len() > 1 { words() } else { content },
            name: message.name.as_deref().map(Mark::of),
            key: message.key,
            mirror: message.mirror,
            delivered: message.delivered,
            steered: message.steered,
            failed: message.failed,
            bytes: message.texts().map(str::len).sum::<usize>().try_into().unwrap_or(u32::MAX),
        }
    }

    /// The `content` of a stored request with this text.
    pub fn content_of_request(prompt: &str) -> Mark {
        Mark::of(Role::User.as_str()).and(prompt.trim())
    }

    /// What names this message alone, if anything does.
    pub fn id(&self) -> Option<Mark> {
        self.key.or(self.mirror.map(|mirror| mirror.identity))
    }

    pub fn has_id(&self, mark: Mark) -> bool {
        self.key == Some(mark) || self.mirror.is_some_and(|mirror| mirror.identity == mark)
    }

    /// What to remember it by.
    pub fn mark(&self) -> Mark {
        self.id().unwrap_or(self.content)
    }

    /// Hosts add keys to stored messages later, so its content still finds it.
    pub fn is_marked(&self, mark: Mark) -> bool {
        self.content == mark || self.has_id(mark)
    }

    pub fn turn(&self) -> Option<Mark> {
        self.mirror.map(|mirror| mirror.turn)
    }

    /// Its turn, unless that is known to be another thread's.
    pub fn turn_on(&self, thread: Mark) -> Option<Mark> {
        self.turn().filter(|_| self.thread().is_none_or(|own| own == thread))
    }

    pub fn thread(&self) -> Option<Mark> {
        self.mirror.and_then(|mirror| mirror.thread)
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
    match message.role {
        Role::CompactionSummary | Role::BranchSummary => Kind::Summary,
        _ if is_engine_summary => Kind::Summary,
        Role::User => Kind::Ask,
        Role::Assistant if words.is_some() => Kind::Reply,
        Role::Custom => Kind::Note,
        _ if message.parts.iter().any(|part| matches!(part, Part::Unread(_))) => Kind::BulkyOutput,
        _ => Kind::Tool,
    }
}

fn content(message: &Message) -> Mark {
    let mark = message.parts.iter().fold(Mark::of(message.role.as_str()), |mark, part| match part {
        Part::Text(text) | Part::Output(text) => mark.and(text.trim()),
        Part::Call { name, .. } => mark.and(name),
        Part::Unread(Some(output)) => mark.and_mark(*output),
        Part::Unread(None) | Part::Attachment(_) => mark,
    });
    message.calls.iter().chain(&message.results).fold(mark, |mark, &id| mark.and_mark(id))
}
