//! What a message is to one thread.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    /// The thread wrote it or acknowledged it, and Codex has not compacted since. It is never sent.
    Held,
    /// The thread has not been told of it. It is sent at the next turn, within the budget.
    Owed,
    /// It did not fit, was compacted away, or is older than an adopted thread. It is sent when a request bears on it.
    LeftOut,
    /// A context engine's assembly stands in for it. It is sent only if a later assembly has it.
    Replaced,
    /// It is never sent.
    Noise(Noise),
}

impl Fate {
    pub fn is_noise(self) -> bool {
        matches!(self, Self::Noise(_))
    }
}

/// Why a message is not worth sending to any thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Noise {
    /// The host hides it from every model, or it is empty.
    Hidden,
    /// A second stored copy of another message.
    Copy,
    /// The stored copy of the current request.
    Request,
    /// Part of a heartbeat or another wake that ended quietly.
    Heartbeat,
    /// Part of a finished turn that saved notes before a compaction.
    MemoryFlush,
    /// `NO_REPLY`, or `HEARTBEAT_OK` that answers no person.
    Silence,
    /// The stub that the host stores for an answer that failed.
    Error,
    /// A slash command, or the gateway's answer to one.
    Command,
    /// The model's reasoning, stored as text.
    Reasoning,
    /// The result of the tool call that sent a reply.
    Delivery,
    /// An earlier try of a request, or an earlier firing of a reminder.
    Repeat,
}
