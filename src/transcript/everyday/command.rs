//! Whether a person's words look like a slash command. Only the gateway's answer shows that they were one.

use super::formats::{COMMANDS, FIND_COMMAND, SESSION_COMMANDS};
use crate::transcript::form::Form;

/// More than this after a command is a sentence.
const MOST_ARGUMENTS: usize = 3;

pub fn form(words: &str) -> Option<Form> {
    let words = words.trim();
    let command = words.strip_prefix('/')?;
    let (name, arguments) =
        command.split_once(|c: char| c.is_whitespace() || c == ':').unwrap_or((command, ""));
    let name = name.split_once('@').map_or(name, |(name, _bot)| name);
    let is_one_of = |commands: &[&str]| commands.iter().any(|known| known.eq_ignore_ascii_case(name));
    if !is_one_of(COMMANDS) {
        // Plugins add commands of their own.
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        return (is_name && arguments.is_empty()).then_some(Form::Command);
    }
    let most_arguments = if is_one_of(&SESSION_COMMANDS) { 0 } else { MOST_ARGUMENTS };
    let is_terse =
        arguments.split_whitespace().nth(most_arguments).is_none() && !arguments.contains([',', '\n']);
    Some(if is_terse || words.starts_with(FIND_COMMAND) { Form::Command } else { Form::CommandWithWords })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_told_from_a_path_and_from_a_sentence() {
        for (words, expected) in [
            ("/new", Some(Form::Command)),
            ("/think: high", Some(Form::Command)),
            ("/status@plum_bot", Some(Form::Command)),
            ("/weather", Some(Form::Command)),
            ("/continuity find the name of the vet", Some(Form::Command)),
            ("/continuity aside, call Ada", Some(Form::CommandWithWords)),
            ("/btw when is the vet", None),
            ("/tmp is full", None),
            ("/etc/hosts", None),
        ] {
            assert_eq!(form(words), expected, "{words}");
        }
    }
}
