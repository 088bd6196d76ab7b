//! Recognises the prompts that the host wrote, and finds what they have to say.

use super::formats::{
    COMMAND_HEADING, COMMAND_OUTPUT, Frame, HEARTBEAT_OK, HOST_PROMPTS, HostPrompt, INTER_SESSION,
    INTER_SESSION_ADVICE, INTER_SESSION_END, INTERNAL_FENCE, TASK_RESULT, TIME_LINES, Words,
};
use super::lines::first_line;
use crate::transcript::form::Form;
use crate::transcript::speaker::Speaker;

#[derive(Debug, PartialEq)]
pub struct Reading<'a> {
    pub speaker: Speaker,
    pub form: Form,
    pub words: &'a str,
    /// The words are tool traffic.
    pub is_output: bool,
    /// The other session that the text names.
    pub session: Option<&'a str>,
}

/// `stored` is the speaker that the host stored, which the text cannot change.
pub fn read(text: &str, stored: Speaker) -> Reading<'_> {
    let mut reading = Reading::plain(text, stored);
    if stored == Speaker::Person {
        return reading;
    }
    reading.read_header();
    match format_of(reading.words).filter(|format| reading.may_have(format)) {
        Some(format) => reading.read_format(format),
        None => reading.read_free_text(),
    }
    if reading.speaker == Speaker::Heartbeat && reading.form == Form::Plain {
        reading.form = Form::Wake;
    }
    reading
}

pub fn format_of(text: &str) -> Option<&'static HostPrompt> {
    let first = text.as_bytes().first();
    HOST_PROMPTS.iter().find(|format| {
        // Most texts differ in their first byte, which is cheaper to compare.
        let rest =
            (format.opening.as_bytes().first() == first).then(|| text.strip_prefix(format.opening)).flatten();
        rest.is_some_and(|rest| !matches!(format.words, Words::Marker(_)) || without_time(rest).is_empty())
    })
}

/// A person may start with the host's words. The host closes its brackets, and its routine prompts ask no questions.
fn is_typed(text: &str, format: &HostPrompt) -> bool {
    let (line, _) = first_line(text);
    let is_question = format.form != Form::Plain && text.contains('?') && !text.contains(HEARTBEAT_OK);
    !has_time(text) && (is_question || line.starts_with('[') && !line.contains(']'))
}

impl<'a> Reading<'a> {
    /// Words that are taken as they are.
    pub fn plain(words: &'a str, speaker: Speaker) -> Self {
        Self { speaker, form: Form::Plain, words, is_output: false, session: None }
    }

    /// What another agent or a command says cannot make a heartbeat of it.
    fn may_have(&self, format: &HostPrompt) -> bool {
        match self.speaker {
            Speaker::Agent | Speaker::Subagent => format.speaker.is_tool(),
            Speaker::Command => format.speaker.is_tool() || format.opening.starts_with("[OpenClaw "),
            Speaker::Role => !is_typed(self.words, format),
            _ => true,
        }
    }

    fn name_speaker(&mut self, speaker: Speaker) {
        if self.speaker == Speaker::Role {
            self.speaker = speaker;
        }
    }

    /// `[Inter-session message] sourceSession=… sourceTool=… isUser=false`.
    fn read_header(&mut self) {
        let (line, rest) = first_line(self.words);
        let Some(facts) = line.strip_prefix(INTER_SESSION).filter(|facts| facts.ends_with(INTER_SESSION_END))
        else {
            return;
        };
        let fact = |name: &str| facts.split(' ').find_map(|fact| fact.strip_prefix(name));
        let tool = fact("sourceTool=").unwrap_or_default();
        self.name_speaker(Speaker::of_provenance("inter_session", tool).unwrap_or(Speaker::Agent));
        self.session = fact("sourceSession=").filter(|_| self.speaker == Speaker::Agent);
        self.words =
            if rest.starts_with(INTER_SESSION_ADVICE) { first_line(rest).1 } else { rest }.trim_start();
    }

    fn read_format(&mut self, format: &HostPrompt) {
        self.name_speaker(format.speaker);
        self.form = format.form;
        self.is_output = format.speaker.is_tool();
        self.words = match format.words {
            Words::Marker(words) => words,
            Words::All => without_time(self.words),
            Words::Within(frames) => within(without_time(self.words), frames),
        };
    }

    fn read_free_text(&mut self) {
        if is_task_result(self.words) {
            self.name_speaker(Speaker::Subagent);
        } else if has_command_output(self.words) {
            self.name_speaker(Speaker::Command);
        } else if is_configured_heartbeat(self.words) {
            self.name_speaker(Speaker::Heartbeat);
        }
        self.is_output = self.speaker.is_tool();
        self.words = match self.speaker {
            Speaker::Subagent => within(self.words, TASK_RESULT),
            Speaker::Command => within(self.words, COMMAND_OUTPUT),
            Speaker::Heartbeat | Speaker::Reminder | Speaker::Event => without_time(self.words),
            _ => self.words,
        };
    }
}

/// The same fence may also stand before a person's words, and those are still theirs.
fn is_task_result(text: &str) -> bool {
    text.starts_with(INTERNAL_FENCE.begin) && text.ends_with(INTERNAL_FENCE.end)
}

/// The host puts no question right before the heading. A person who pastes such output may.
fn has_command_output(text: &str) -> bool {
    let Some((before, _)) = text.split_once(COMMAND_HEADING) else { return false };
    before.ends_with('\n') && !before.trim_end().ends_with('?')
}

/// A heartbeat's prompt can be configured. It still asks for the token, and the host adds the time to it.
fn is_configured_heartbeat(text: &str) -> bool {
    has_time(text) && text.contains(HEARTBEAT_OK)
}

fn has_time(text: &str) -> bool {
    without_time(text).len() < text.len()
}

fn without_time(text: &str) -> &str {
    TIME_LINES.iter().fold(text.trim_end(), |text, start| match text.rsplit_once('\n') {
        Some((before, last)) if last.starts_with(start) => before.trim_end(),
        _ => text,
    })
}

fn within<'a>(text: &'a str, frames: &[Frame]) -> &'a str {
    let framed = frames.iter().find_map(|frame| {
        let (_, inner) = text.split_once(frame.start)?;
        let end = frame.ends.iter().find_map(|end| inner.rfind(end));
        Some(inner[..end.unwrap_or(inner.len())].trim())
    });
    framed.filter(|words| !words.is_empty()).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_names_a_speaker_only_where_the_host_stored_none() {
        use Speaker::*;
        let poll = "[OpenClaw heartbeat poll]";
        let reminder = "A scheduled reminder has been triggered. The reminder content is:\n\nWater\n\n\
            Please relay this reminder.\nCurrent time: noon";
        for (text, stored, speaker, form, words) in [
            (poll, Role, Heartbeat, Form::Wake, "(scheduled check)"),
            (poll, Person, Person, Form::Plain, poll),
            (poll, Agent, Agent, Form::Plain, poll),
            ("[OpenClaw heartbeat poll] Why?", Role, Role, Form::Plain, "[OpenClaw heartbeat poll] Why?"),
            ("Check the pond.", Heartbeat, Heartbeat, Form::Wake, "Check the pond."),
            (
                "Pond? Else HEARTBEAT_OK\nCurrent time: noon",
                Role,
                Heartbeat,
                Form::Wake,
                "Pond? Else HEARTBEAT_OK",
            ),
            (reminder, Role, Reminder, Form::Plain, "Water"),
            (
                "[Inter-session message] sourceTool=sessions_send isUser=false\nHi",
                Role,
                Agent,
                Form::Plain,
                "Hi",
            ),
            (
                "[Inter-session message] is what?\nHi",
                Role,
                Role,
                Form::Plain,
                "[Inter-session message] is what?\nHi",
            ),
        ] {
            let reading = read(text, stored);
            assert_eq!((reading.speaker, reading.form, reading.words), (speaker, form, words));
        }
    }
}
