//! Who wrote a row with the role `user`, and what they said.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::decoration::{self, Author, Undecorated};
use super::formats::{COMMAND_EVENT, COMMAND_HEADING, EVENT_PREFIXES, HEADING_ENDINGS, HINTS, TIME_LINES};
use super::host_prompt::{self, Reading};
use super::{command, fences};
use crate::transcript::envelope;
use crate::transcript::form::Form;
use crate::transcript::message::{MOST_NAME_CHARS, Message, Part};
use crate::transcript::speaker::Speaker;

pub fn interpret(message: &mut Message) {
    for part in &mut message.parts {
        if let Part::Text(text) = part
            && let Cow::Owned(stripped) = envelope::strip(text)
        {
            *text = stripped;
        }
    }
    let is_persons = matches!(message.speaker, Speaker::Role | Speaker::Person);
    if !message.tool_results.is_empty() {
        // Results know their parts by position, so these parts stay where they are.
        if message.speaker.is_tool() {
            fences::make_output(message);
        }
        return;
    }
    if !is_persons || message.words().any(may_have_format) {
        rewrite(message);
    }
    if let (Speaker::Role | Speaker::Person, Some(Part::Text(words))) =
        (message.speaker, message.parts.last())
        && let Some(form) = command::form(words)
        && message.parts.len() == 1
    {
        message.form = form;
    }
}

/// A cheap test that ordinary words fail.
fn may_have_format(text: &str) -> bool {
    static LATER_LINE: LazyLock<Regex> = LazyLock::new(|| {
        let marks =
            HEADING_ENDINGS.into_iter().chain(TIME_LINES).chain([COMMAND_HEADING, "<<<", "[message_id: "]);
        Regex::new(&Vec::from_iter(marks.map(regex::escape)).join("|")).expect("valid")
    });
    let text = text.trim_start();
    text.starts_with('[')
        || EVENT_PREFIXES.iter().chain(&HINTS).any(|start| text.starts_with(start))
        || host_prompt::format_of(text).is_some()
        || (text.contains('\n') && LATER_LINE.is_match(text))
}

fn rewrite(message: &mut Message) {
    let text = message.joined_words().into_owned();
    let author = if message.speaker == Speaker::Person { Author::Person } else { Author::Unknown };
    let Undecorated { events, words, sender, is_from_channel } = decoration::remove(&text, author);
    let mut reading = match message.speaker {
        Speaker::Role if is_from_channel => Reading::plain(&words, Speaker::Role),
        stored => host_prompt::read(&words, stored),
    };
    if reading.speaker == Speaker::Role && words.is_empty() && !events.is_empty() {
        let are_commands = events.iter().all(|event| event.starts_with(COMMAND_EVENT));
        reading.speaker = if are_commands { Speaker::Command } else { Speaker::Event };
    }

    let mut parts = parts(events, &reading);
    let is_unchanged = matches!(parts.as_slice(), [Part::Text(words)] if words == text.trim());
    let has_attachments = message.parts.iter().any(|part| !matches!(part, Part::Text(_)));
    // A message that is nothing but decoration stays as it is, since it must stay visible.
    if !is_unchanged && (!parts.is_empty() || has_attachments) {
        parts.extend(message.parts.drain(..).filter(|part| !matches!(part, Part::Text(_))));
        message.parts = parts.into();
    }

    message.speaker = reading.speaker;
    if reading.form != Form::Plain {
        message.form = reading.form;
    }
    let name = if reading.speaker == Speaker::Role { sender.as_deref() } else { reading.session };
    if let (None, Some(name)) = (&message.name, name) {
        message.name = Some(name.chars().take(MOST_NAME_CHARS).collect());
        message.is_name_unverified = true;
    }
}

fn parts(events: Vec<String>, reading: &Reading) -> Vec<Part> {
    let mut parts = Vec::new();
    // A reminder's prompt repeats the event that triggered it.
    let is_repeated = |event: &String| reading.speaker == Speaker::Reminder && event.trim() == reading.words;
    for event in events.into_iter().filter(|event| !is_repeated(event)) {
        parts.push(match reading.speaker {
            _ if event.starts_with(COMMAND_EVENT) || reading.is_output => Part::Output(event),
            Speaker::Event | Speaker::Reminder => Part::Text(event),
            _ => Part::Text(format!("system event: {event}")),
        });
    }
    match reading.speaker {
        _ if reading.words.is_empty() => {}
        _ if reading.is_output => parts.push(Part::Output(reading.words.to_owned())),
        Speaker::Person => parts.push(Part::Text(reading.words.to_owned())),
        _ => parts.extend(fences::split(reading.words, reading.speaker)),
    }
    parts
}
