//! Separates a prompt's words from what a channel and the host put around them.

use regex::Captures;

use super::formats::{HINTS, MEDIA_HINT, MEDIA_LINE, QUEUE_TITLE};
use super::lines::{CHANNEL_PREFIX, MESSAGE_ID, QUEUE_ITEM, TIME_PREFIX, first_line};
use super::{blocks, events};

#[derive(Debug, Default, PartialEq)]
pub struct Undecorated {
    /// The system events that stood before the words.
    pub events: Vec<String>,
    pub words: String,
    /// The sender that the text names.
    pub sender: Option<String>,
    /// A channel's prefix stood before the words, so the host did not write them.
    pub is_from_channel: bool,
}

/// Whether the host stored that a person wrote the text. Less is taken out then, since they may have typed it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Person,
    Unknown,
}

pub fn remove(text: &str, author: Author) -> Undecorated {
    let mut reader = Reader {
        author,
        is_before_words: true,
        is_queue: false,
        has_prefix: false,
        found: Undecorated::default(),
    };
    let mut rest = text;
    while !rest.is_empty() {
        rest = match reader.decoration(rest) {
            Some(after) if reader.is_between_paragraphs() => after.trim_start_matches(['\r', '\n']),
            Some(after) => after,
            None => reader.words(rest),
        };
    }
    let mut found = reader.found;
    found.words.truncate(found.words.trim_end().len());
    found
}

struct Reader {
    author: Author,
    /// Most decoration stands only before the words of a message.
    is_before_words: bool,
    /// The text is a list of messages that waited for the assistant, each with decoration of its own.
    is_queue: bool,
    /// A message has one prefix at most.
    has_prefix: bool,
    found: Undecorated,
}

impl Reader {
    /// Reads the decoration that a text starts with, and gives what follows it.
    fn decoration<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        if let Some(rest) = self.queue_item(text).or_else(|| self.block(text)) {
            return Some(rest);
        }
        let (line, rest) = first_line(text);
        if !self.is_before_words {
            // Every line of words passes here, so the cheap test comes before the pattern.
            let is_id = line.starts_with("[m") && MESSAGE_ID.is_match(line);
            return (is_id && self.author == Author::Unknown).then_some(rest);
        }
        if line.trim().is_empty() {
            return Some(if self.is_between_paragraphs() { rest } else { self.keep_line(text) });
        }
        if HINTS.contains(&line) {
            return Some(rest);
        }
        if line == QUEUE_TITLE {
            self.is_queue = true;
            return Some(rest);
        }
        self.media(text).or_else(|| self.event(text)).or_else(|| self.prefix(text))
    }

    fn is_between_paragraphs(&self) -> bool {
        self.found.words.is_empty() || self.found.words.ends_with("\n\n")
    }

    fn words<'a>(&mut self, text: &'a str) -> &'a str {
        if self.is_queue
            && let Some(sender) = self.found.sender.take()
        {
            self.found.words.extend([&sender, " (unverified): "]);
        }
        self.is_before_words = false;
        self.keep_line(text)
    }

    fn keep_line<'a>(&mut self, text: &'a str) -> &'a str {
        let (_, rest) = first_line(text);
        self.found.words.push_str(&text[..text.len() - rest.len()]);
        rest
    }

    fn queue_item<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let item = self.is_queue.then(|| QUEUE_ITEM.captures(text))??;
        self.is_before_words = true;
        self.has_prefix = false;
        self.found.sender = name(&item);
        Some(&text[item[0].len()..])
    }

    fn block<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        // Hooks put their own text before the metadata. A person's text may quote a block, and that stays.
        let block =
            (self.is_before_words || self.author == Author::Unknown).then(|| blocks::read(text))??;
        self.found.words.push_str(&block.kept);
        if self.is_before_words && self.found.sender.is_none() {
            self.found.sender = block.sender;
        }
        Some(block.rest)
    }

    /// The line that names a file stays, since the model may need the path. The hint after it goes.
    fn media<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let rest = text.starts_with(MEDIA_LINE).then(|| self.keep_line(text))?;
        let is_hint = self.author == Author::Unknown && rest.starts_with(MEDIA_HINT);
        Some(if is_hint { first_line(rest).1 } else { rest })
    }

    fn event<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        if self.author == Author::Person {
            return events::opening(first_line(text).0).map(|_| self.keep_line(text));
        }
        let (event, rest) = events::read(text)?;
        self.found.events.push(event);
        Some(rest)
    }

    /// The time, or the channel with the sender and the time, at the start of the first line of words.
    fn prefix<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        if self.has_prefix || !text.starts_with('[') {
            return None;
        }
        self.has_prefix = true;
        if let Some(time) = TIME_PREFIX.find(text) {
            return Some(&text[time.end()..]);
        }
        let prefix = (self.author == Author::Unknown).then(|| CHANNEL_PREFIX.captures(text))??;
        self.found.sender = name(&prefix);
        self.found.is_from_channel = true;
        Some(&text[prefix[0].len()..])
    }
}

fn name(found: &Captures) -> Option<String> {
    found.name("name").map(|name| name.as_str().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const INFO: &str = "Sender (untrusted metadata):\n```json\n{\"name\":\"Ada\"}\n```\n\n";

    #[test]
    fn decoration_is_taken_from_the_words() {
        let queue =
            format!("{QUEUE_TITLE}\n\n---\nQueued #1\n{INFO}Plums?\n\n---\nQueued #2 (from Bo)\nPears?");
        for (text, words, sender) in [
            (format!("{}\n\n{INFO}[Mon 2026-03-09 07:28 UTC] Plums?", HINTS[0]), "Plums?", Some("Ada")),
            (
                "[WhatsApp +15550100 +5m 2026-01-30 09:14 PST] Plums?\n[message_id: 3A7]".into(),
                "Plums?",
                Some("+15550100"),
            ),
            (
                "[media attached: a.png]\nTo send an image back, do so.\nRipe?".into(),
                "[media attached: a.png]\nRipe?",
                None,
            ),
            (queue, "Ada (unverified): Plums?\n\nBo (unverified): Pears?", None),
        ] {
            let found = remove(&text, Author::Unknown);
            assert_eq!((found.words.as_str(), found.sender.as_deref()), (words, sender));
            assert!(found.events.is_empty());
        }
    }

    #[test]
    fn what_only_looks_like_decoration_stays() {
        let pasted = format!("What is this?\n\n{INFO}It was in my log.");
        for (text, author) in [
            ("System: Debian 13\nIt will not boot.", Author::Unknown),
            ("Delivery: Friday, before noon.", Author::Unknown),
            ("[Mon 2026-03-09 07:28 call the vet first] Plums?", Author::Unknown),
            ("System: [2026-03-09 07:28:01 UTC] Exec completed (a, code 0) :: 3", Author::Person),
            (&pasted, Author::Person),
        ] {
            assert_eq!(remove(text, author), Undecorated { words: text.into(), ..Undecorated::default() });
        }
    }
}
