use jiff::tz::TimeZone;

use super::claim::Retry;
use crate::projection::{Budget, Masker, ToolTraffic, Wording};
use crate::thread::binding::Binding;
use crate::thread::engine::Engine;
use crate::thread::opened::{Opened, Thread};
use crate::thread::owe::CurrentRequest;
use crate::transcript::Mark;

#[derive(Clone, Debug, Default)]
pub struct PlanInput {
    pub thread: Thread,
    /// The thread serves restricted turns, although it is not transient.
    pub is_restricted: bool,
    pub binding: Option<Binding>,
    pub prompt: String,
    pub request_key: Option<String>,
    /// A heartbeat or a scheduled wake.
    pub is_background: bool,
    pub engine: Option<Engine>,
    pub budget: Budget,
    pub retry: Option<Retry>,
    pub masker: Masker,
    /// `None` for the default of this kind of thread.
    pub tool_traffic: Option<ToolTraffic>,
    /// `None` for UTC.
    pub time_zone: Option<TimeZone>,
    pub omitted_hint: Option<String>,
}

impl PlanInput {
    /// The retry of a transient turn is transient, whatever the host calls its new thread.
    pub(super) fn opened(&self) -> Opened {
        let stays_transient = self.retry.as_ref().is_some_and(|retry| retry.transient);
        if stays_transient { Opened::Transient } else { self.thread.opened }
    }

    /// Whether the turn's sender may be someone whom the host's policy restricts.
    pub(super) fn may_be_restricted(&self) -> bool {
        self.is_restricted || self.opened() == Opened::Transient
    }

    /// The binding, if it names this thread.
    pub(super) fn own_binding(&self) -> Option<&Binding> {
        self.binding.as_ref().filter(|binding| binding.thread_id == self.thread.id)
    }

    pub(super) fn request(&self) -> CurrentRequest {
        let key = self.request_key.as_deref().map(Mark::of);
        match &self.retry {
            Some(retry) => CurrentRequest::new(&self.prompt, key.or(retry.key), retry.turns.clone()),
            None => CurrentRequest::new(&self.prompt, key, Vec::new()),
        }
    }

    pub(super) fn wording(&self) -> Wording {
        let default = if self.may_be_restricted() { ToolTraffic::Names } else { ToolTraffic::Local };
        Wording { masker: self.masker.clone(), tool_traffic: self.tool_traffic.unwrap_or(default) }
    }

    /// A new thread has no tokens yet, whatever the host remembers of the last one.
    pub(super) fn budget(&self) -> Budget {
        let thread_tokens = if self.opened().is_empty() { 0 } else { self.budget.thread_tokens };
        Budget { thread_tokens, ..self.budget }
    }
}
