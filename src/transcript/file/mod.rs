//! OpenClaw's session files, read from the end so that the cost follows what a plan needs.

mod body;
mod branch;
mod entry;
mod header;
mod index;
mod kept;
mod lines;
mod read_ahead;
mod replies;
mod session;

pub use session::SessionFile;
