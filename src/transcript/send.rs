//! Tool calls that send words to a conversation.

use serde_json::{Map, Value};

use super::directives::without_directives;
use super::json::parse_json;
use super::likeness::{Likeness, file_names};
use super::tool::Tool;

const WORD_ARGUMENTS: [&str; 4] = ["message", "text", "content", "caption"];
/// Without one of these, the `message` tool sends to the conversation that it was called in.
const RECIPIENT_ARGUMENTS: [&str; 5] = ["target", "targets", "to", "channel", "channelId"];
const FILE_ARGUMENTS: [&str; 6] = ["media", "mediaUrl", "mediaUrls", "path", "filePath", "attachments"];
/// These go to a message, a thread or a recipient that the call names.
const ADDRESSED_ACTIONS: [&str; 5] = ["reply", "thread-reply", "sendAttachment", "upload-file", "broadcast"];
const FAILURE_OPENINGS: [&str; 3] = ["Error", "error:", "Failed"];
const STATUS_FIELDS: [&str; 2] = ["status", "deliveryStatus"];
const UNSENT_STATUSES: [&str; 5] = ["error", "failed", "blocked", "suppressed", "dry_run"];

#[derive(Debug, PartialEq)]
pub struct Send {
    /// For files that are sent without words, their names.
    pub words: Option<String>,
    /// It names where it goes. Only a delivery mirror can show that this conversation was meant.
    pub is_addressed: bool,
    /// Paths or URLs.
    pub files: Vec<String>,
}

impl Send {
    /// `None` for a call that sends nothing.
    pub fn of_call(tool: Tool, arguments: Option<&str>) -> Option<Self> {
        match tool {
            Tool::Message => Self::of_message(&object(arguments?)?),
            Tool::HeartbeatRespond => Self::of_notification(&object(arguments?)?),
            _ => None,
        }
    }

    pub fn likeness(&self) -> Option<Likeness> {
        // The gateway turns an escaped line break into a real one.
        let words = without_directives(self.words.as_deref()?).replace("\\n", "\n");
        Some(Likeness::of(&words, &self.files))
    }

    fn of_message(arguments: &Map<String, Value>) -> Option<Self> {
        let action = arguments.get("action")?.as_str()?;
        if is_true(arguments, "dryRun") || action != "send" && !ADDRESSED_ACTIONS.contains(&action) {
            return None;
        }
        let files: Vec<String> =
            FILE_ARGUMENTS.iter().filter_map(|&name| arguments.get(name)).flat_map(files).collect();
        let names = || Some(file_names(&files)).filter(|names| !names.is_empty());
        Some(Self {
            words: first_text(arguments, &WORD_ARGUMENTS).or_else(names),
            is_addressed: action != "send" || has_any(arguments, &RECIPIENT_ARGUMENTS),
            files,
        })
    }

    fn of_notification(arguments: &Map<String, Value>) -> Option<Self> {
        let words = first_text(arguments, &["notificationText", "summary"]);
        is_true(arguments, "notify").then_some(Self { words, is_addressed: false, files: Vec::new() })
    }
}

/// Whether a result says in its text that nothing was sent. Not every runtime marks that as an error.
pub fn reports_failure(output: &str) -> bool {
    let output = output.trim_start();
    let Some(result) = output.starts_with('{').then(|| object(output)).flatten() else {
        return FAILURE_OPENINGS.iter().any(|opening| output.starts_with(opening));
    };
    let mut statuses = STATUS_FIELDS.iter().filter_map(|&name| result.get(name)?.as_str());
    result.get("ok") == Some(&Value::Bool(false))
        || first_text(&result, &["error"]).is_some()
        || statuses.any(|status| UNSENT_STATUSES.contains(&status))
}

/// Some providers store arguments as a string that holds the JSON.
fn object(json: &str) -> Option<Map<String, Value>> {
    match parse_json(json)? {
        Value::Object(fields) => Some(fields),
        Value::String(inner) => parse_json(&inner),
        _ => None,
    }
}

/// An argument may give one file or a list, each as a text or as an object.
fn files(argument: &Value) -> Vec<String> {
    match argument {
        Value::String(file) if !file.trim().is_empty() => vec![file.clone()],
        Value::Array(items) => items.iter().flat_map(files).collect(),
        Value::Object(fields) => vec![first_text(fields, &FILE_ARGUMENTS).unwrap_or_default()],
        _ => Vec::new(),
    }
}

fn is_true(arguments: &Map<String, Value>, name: &str) -> bool {
    arguments.get(name).is_some_and(|value| value == true || value == "true")
}

fn first_text(arguments: &Map<String, Value>, names: &[&str]) -> Option<String> {
    let mut texts = names.iter().filter_map(|&name| arguments.get(name)?.as_str());
    texts.find(|text| !text.trim().is_empty()).map(str::to_owned)
}

/// Models fill the arguments that they do not mean with empty values.
fn has_any(arguments: &Map<String, Value>, names: &[&str]) -> bool {
    names.iter().filter_map(|&name| arguments.get(name)).any(|value| match value {
        Value::Null => false,
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_sends_words_here_elsewhere_or_not_at_all() {
        let (here, addressed) = (Some(false), Some(true));
        for (tool, arguments, expected) in [
            (Tool::Message, r#"{"action":"send","message":"Hi"}"#, here),
            (Tool::Message, r#"{"action":"send","text":"Hi","target":"","targets":[]}"#, here),
            (Tool::Message, r#""{\"action\":\"send\",\"message\":\"Hi\"}""#, here),
            (Tool::Message, r#"{"action":"send","message":"Hi","target":"bob"}"#, addressed),
            (Tool::Message, r#"{"action":"reply","message":"Hi","messageId":"7"}"#, addressed),
            (Tool::Message, r#"{"action":"send","message":"Hi","dryRun":true}"#, None),
            (Tool::Message, r#"{"action":"edit","message":"Hi"}"#, None),
            (Tool::HeartbeatRespond, r#"{"notify":true,"summary":"No","notificationText":"Hi"}"#, here),
            (Tool::HeartbeatRespond, r#"{"notify":false,"summary":"Hi"}"#, None),
            (Tool::Local, r#"{"action":"send","message":"Hi"}"#, None),
        ] {
            let send = expected.map(|is_addressed| Send {
                words: Some("Hi".into()),
                is_addressed,
                files: Vec::new(),
            });
            assert_eq!(Send::of_call(tool, Some(arguments)), send, "{arguments}");
        }
    }
}
