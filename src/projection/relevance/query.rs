//! The current request, as something to search for.

use std::sync::OnceLock;

use super::search::Search;
use super::terms::terms_of;
use crate::projection::wording::{Wording, searchable};
use crate::transcript::{Message, Origin, Role, Speaker, interpret};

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
            let terms = terms_of(&words_of(self.prompt));
            (!terms.is_empty()).then(|| Search::new(terms))
        };
        self.search.get_or_init(compile).as_ref()
    }
}

/// What a request says, without the channel's metadata. A heartbeat says the same each time, and asks for nothing.
fn words_of(prompt: &str) -> String {
    let message = interpret(Message::new(Role::User, prompt), Origin::History);
    match message.speaker {
        Speaker::Heartbeat => String::new(),
        _ => Vec::from_iter(message.texts()).join("\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_host_adds_to_a_request_is_no_subject() {
        let metadata = "Conversation info (untrusted metadata):\n```json\n{\"message_id\": \"71\"}\n```\n\n";
        let table = [
            (format!("{metadata}ok"), false),
            (format!("{metadata}Which zeppelin?"), true),
            ("[Mon 2026-03-09 07:28 UTC] thanks!".into(), false),
            ("[OpenClaw heartbeat poll]".into(), false),
        ];
        for (prompt, has_subject) in table {
            assert_eq!(Query::new(&prompt).has_subject(), has_subject, "{prompt}");
        }
    }
}
