use crate::projection::MAX_INPUT_CHARS;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "prompt: with budget.reservedChars and what must be added it is over Codex's limit of \
        {MAX_INPUT_CHARS} characters; shorten the request, or attach it as a file"
    )]
    PromptTooLarge,
    #[error(
        "replaceable is false, but the thread cannot be resumed: {0}; undo that change, or release the thread"
    )]
    NotReplaceable(String),
}
