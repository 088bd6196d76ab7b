//! Which tool traffic a thread may see.

use crate::projection::mask::Masker;
use crate::transcript::{Message, Part, Role, Tool};

/// How much of the tool traffic a thread may see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToolTraffic {
    Full,
    /// All but content from outside, such as a web page.
    #[default]
    Local,
    /// Also without the values of arguments.
    Results,
    /// The names of the tools alone.
    Names,
}

/// What a message's text may show.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    pub masker: Masker,
    pub tool_traffic: ToolTraffic,
}

/// What a thread may not see of a part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Withheld {
    Output,
    Outside,
    /// The command line of a user's shell command.
    Command,
    Arguments,
    /// The values of a call's arguments. Their names are shown.
    Values,
}

impl ToolTraffic {
    /// `index` is that of a part of the message.
    pub(super) fn withholds(self, message: &Message, index: usize) -> Option<Withheld> {
        let result = message.result_at(index);
        match (&message.parts[index], self) {
            (Part::Text(_), _) | (_, Self::Full) | (Part::Call { .. }, Self::Local) => None,
            (Part::Call { arguments, .. }, _) if arguments.as_ref().is_none_or(|json| json == "{}") => None,
            (Part::Call { .. }, Self::Results) => Some(Withheld::Values),
            (Part::Call { .. }, Self::Names) => Some(Withheld::Arguments),
            _ if result.is_some_and(|result| result.tool == Tool::Outside) => Some(Withheld::Outside),
            (Part::Output(line), Self::Results | Self::Names)
                if message.role == Role::BashExecution && index == 0 && line.starts_with("$ ") =>
            {
                Some(Withheld::Command)
            }
            (Part::Output(_), Self::Names) => Some(Withheld::Output),
            (Part::Attachment(_), Self::Names) => result.map(|_| Withheld::Output),
            _ => None,
        }
    }
}

/// The texts of a message that relevance may look at: nothing that `body` would withhold.
pub fn searchable<'m>(message: &'m Message, wording: &Wording) -> impl Iterator<Item = &'m str> + use<'m> {
    let traffic = wording.tool_traffic;
    let texts = message.parts.iter().enumerate().flat_map(move |(index, part)| {
        let is_shown = traffic.withholds(message, index).is_none();
        match part {
            Part::Text(text) | Part::Output(text) => [is_shown.then_some(text.as_str()), None],
            Part::Call { name, arguments } => {
                [Some(name.as_str()), arguments.as_deref().filter(|_| is_shown)]
            }
            Part::Attachment(_) => [None, None],
        }
    });
    texts.flatten().chain(message.name.as_deref())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transcript::ToolResult;

    #[test]
    fn relevance_sees_only_what_a_thread_may_see() {
        let call = Part::Call { name: "bash".into(), arguments: Some("[1]".into()) };
        let message = Message {
            parts: [
                Part::Text("words".into()),
                call,
                Part::Output("local".into()),
                Part::Output("page".into()),
            ]
            .into(),
            tool_results: [ToolResult { call: None, tool: Tool::Outside, parts: 3..4, failed: false }].into(),
            ..Message::default()
        };
        for (tool_traffic, seen) in [
            (ToolTraffic::Full, "words bash [1] local page"),
            (ToolTraffic::Local, "words bash [1] local"),
            (ToolTraffic::Results, "words bash local"),
            (ToolTraffic::Names, "words bash"),
        ] {
            let wording = Wording { tool_traffic, ..Wording::default() };
            assert_eq!(Vec::from_iter(searchable(&message, &wording)).join(" "), seen);
        }
    }
}
