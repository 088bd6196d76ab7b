//! The parts of a stored message.

use std::borrow::Cow;

use crate::transcript::message::{Message, Part, Role, ToolResult};
use crate::transcript::tool::Tool;
use crate::transcript::value::{Field, Value};

pub const MAX_PARTS: usize = 100_000;
const RUNTIME_CONTEXT: &str = "openclaw.runtime-context";

/// Makes a part of a text: `Part::Text` for words, `Part::Output` for what a tool printed.
type Wrap = fn(String) -> Part;

pub fn read<'a>(message: &mut Message, value: impl Value<'a>) {
    match message.role {
        Role::CompactionSummary | Role::BranchSummary => {
            add_text(message, value.get(Field::Summary), Part::Text)
        }
        Role::BashExecution => read_shell(message, value),
        Role::ToolResult => read_tool_result(message, value),
        Role::Custom if value.text_of(Field::CustomType).as_deref() == Some(RUNTIME_CONTEXT) => {}
        Role::User | Role::Assistant | Role::Custom => {
            add_content(message, value.get(Field::Content).or_else(|| value.get(Field::Text)), Part::Text);
        }
    }
}

/// A list of parts, one part, or a bare string.
pub fn parts_of<'a, V: Value<'a>>(content: Option<V>) -> impl Iterator<Item = V> {
    let list = content.and_then(Value::items);
    let single = content.filter(|_| list.is_none());
    list.into_iter().flatten().take(MAX_PARTS).chain(single)
}

fn read_shell<'a>(message: &mut Message, value: impl Value<'a>) {
    let command = value.text_of(Field::Command);
    message.parts.extend(command.map(|command| Part::Output(format!("$ {command}"))));
    add_text(message, value.get(Field::Output), Part::Output);
    message.failed = value.get(Field::ExitCode).and_then(Value::json).is_some_and(|code| code != 0);
}

fn read_tool_result<'a>(message: &mut Message, value: impl Value<'a>) {
    let call = value.mark_of(Field::ToolCallId);
    message.name = value.text_of(Field::ToolName).map(Cow::into_owned);
    message.results.extend(call);
    message.failed = value.is_set(Field::IsError);
    add_content(message, value.get(Field::Content), Part::Output);
    if message.is_hidden() {
        message.parts.push(Part::Output("(no output)".into()));
    }

    // The whole message is one result. Its parts may say what it does not.
    let tool = Tool::named(
        &message.name.as_deref().map(Cow::from).or_else(|| value.text_of(Field::Name)).unwrap_or_default(),
    );
    let mut whole = ToolResult { call, tool, parts: 0..message.parts.len(), failed: message.failed };
    for inner in message.tool_results.drain(..) {
        whole.call = whole.call.or(inner.call);
        whole.failed |= inner.failed;
        if whole.tool == Tool::Unnamed || inner.tool == Tool::Outside {
            whole.tool = inner.tool;
        }
    }
    message.tool_results.push(whole);
}

fn add_content<'a, V: Value<'a>>(message: &mut Message, content: Option<V>, wrap: Wrap) {
    for part in parts_of(content) {
        match part.text_of(Field::Type).as_deref() {
            Some("toolCall" | "tool_use") => add_call(message, part),
            Some("toolResult" | "tool_result") => add_result(message, part),
            kind => add_plain_part(message, part, kind, wrap),
        }
    }
}

fn add_call<'a>(message: &mut Message, part: impl Value<'a>) {
    let arguments = part.get(Field::Arguments).or_else(|| part.get(Field::Input));
    message.calls.extend(part.mark_of(Field::Id));
    message.parts.push(Part::Call {
        name: part.text_of(Field::Name).unwrap_or_default().into_owned(),
        arguments: arguments.map(|arguments| arguments.source().unwrap_or_default().into_owned()),
    });
}

fn add_result<'a>(message: &mut Message, part: impl Value<'a>) {
    let start = message.parts.len();
    for inner in parts_of(part.get(Field::Text).or_else(|| part.get(Field::Content))) {
        add_plain_part(message, inner, inner.text_of(Field::Type).as_deref(), Part::Output);
    }
    if message.parts.len() == start {
        let output = part.get(Field::Output).and_then(|output| output.text().or_else(|| output.source()));
        let output = output.filter(|output| !output.trim_start().is_empty());
        message.parts.extend(output.map(|output| Part::Output(output.into_owned())));
    }

    let call = part.mark_of(Field::ToolUseId);
    if message.role != Role::ToolResult {
        message.results.extend(call);
    }
    let name = part.text_of(Field::ToolName).or_else(|| part.text_of(Field::Name));
    message.tool_results.push(ToolResult {
        call: call.or_else(|| part.mark_of(Field::ToolCallId)),
        tool: Tool::named(&name.unwrap_or_default()),
        parts: start..message.parts.len(),
        failed: part.is_set(Field::PartIsError),
    });
}

fn add_plain_part<'a>(message: &mut Message, part: impl Value<'a>, kind: Option<&str>, wrap: Wrap) {
    match (kind, part.get(Field::Text)) {
        (Some("thinking" | "redacted_thinking" | "reasoning"), _) | (Some("text"), None) => {}
        (None, None) if !part.is_object() => add_text(message, Some(part), wrap),
        (kind, None) => message.parts.push(Part::Attachment(kind.unwrap_or("data").to_owned())),
        (_, text) => add_text(message, text, wrap),
    }
}

fn add_text<'a>(message: &mut Message, value: Option<impl Value<'a>>, wrap: Wrap) {
    if let Some(text) = value.and_then(Value::text)
        && !text.trim_start().is_empty()
    {
        message.parts.push(wrap(text.into_owned()));
    }
}
