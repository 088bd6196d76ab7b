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
}
