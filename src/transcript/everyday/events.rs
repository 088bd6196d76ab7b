//! The system events that older releases put before the words of a prompt.

use super::blocks;
use super::formats::{COMMAND_EVENT, EVENT_PREFIXES, HINTS, HOST_PROMPTS, MEDIA_LINE, QUEUE_TITLE};
use super::lines::{CHANNEL_PREFIX, EVENT_TIME, TIME_PREFIX, first_line};

/// What the event that a text starts with says, and the text after it.
pub fn read(text: &str) -> Option<(String, &str)> {
    let (line, mut rest) = first_line(text);
    let mut event = opening(line)?.to_owned();
    // An event's further lines have the prefix, but no time.
    while let (line, after) = first_line(rest)
        && let Some(more) = without_prefix(line)
        && !EVENT_TIME.is_match(more)
        && !more.starts_with(COMMAND_EVENT)
    {
        event.extend(["\n", more]);
        rest = after;
    }
    if event.starts_with(COMMAND_EVENT) && !event.contains('\n') {
        let output;
        (output, rest) = rest.split_at(unprefixed_output_length(rest));
        if !output.trim().is_empty() {
            event.extend(["\n", output.trim_end()]);
        }
    }
    Some((event, rest))
}

/// What a line says, if an event starts with it. A person may well write "System: Debian 13".
pub fn opening(line: &str) -> Option<&str> {
    let said = without_prefix(line)?;
    match EVENT_TIME.find(said) {
        Some(time) => Some(&said[time.end()..]),
        None => (!line.starts_with(EVENT_PREFIXES[0]) || said.starts_with(COMMAND_EVENT)).then_some(said),
    }
}

/// Where only a command's first line has the prefix, its output runs up to the next event, or to a paragraph that the
/// host began. If there is neither, a person's words may follow its first blank line.
fn unprefixed_output_length(text: &str) -> usize {
    let mut length = 0;
    let mut first_blank_line = None;
    let mut begins_paragraph = false;
    for line in text.split_inclusive('\n') {
        let may_be_event = begins_paragraph || first_blank_line.is_none();
        if (may_be_event && opening(line).is_some()) || (begins_paragraph && is_hosts(line)) {
            return length;
        }
        begins_paragraph = line.trim().is_empty();
        if begins_paragraph {
            first_blank_line.get_or_insert(length);
        }
        length += line.len();
    }
    first_blank_line.unwrap_or(length)
}

fn is_hosts(line: &str) -> bool {
    HINTS.contains(&line.trim_end())
        || line.starts_with(MEDIA_LINE)
        || line.starts_with(QUEUE_TITLE)
        || blocks::title(line).is_some()
        || TIME_PREFIX.is_match(line)
        || CHANNEL_PREFIX.is_match(line)
        || HOST_PROMPTS.iter().any(|prompt| line.starts_with(prompt.opening))
}

fn without_prefix(line: &str) -> Option<&str> {
    EVENT_PREFIXES.iter().find_map(|prefix| line.strip_prefix(prefix))
}
