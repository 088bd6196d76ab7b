//! The kinds of turn, and what can go wrong at each step of one.

/// The reported bugs, put back into the host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    FreshThreadGetsBarePrompt,
    RetryKeepsEpoch,
    CompactionIsNotReported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// "ok" and "Done.", so that every such turn has the same words.
    SmallTalk,
    /// A question on the oldest message that the bound thread lacks.
    Question,
    SmallBudget,
    Restricted,
    NoTools,
    FailedAssembly,
    /// The host must keep the bound thread.
    Irreplaceable,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::SmallTalk,
        Self::Question,
        Self::SmallBudget,
        Self::Restricted,
        Self::NoTools,
        Self::FailedAssembly,
        Self::Irreplaceable,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Open,
    Plan,
    Send,
    Mirror,
    Settle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// What happens on a healthy system.
    Next,
    /// Also a binding write that is lost.
    Crash,
    ResumeFails,
    HistoryUnreadable,
    /// The host reads only the last two messages.
    TailOnly,
    /// `turn/start` succeeds and the host mirrors the prompt, but Codex dies before it has kept it.
    LostBeforeReceipt,
    OverflowBeforeReceipt,
    OverflowAfterReceipt,
    OverflowAfterActing,
    ModelError,
    CompactsBeforeInput,
    CompactsAfterInput,
    AnswerNotStored,
}

impl Phase {
    pub fn steps(self) -> &'static [Step] {
        use Step::*;
        match self {
            Self::Open => &[Next, Crash, ResumeFails],
            Self::Plan => &[Next, Crash, HistoryUnreadable, TailOnly],
            Self::Send => &[
                Next,
                Crash,
                LostBeforeReceipt,
                OverflowBeforeReceipt,
                OverflowAfterReceipt,
                OverflowAfterActing,
                ModelError,
                CompactsBeforeInput,
                CompactsAfterInput,
            ],
            Self::Mirror => &[Next, Crash, AnswerNotStored],
            Self::Settle => &[Next, Crash],
        }
    }
}

impl Step {
    pub fn has_receipt(self) -> bool {
        !matches!(self, Self::LostBeforeReceipt | Self::OverflowBeforeReceipt)
    }

    pub fn is_answered(self) -> bool {
        matches!(self, Self::Next | Self::CompactsBeforeInput | Self::CompactsAfterInput)
    }

    pub fn error(self) -> Option<&'static str> {
        match self {
            Self::ModelError | Self::LostBeforeReceipt => Some("internalServerError"),
            _ if self.is_overflow() => Some("contextWindowExceeded"),
            _ => None,
        }
    }

    pub fn is_overflow(self) -> bool {
        matches!(self, Self::OverflowBeforeReceipt | Self::OverflowAfterReceipt | Self::OverflowAfterActing)
    }
}
