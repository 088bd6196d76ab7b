//! OpenClaw's message shapes, read the same way from JavaScript objects and from JSON.

use std::borrow::Cow;

use super::{Field, Mark, Message, Mirror, Part, Role, Value};

pub const MAX_PARTS: usize = 100_000;
const MIRROR_KEY_PREFIX: &str = "codex-app-server:";
/// The plugin's chat command and the start of its reply. They are about the conversation, not of it.
const EXPLAIN_COMMAND: &str = "/continuity";
const EXPLAIN_REPLY: &str = "Continuity report";

pub fn decode<'a>(value: impl Value<'a>) -> Message {
    let (role, name) = match value.text_of(Field::Role).as_deref() {
        None | Some("hookMessage") => (Role::Custom, None),
        Some("tool" | "function") => (Role::ToolResult, None),
        Some(name) => match Role::ALL.into_iter().find(|role| role.as_str() == name) {
            Some(role) => (role, None),
            None => (Role::Custom, Some(name.to_owned())),
        },
    };
    if value.is_set(Field::Excluded) {
        return Message::default();
    }
    let mut message = Message { role, name, ..Message::default() };
    decode_text(&mut message, value);
    identify(&mut message, value);
    if is_explain_exchange(&message) {
        message = Message::default();
    }
    message
}

/// Reads the text of a message whose role is known.
pub(super) fn decode_text<'a>(message: &mut Message, value: impl Value<'a>) {
    message.parts = Vec::with_capacity(1);
    message.time = value.get(Field::Timestamp).and_then(time);
    let mut decoder = Decoder { message };
    match decoder.message.role {
        Role::CompactionSummary | Role::BranchSummary => decoder.text(value.get(Field::Summary), false),
        Role::BashExecution => decoder.shell(value),
        Role::ToolResult => decoder.tool_result(value),
        Role::Custom if value.text_of(Field::CustomType).as_deref() == Some("openclaw.runtime-context") => {}
        Role::User | Role::Assistant | Role::Custom => {
            decoder.content(value.get(Field::Content).or_else(|| value.get(Field::Text)), false);
        }
    }
}

struct Decoder<'m> {
    message: &'m mut Message,
}

impl Decoder<'_> {
    fn tool_result<'a>(&mut self, value: impl Value<'a>) {
        self.message.name = value.text_of(Field::ToolName).map(Cow::into_owned);
        self.message.results.extend(value.mark_of(Field::ToolCallId));
        self.message.failed = value.is_set(Field::IsError);
        self.content(value.get(Field::Content), true);
        if self.message.is_hidden() {
            self.message.parts.push(Part::Output("(no output)".into()));
        }
    }

    fn shell<'a>(&mut self, value: impl Value<'a>) {
        let command = value.text_of(Field::Command);
        self.message.parts.extend(command.map(|command| Part::Output(format!("$ {command}"))));
        self.text(value.get(Field::Output), true);
        self.message.failed = value.get(Field::ExitCode).and_then(Value::json).is_some_and(|code| code != 0);
    }

    fn content<'a, V: Value<'a>>(&mut self, content: Option<V>, from_tool: bool) {
        for part in parts_of(content) {
            match part.text_of(Field::Type).as_deref() {
                Some("toolCall" | "tool_use") => self.call(part),
                Some("toolResult" | "tool_result") => self.result_part(part),
                kind => self.plain_part(part, kind, from_tool),
            }
        }
    }

    fn call<'a>(&mut self, part: impl Value<'a>) {
        let arguments = part.get(Field::Arguments).or_else(|| part.get(Field::Input));
        self.message.calls.extend(part.mark_of(Field::Id));
        self.message.parts.push(Part::Call {
            name: part.text_of(Field::Name).unwrap_or_default().into_owned(),
            arguments: arguments.map(|arguments| arguments.source().unwrap_or_default().into_owned()),
        });
    }

    fn result_part<'a>(&mut self, part: impl Value<'a>) {
        if self.message.role != Role::ToolResult {
            self.message.results.extend(part.mark_of(Field::ToolUseId));
        }
        for inner in parts_of(part.get(Field::Text).or_else(|| part.get(Field::Content))) {
            self.plain_part(inner, inner.text_of(Field::Type).as_deref(), true);
        }
    }

    fn plain_part<'a>(&mut self, part: impl Value<'a>, kind: Option<&str>, from_tool: bool) {
        match (kind, part.get(Field::Text)) {
            (Some("thinking" | "redacted_thinking" | "reasoning"), _) | (Some("text"), None) => {}
            (None, None) if !part.is_object() => self.text(Some(part), from_tool),
            (kind, None) => self.message.parts.push(Part::Attachment(kind.unwrap_or("data").to_owned())),
            (_, text) => self.text(text, from_tool),
        }
    }

    fn text<'a>(&mut self, value: Option<impl Value<'a>>, from_tool: bool) {
        let Some(value) = value else { return };
        let Some(text) = value.text() else { return };
        self.message.parts.push(match text {
            _ if text.trim_start().is_empty() => return,
            _ if from_tool => Part::Output(text.into_owned()),
            _ => Part::Text(text.into_owned()),
        });
    }
}

/// A timestamp is milliseconds since 1970, or an ISO string.
fn time<'a>(timestamp: impl Value<'a>) -> Option<i64> {
    match timestamp.text() {
        Some(text) => text.parse().ok().map(jiff::Timestamp::as_millisecond),
        None => timestamp.json()?.as_f64().map(|milliseconds| milliseconds as i64),
    }
}

/// Content is a list of parts, one part, or a bare string.
fn parts_of<'a, V: Value<'a>>(content: Option<V>) -> impl Iterator<Item = V> {
    let list = content.and_then(Value::items);
    let single = content.filter(|_| list.is_none());
    list.into_iter().flatten().take(MAX_PARTS).chain(single)
}

/// Reads who sent a message and where it was mirrored from.
fn identify<'a>(message: &mut Message, value: impl Value<'a>) {
    let key = value.text_of(Field::Key);
    let host = value.get(Field::Host);
    let identity = host.and_then(|host| host.text_of(Field::MirrorIdentity));
    message.key = key.as_deref().map(Mark::of);
    message.mirror = mirror(key.as_deref(), identity.as_deref());
    match message.role {
        Role::User if is_only_tool_output(message) => message.role = Role::ToolResult,
        Role::User => {
            // Mirrored prompts name their sender at the top level.
            message.name = host.and_then(sender).or_else(|| sender(value));
            message.steered = host.is_some_and(|host| host.get(Field::SteerTarget).is_some());
            // The same files may be inline parts as well.
            let inline = message.parts.iter().filter(|part| matches!(part, Part::Attachment(_))).count();
            let files = parts_of(host.and_then(|host| host.get(Field::Media))).skip(inline);
            message.parts.extend(files.map(|_| Part::Attachment("attachment".into())));
        }
        Role::Assistant => {
            let model = value.text_of(Field::Model);
            message.delivered = matches!(model.as_deref(), Some("delivery-mirror" | "gateway-injected"));
            message.failed =
                message.mirror.is_some() && value.text_of(Field::StopReason).as_deref() == Some("error");
        }
        _ => {}
    }
}

/// Some providers store tool results as parts of a user message. The user did not say them.
fn is_only_tool_output(message: &Message) -> bool {
    let has = |is_wanted: fn(&Part) -> bool| message.parts.iter().any(is_wanted);
    !has(|part| matches!(part, Part::Text(_)))
        && (!message.results.is_empty() || has(|part| matches!(part, Part::Output(_))))
}

/// A key is `codex-app-server:<thread>:<identity>`, and an identity is `<turn>:<item>`.
fn mirror(key: Option<&str>, identity: Option<&str>) -> Option<Mirror> {
    let keyed = key.and_then(|key| key.strip_prefix(MIRROR_KEY_PREFIX)?.split_once(':'));
    let identity = identity.or(keyed.map(|(_, identity)| identity))?;
    let turn = identity.split_once(':').map_or(identity, |(turn, _)| turn);
    Some(Mirror {
        thread: keyed.map(|(thread, _)| Mark::of(thread)),
        turn: Mark::of(turn),
        identity: Mark::of(identity),
    })
}

/// `Ada @ada id 7`. Anyone can pick a name, so the id stays beside it.
fn sender<'a>(host: impl Value<'a>) -> Option<String> {
    let facts = [(Field::SenderName, ""), (Field::SenderUsername, "@"), (Field::SenderId, "id ")];
    let known = facts.into_iter().filter_map(|(field, prefix)| {
        let value = host.get(field)?;
        let text = value.text().or_else(|| Some(value.json()?.as_number()?.to_string().into()))?;
        let short: String = text.trim().chars().take(48).collect();
        (!short.is_empty()).then(|| format!("{prefix}{short}"))
    });
    known.reduce(|label, fact| label + " " + &fact)
}

fn is_explain_exchange(message: &Message) -> bool {
    match message.parts.as_slice() {
        [Part::Text(text)] if message.role == Role::User => {
            let rest = text.trim_start().strip_prefix(EXPLAIN_COMMAND);
            rest.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
        }
        [Part::Text(text)] => message.delivered && text.starts_with(EXPLAIN_REPLY),
        _ => false,
    }
}
