//! What the search looks for.

/// A broken guarantee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Breach {
    Hole,
    Duplicate,
    FalseClaim,
    FalseEpoch,
    NewerBindingUndone,
    TransientBound,
    KeptThreadLost,
    RemembersRewound,
    NeedlessStart,
    EndlessRecovery,
}

/// States that the search must reach, or its passing would mean little.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    NativeResume,
    CatchUp,
    TransientProjection,
    Unavailable,
    LeftOut,
    Recall,
    Restoration,
    PartialHistory,
    Rewound,
    ResumeAfterSummary,
    EpochEarned,
    EpochChanged,
    RetryAnswered,
    NamedFailure,
    StaleSettle,
    AllowedDuplicate,
}
