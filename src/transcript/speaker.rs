/// Who spoke. OpenClaw stores much that no person wrote under the role `user`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Speaker {
    /// Only its role says who spoke, so the form of its text may say otherwise.
    #[default]
    Role,
    /// The host stored a sender, or that a person wrote it. Its text cannot change that.
    Person,
    Heartbeat,
    Reminder,
    /// Any other prompt of the host's own.
    Event,
    /// The agent of another session.
    Agent,
    /// The result of a subagent or another background task.
    Subagent,
    /// The output of a command that ended after its turn.
    Command,
    /// A context engine, which summarises older messages.
    Summary,
}

impl Speaker {
    /// From the `kind` and the `sourceTool` of a `provenance`.
    pub fn of_provenance(kind: &str, tool: &str) -> Option<Self> {
        Some(match (kind, tool) {
            ("external_user", _) => Self::Person,
            (_, "exec" | "exec-event" | "exec_approval_followup") => Self::Command,
            (_, "subagent_announce" | "subagent_settle" | "agent_harness_task") => Self::Subagent,
            (_, "image_generate" | "music_generate" | "video_generate") => Self::Subagent,
            ("inter_session", _) => Self::Agent,
            ("internal_system", "heartbeat") => Self::Heartbeat,
            ("internal_system", "cron") => Self::Reminder,
            ("internal_system", _) => Self::Event,
            _ => return None,
        })
    }

    /// The first word of its label, where that is not the stored role.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Role | Self::Person => None,
            Self::Heartbeat => Some("heartbeat"),
            Self::Reminder => Some("reminder"),
            Self::Event => Some("event"),
            Self::Agent => Some("agent"),
            Self::Subagent => Some("subagent"),
            Self::Command => Some("commandOutput"),
            Self::Summary => Some("summary"),
        }
    }

    /// Whether what it says is tool traffic.
    pub fn is_tool(self) -> bool {
        matches!(self, Self::Subagent | Self::Command)
    }
}
