use crate::projection::quote::{inline, quote};
use crate::transcript::{Message, Role};

const USUAL_LABEL_BYTES: usize = 32;

/// `[user]`, `[user: Ada id 7]`, `[toolResult: bash, failed]`, `[reminder (12 times)]`.
pub fn label(message: &Message, times: u32) -> String {
    let mut text = String::with_capacity(USUAL_LABEL_BYTES);
    text.extend(["[", message.speaker.label().unwrap_or(message.role.as_str())]);
    if let Some(name) = &message.name {
        text.extend([": ", &quote(&inline(name))]);
    }
    if message.is_name_unverified {
        text.push_str(" (unverified)");
    }
    if message.failed && message.role != Role::Assistant {
        text.push_str(if message.name.is_some() { ", failed" } else { ": failed" });
    }
    if times > 1 {
        text.push_str(&format!(" ({times} times)"));
    }
    if message.has_lost_reply {
        text.push_str(" (was answered, but the answer is lost)");
    }
    text + "]\n"
}
