//! What a host has to work out around the three calls, for the turn object in `codex-continuity/openclaw`.

mod attached;
mod event;
mod placement;
mod run;
mod watch;
mod window;

pub use attached::BindingSigns;
pub use event::{Notification, Usage};
pub use placement::envelope_range;
pub use run::Run;
pub use watch::{HostEnding, Milestone, Observed, Sent, Watch};
pub use window::{HostText, Limits, TurnBudget};
