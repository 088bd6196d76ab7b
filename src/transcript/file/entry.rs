//! One line of a session file.

use super::index::Index;
use crate::transcript::decode::{decode, decode_text};
use crate::transcript::mark::Mark;
use crate::transcript::message::{Message, Role};
use crate::transcript::tree::Tree;
use crate::transcript::value::{Field, Value};

/// Which entry comes before this one in the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parent {
    None,
    Id(Mark),
    /// Whichever entry the conversation had reached.
    Latest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstKept {
    Id(Mark),
    /// Version 1 counts entries, and the header is number 0.
    Index(usize),
}

/// A compaction or a reset: of what came before, only the entries from `first_kept` on count.
#[derive(Clone, Copy, Debug)]
pub struct Boundary {
    pub is_reset: bool,
    pub first_kept: Option<FirstKept>,
}

pub struct Entry {
    pub id: Option<Mark>,
    pub parent: Parent,
    /// For a `leaf` entry, which moves the conversation: the parent that the next entry will name.
    pub alias: Option<Mark>,
    /// Stored beside the conversation, without moving it.
    pub is_aside: bool,
    pub boundary: Option<Boundary>,
    pub message: Option<Message>,
}

impl Entry {
    /// `None` if the line is torn.
    pub fn parse(line: &[u8], index: &mut Index) -> Option<Self> {
        let entry = index.object(line)?;
        let kind = entry.text_of(Field::Type)?;
        let is_leaf = kind == "leaf";
        let link = if is_leaf { Field::TargetId } else { Field::ParentId };
        let unlinked = if entry.is_null(link) { Parent::None } else { Parent::Latest };
        let is_boundary = matches!(&*kind, "compaction" | "reset");
        Some(Self {
            id: entry.mark_of(Field::Id),
            parent: entry.mark_of(link).map_or(unlinked, Parent::Id),
            alias: entry.mark_of(Field::AppendParentId),
            is_aside: !is_leaf && entry.text_of(Field::AppendMode).as_deref() == Some("side"),
            boundary: is_boundary
                .then(|| Boundary { is_reset: kind == "reset", first_kept: first_kept(entry) }),
            message: message(&kind, entry),
        })
    }
}

fn first_kept(entry: Tree) -> Option<FirstKept> {
    let index = || entry.get(Field::FirstKeptIndex)?.json()?.as_u64()?.try_into().ok();
    entry.mark_of(Field::FirstKeptId).map(FirstKept::Id).or_else(|| index().map(FirstKept::Index))
}

/// `None` for exactly the entries that OpenClaw leaves out of its array, so that ages agree with it.
fn message(kind: &str, entry: Tree) -> Option<Message> {
    let role = match kind {
        "message" => {
            let Some(message) = entry.get(Field::Message).filter(|message| message.is_object()) else {
                return Some(Message::unreadable());
            };
            return (!message.is_set(Field::Excluded)).then(|| decode(message));
        }
        "custom_message" => Role::Custom,
        "compaction" => Role::CompactionSummary,
        "branch_summary" => entry.text_of(Field::Summary).map(|_| Role::BranchSummary)?,
        _ => return None,
    };
    let mut message = Message { role, ..Message::default() };
    decode_text(&mut message, entry);
    Some(message)
}
