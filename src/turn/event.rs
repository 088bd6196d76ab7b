//! What one notification of `codex app-server` means for continuity.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How full a thread is, by Codex's last report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub thread_tokens: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window_tokens: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Codex has stored this text as a user's message.
    Received(String),
    Replied(String),
    /// A tool ran, or output began to reach the user.
    Acted,
    Compacted,
    Measured(Usage),
    /// Codex gave up on the turn with this error.
    Failed(Value),
    Ended {
        error: Option<Value>,
        is_interrupted: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notification {
    pub thread_id: String,
    pub turn_id: Option<String>,
    /// The id of the item that this completes.
    pub completed_item: Option<String>,
    pub event: Event,
}

impl Notification {
    /// `None` for all that has no bearing on continuity. Codex's protocol grows, so nothing here is an error.
    pub fn read(method: &str, params: &str) -> Option<Self> {
        let read_event: fn(Params) -> Option<Event> = match method {
            "turn/completed" => |params| params.turn.map(Turn::ending),
            "item/started" => |params| params.item?.beginning(),
            "item/completed" => |params| params.item?.completion(),
            "thread/compacted" => |_| Some(Event::Compacted),
            "thread/tokenUsage/updated" => |params| params.token_usage.map(TokenUsage::measurement),
            "error" => |params| params.error.filter(|_| !params.will_retry).map(Event::Failed),
            _ => return None,
        };
        let params: Params = serde_json::from_str(params).ok()?;
        let turn_id = params.turn.as_ref().map(|turn| turn.id.clone()).or(params.turn_id.clone());
        let item = params.item.as_ref().filter(|_| method == "item/completed");
        let completed_item = item.and_then(|item| item.id.clone());
        Some(Self {
            thread_id: params.thread_id.clone(),
            turn_id,
            completed_item,
            event: read_event(params)?,
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    thread_id: String,
    turn_id: Option<String>,
    turn: Option<Turn>,
    item: Option<Item>,
    token_usage: Option<TokenUsage>,
    error: Option<Value>,
    #[serde(default)]
    will_retry: bool,
}

#[derive(Deserialize)]
struct Turn {
    id: String,
    status: Option<String>,
    error: Option<Value>,
}

impl Turn {
    fn ending(self) -> Event {
        Event::Ended { error: self.error, is_interrupted: self.status.as_deref() == Some("interrupted") }
    }
}

#[derive(Deserialize)]
struct Item {
    id: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    content: Value,
    #[serde(default)]
    text: Value,
}

impl Item {
    /// Any kind of item but these may have an effect that a retry would repeat, so a new kind counts as acting.
    fn beginning(self) -> Option<Event> {
        let is_repeatable = matches!(self.kind.as_str(), "userMessage" | "reasoning" | "contextCompaction");
        (!is_repeatable).then_some(Event::Acted)
    }

    fn completion(self) -> Option<Event> {
        match self.kind.as_str() {
            "userMessage" => {
                // Images split the text into parts.
                let parts = self.content.as_array()?.iter();
                Some(Event::Received(parts.filter_map(|part| part["text"].as_str()).collect()))
            }
            "agentMessage" => Some(Event::Replied(self.text.as_str().unwrap_or_default().into())),
            "contextCompaction" => Some(Event::Compacted),
            _ => self.beginning(),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TokenUsage {
    /// The last request to the model, which is what the thread holds. `total` adds all requests up.
    last: Tokens,
    model_context_window: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    total_tokens: usize,
}

impl TokenUsage {
    fn measurement(self) -> Event {
        Event::Measured(Usage {
            thread_tokens: self.last.total_tokens,
            window_tokens: self.model_context_window,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn event_of(method: &str, mut params: Value) -> Option<Event> {
        params["threadId"] = json!("thread");
        Notification::read(method, &params.to_string()).map(|notification| notification.event)
    }

    #[test]
    fn items_mean_what_they_do_to_the_thread() {
        let parts = json!([{ "text": "be" }, { "type": "image" }, { "text": "fore" }]);
        let cases = [
            (
                json!({ "type": "userMessage", "content": parts }),
                None,
                Some(Event::Received("before".into())),
            ),
            (json!({ "type": "reasoning", "content": ["hm"] }), None, None),
            (json!({ "type": "contextCompaction" }), None, Some(Event::Compacted)),
            (
                json!({ "type": "agentMessage", "text": "Hi" }),
                Some(Event::Acted),
                Some(Event::Replied("Hi".into())),
            ),
            (json!({ "type": "commandExecution" }), Some(Event::Acted), Some(Event::Acted)),
            (json!({ "type": "somethingNew", "text": 1 }), Some(Event::Acted), Some(Event::Acted)),
        ];
        for (item, started, completed) in cases {
            assert_eq!(event_of("item/started", json!({ "item": item })), started, "{item}");
            assert_eq!(event_of("item/completed", json!({ "item": item })), completed, "{item}");
        }
    }

    #[test]
    fn other_notifications_are_read_or_ignored() {
        let usage = json!({ "total": { "totalTokens": 900 }, "last": { "totalTokens": 70 }, "modelContextWindow": null });
        let cases = [
            (
                "thread/tokenUsage/updated",
                json!({ "tokenUsage": usage }),
                Some(Event::Measured(Usage { thread_tokens: 70, window_tokens: None })),
            ),
            (
                "turn/completed",
                json!({ "turn": { "id": "t", "status": "interrupted", "error": null } }),
                Some(Event::Ended { error: None, is_interrupted: true }),
            ),
            ("error", json!({ "error": "full", "willRetry": false }), Some(Event::Failed(json!("full")))),
            ("error", json!({ "error": "slow", "willRetry": true }), None),
            ("item/agentMessage/delta", json!({ "delta": "H" }), None),
            ("item/completed", json!({ "item": 5 }), None),
            ("turn/completed", json!({}), None),
        ];
        for (method, params, expected) in cases {
            assert_eq!(event_of(method, params), expected, "{method}");
        }
    }
}
