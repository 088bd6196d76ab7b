use crate::coverage::{Compaction, Trace, Turn};
use crate::transcript::{Identity, Mark, Role};

/// Of a turn's steered messages and of its replies, so many are remembered. Earlier ones may be sent again.
const MOST_REMEMBERED: usize = 16;

/// How a turn ended.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The texts that Codex acknowledged: the request, then each steered message.
    pub received: Vec<String>,
    pub replies: Vec<String>,
    pub turn_id: Option<String>,
    /// All the text of the error.
    pub error: Option<String>,
    pub acted: bool,
    pub answered: Option<bool>,
    pub compacted: Option<Compaction>,
}

impl Outcome {
    /// The planned turn, with what was learnt while it ran.
    pub(super) fn turn(&self, planned: &Turn) -> Turn {
        Turn {
            id: self.turn_id.as_deref().map(Mark::of),
            steered: contents(Role::User, self.received.get(1..).unwrap_or_default()),
            replies: contents(Role::Assistant, &self.replies),
            trace: self.trace(),
            ..planned.clone()
        }
    }

    /// What the host is expected to store of the turn.
    fn trace(&self) -> Trace {
        let is_wordless =
            !self.replies.is_empty() && self.replies.iter().all(|reply| reply.trim().is_empty());
        match (self.answered, &self.error) {
            (Some(true), _) => Trace::Answer,
            (None, None) if self.acted || is_wordless => Trace::Message,
            (None, None) => Trace::Answer,
            _ => Trace::Unknown,
        }
    }
}

fn contents(role: Role, texts: &[String]) -> Vec<Mark> {
    let last = &texts[texts.len().saturating_sub(MOST_REMEMBERED)..];
    last.iter().map(|text| Identity::content_of(role, text)).collect()
}
