//! Any text, in any place of a message, leaves one envelope within its budget and nothing that could act.
#![no_main]

use std::sync::LazyLock;

use codex_continuity::projection::{Budget, count_tokens};
use codex_continuity::thread::{PlanInput, PlanKind, plan_turn};
use codex_continuity::transcript::{Message, Messages, Part, Role};
use regex::Regex;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let envelope = r"(?i:<\s*/?\s*conversation_context|current user request:|openclaw assembled context for this turn:)";
    Regex::new(&format!(r"{envelope}|\$[a-z]|\[[$@][a-zA-Z0-9_:-]+\]\s*\(")).unwrap()
});
static SPEAKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)[\n\r\v\f\u0085\u2028\u2029]\s*\[(user|assistant|toolResult|system)[\]:]").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let (name, budget) = (Some(text.clone()), 80 + bytes.len() * 37 % 1500);
    let call = Part::Call { name: text.clone(), arguments: Some(serde_json::to_string(&text).unwrap()) };
    let messages = [
        Message { name: name.clone(), ..Message::new(Role::User, text.clone()) },
        Message { role: Role::Assistant, parts: vec![call, Part::Attachment(text.clone())], ..Message::default() },
        Message { role: Role::ToolResult, name, parts: vec![Part::Output(text)], ..Message::default() },
    ];
    let input = PlanInput { budget: Budget { max_context_tokens: Some(budget), ..Budget::default() }, prompt: "?".into(), ..PlanInput::default() };
    let plan = plan_turn(&input, Ok(&mut Messages { messages: &messages, partial: false }), None).unwrap();
    if plan.kind == PlanKind::Projected {
        assert!(count_tokens(&plan.text) <= budget + 1);
        assert_eq!(MARK.find_iter(&plan.text).count(), 4);
        assert_eq!(SPEAKER.find_iter(&plan.text).count(), plan.report.counts.kept);
    }
});
