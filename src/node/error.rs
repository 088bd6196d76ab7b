//! Errors as JavaScript sees them: a stable `code`, and a message that never quotes a transcript.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use napi::bindgen_prelude::{Null, Object, ToNapiValue};
use napi::{Env, Status, Unknown};

use super::js::{Js, Realm, Threw};
use crate::thread;
use crate::transcript::Unavailable;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{field} {mend}")]
    Invalid { field: String, mend: String },
    #[error("reading the argument threw; pass plain data")]
    Threw,
    #[error(transparent)]
    Thread(#[from] thread::Error),
    #[error("history: {0}")]
    History(#[from] Unavailable),
    #[error("codex-continuity has a bug; please report it with the location that it printed to stderr")]
    Panicked,
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<Threw> for Error {
    fn from(_: Threw) -> Self {
        Self::Threw
    }
}

impl Error {
    fn code(&self) -> &'static str {
        match self {
            Self::Invalid { .. } | Self::Threw => "INVALID_ARGUMENT",
            Self::Thread(thread::Error::PromptTooLarge) => "PROMPT_TOO_LARGE",
            Self::Thread(thread::Error::NotReplaceable(_)) => "THREAD_NOT_REPLACEABLE",
            Self::History(_) => "HISTORY_UNAVAILABLE",
            Self::Panicked => "INTERNAL",
        }
    }
}

/// Turns a panic into an error.
pub fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    static QUIET: Once = Once::new();
    // The default hook prints the panic's message, which can quote a string. This one is the addon's own.
    QUIET.call_once(|| {
        panic::set_hook(Box::new(|panic| {
            eprintln!(
                "codex-continuity panicked at {}",
                panic.location().map(ToString::to_string).unwrap_or_default()
            );
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::Panicked))
}

/// Runs an export, and throws whatever goes wrong in it.
pub fn throwing<'a>(
    env: &'a Env,
    caller: Object<'a>,
    work: impl FnOnce(Realm<'a>) -> Result<Js<'a>>,
) -> napi::Result<Unknown<'a>> {
    let realm = Realm { env, caller };
    let error = match contain(|| work(realm)) {
        Ok(result) => return Ok(result.unknown),
        Err(error) => error,
    };
    match realm.ask("error", error.code(), error.to_string()) {
        Ok(thrown) => {
            env.throw(thrown.unknown)?;
            Err(napi::Error::from_status(Status::PendingException))
        }
        // The worker is being terminated. Nobody sees a result, and throwing would cancel the termination.
        Err(Threw) => Null.into_unknown(env),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_coded_error_without_its_message() {
        let error = contain::<()>(|| panic!("a user's words")).unwrap_err();
        assert_eq!(error.code(), "INTERNAL");
        assert!(!error.to_string().contains("words"));
    }
}
