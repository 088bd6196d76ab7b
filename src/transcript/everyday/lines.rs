//! The lines of a prompt, and the patterns that they may start with.

use std::sync::LazyLock;

use regex::Regex;

use super::formats;

pub static CHANNEL_PREFIX: LazyLock<Regex> = LazyLock::new(|| compile(formats::CHANNEL_PREFIX));
pub static EVENT_TIME: LazyLock<Regex> = LazyLock::new(|| compile(formats::EVENT_TIME));
pub static MESSAGE_ID: LazyLock<Regex> = LazyLock::new(|| compile(formats::MESSAGE_ID));
pub static QUEUE_ITEM: LazyLock<Regex> = LazyLock::new(|| compile(formats::QUEUE_ITEM));
pub static TIME_PREFIX: LazyLock<Regex> = LazyLock::new(|| compile(formats::TIME_PREFIX));

/// A text's first line without its line break, and the other lines.
pub fn first_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    (line.trim_end_matches('\r'), rest)
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("valid")
}
