//! Is the host running a request again, as it does after a model failover?

use serde::{Deserialize, Serialize};

use crate::transcript::Mark;

/// What the next turn of a conversation needs to know of this one. It holds no message text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    id: Mark,
    prompt: Mark,
    /// The history of a rerun may stop short of the last answer, which is then no sign of a rewind.
    pub is_rerun: bool,
    /// The key under which an earlier attempt had this same request stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_key: Option<String>,
}

impl Run {
    pub fn after(last: Option<Self>, id: &str, prompt: &str) -> Self {
        let (id, prompt) = (Mark::of(id), Mark::of(prompt));
        match last {
            // With another prompt, such as "continue", the stored request is history like any other message.
            Some(last) if last.id == id => {
                let request_key = last.request_key.filter(|_| last.prompt == prompt);
                Self { id, prompt, is_rerun: true, request_key }
            }
            _ => Self { id, prompt, is_rerun: false, request_key: None },
        }
    }

    /// OpenClaw stores the request once, under the first Codex turn that was accepted.
    #[must_use]
    pub fn accepted(mut self, thread_id: &str, turn_id: &str) -> Self {
        self.request_key.get_or_insert_with(|| format!("codex-app-server:{thread_id}:{turn_id}:prompt"));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_known_by_its_id_and_its_request_by_the_prompt() {
        let last = Run::after(None, "run", "Hi").accepted("a", "1").accepted("b", "2");
        let cases = [
            ("run", "Hi", true, Some("codex-app-server:a:1:prompt")),
            ("run", "Continue.", true, None),
            ("next", "Hi", false, None),
        ];
        for (id, prompt, is_rerun, key) in cases {
            let run = Run::after(Some(last.clone()), id, prompt);
            assert_eq!((run.is_rerun, run.request_key.as_deref()), (is_rerun, key), "{id} {prompt}");
        }
    }
}
