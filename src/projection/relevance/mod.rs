//! Which messages bear on the current request: BM25 over the request's terms.

mod languages;
mod query;
mod score;
mod search;
mod sieve;
mod terms;

pub use self::query::Query;
pub use self::score::{Contents, Weights, scores};
pub use self::search::{PASSAGE_BYTES, Passage, Search};
