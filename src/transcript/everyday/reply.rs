//! What an assistant's row is, if it is no ordinary reply.

use super::formats::{
    ACKNOWLEDGEMENTS, ERROR_NOTICE, ERROR_STUBS, HEARTBEAT_OK, LONGEST_QUIET_REMARK, PLAN_HEADING,
    REASONING_HEADING, SILENCES, SILENT_ACTION,
};
use crate::transcript::directives::{is_only_thought, without_directives};
use crate::transcript::form::Form;
use crate::transcript::message::{Message, Part};
use crate::transcript::send::Send;
use crate::transcript::tool::Tool;

pub fn interpret(message: &mut Message) {
    for part in &mut message.parts {
        if let Part::Text(text) = part
            && let words = without_directives(text)
            && words.len() < text.len()
        {
            *text = words.to_owned();
        }
    }
    if let [Part::Text(words)] = message.parts.as_slice() {
        message.form = form(message, words.trim());
    } else {
        drop_silences(message);
        if message.parts.iter().any(is_quiet_report) {
            message.form = Form::QuietReport;
        } else if message.parts.iter().all(|part| matches!(part, Part::Text(_))) {
            message.form = heartbeat_answer(&message.joined_words()).unwrap_or(message.form);
        }
    }
    match message.form {
        Form::ErrorStub => message.failed = true,
        Form::Reasoning if !message.is_hidden() => message.parts = [Part::Text("(reasoning)".into())].into(),
        _ => {}
    }
}

/// What the host stored about a row comes before what its words look like.
fn form(message: &Message, words: &str) -> Form {
    let is_hosts = message.delivered || message.form == Form::BrokenOff;
    let names_its_item = message.mirror.is_some();
    match message.form {
        Form::Reasoning | Form::Plan => message.form,
        _ if is_hosts && (ERROR_STUBS.contains(&words) || words.starts_with(ERROR_NOTICE)) => Form::ErrorStub,
        _ if message.delivered && ACKNOWLEDGEMENTS.iter().any(|start| words.starts_with(start)) => {
            Form::Acknowledgement
        }
        _ if !names_its_item && words.starts_with(REASONING_HEADING) => Form::Reasoning,
        _ if !names_its_item && words.starts_with(PLAN_HEADING) => Form::Plan,
        _ if is_only_thought(words) => Form::Reasoning,
        _ if is_silence(words) => Form::Silence,
        stored => heartbeat_answer(words).unwrap_or(stored),
    }
}

fn is_silence(words: &str) -> bool {
    let bare = without_emphasis(words);
    if bare.starts_with('{') {
        return bare.chars().filter(|c| !c.is_whitespace()).eq(SILENT_ACTION.chars());
    }
    // A model may say it more than once.
    let is_token = |word: &str| SILENCES.iter().any(|silence| silence.eq_ignore_ascii_case(word));
    let starts_with = |silence: &&str| bare.get(..silence.len()).is_some_and(is_token);
    SILENCES.iter().any(starts_with) && bare.split_whitespace().all(is_token)
}

fn heartbeat_answer(words: &str) -> Option<Form> {
    let words = without_emphasis(words);
    let remark = words.strip_prefix(HEARTBEAT_OK).or_else(|| words.strip_suffix(HEARTBEAT_OK))?;
    match without_emphasis(remark).chars().count() {
        0 => Some(Form::HeartbeatOk),
        1..=LONGEST_QUIET_REMARK => Some(Form::HeartbeatOkWithRemark),
        _ => None,
    }
}

fn without_emphasis(words: &str) -> &str {
    let bare = words
        .trim_matches(|c: char| c.is_whitespace() || matches!(c, '*' | '`' | '_' | '~' | '"' | '.' | '!'));
    within_element(bare).unwrap_or(bare)
}

/// Some channels take HTML, such as `<b>…</b>`.
fn within_element(text: &str) -> Option<&str> {
    let (tag, rest) = text.strip_prefix('<')?.split_once('>')?;
    rest.strip_suffix('>')?.strip_suffix(tag)?.strip_suffix("</")
}

/// Beside a tool call or other words, `NO_REPLY` and a thought say nothing.
fn drop_silences(message: &mut Message) {
    let is_silent =
        |part: &Part| matches!(part, Part::Text(words) if is_silence(words) || is_only_thought(words));
    // Results know their parts by position, so no part may go from a message that has any.
    if message.tool_results.is_empty() && !message.parts.iter().all(is_silent) {
        message.parts.retain(|part| !is_silent(part));
    }
}

fn is_quiet_report(part: &Part) -> bool {
    let Part::Call { name, arguments } = part else { return false };
    let tool = Tool::named(name);
    tool == Tool::HeartbeatRespond && Send::of_call(tool, arguments.as_deref()).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transcript::message::Role;

    #[test]
    fn a_reply_has_the_form_of_its_words() {
        let alert = format!("HEARTBEAT_OK {}", "é".repeat(301));
        for (words, form) in [
            ("NO_REPLY", Form::Silence),
            (" **no_reply**.\n", Form::Silence),
            ("NO_REPLY is a token.", Form::Plain),
            ("<final>HEARTBEAT_OK</final>", Form::HeartbeatOk),
            ("Nothing new. HEARTBEAT_OK", Form::HeartbeatOkWithRemark),
            ("I say HEARTBEAT_OK when idle.", Form::Plain),
            (&alert, Form::Plain),
            ("Codex reasoning:\nPlums first.", Form::Reasoning),
            ("Codex reasoning: it is a setting.", Form::Plain),
            ("[assistant turn failed before producing content]", Form::Plain),
            ("Continuity report: the film has no errors.", Form::Plain),
        ] {
            let mut message = Message::new(Role::Assistant, words);
            interpret(&mut message);
            assert_eq!(message.form, form, "{words}");
        }
    }
}
