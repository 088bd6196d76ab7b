//! The current request, as something to search for.

use std::sync::OnceLock;

use super::search::Search;
use super::terms::terms_of;
use crate::projection::wording::{Wording, searchable};
use crate::transcript::Message;

/// It is compiled when it is first needed, which a plain resume never does.
pub struct Query<'a> {
    prompt: &'a str,
    search: OnceLock<Option<Search>>,
}

impl<'a> Query<'a> {
    pub fn new(prompt: &'a str) -> Self {
        Self { prompt, search: OnceLock::new() }
    }

    /// Whether the request is about anything. Small talk is not, and recalls nothing.
    pub fn has_subject(&self) -> bool {
        self.search().is_some()
    }

    /// One bit for each of the request's terms that the message has.
    pub fn terms_in(&self, message: &Message, wording: &Wording) -> u64 {
        let Some(search) = self.search() else { return 0 };
        searchable(message, wording).fold(0, |found, text| found | search.terms_in(text))
    }

    /// `None` for small talk.
    pub fn search(&self) -> Option<&Search> {
        let compile = || {
            let terms = terms_of(self.prompt);
            (!terms.is_empty()).then(|| Search::new(terms))
        };
        self.search.get_or_init(compile).as_ref()
    }
}
