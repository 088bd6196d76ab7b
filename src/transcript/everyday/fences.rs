//! Text between the host's marks: a command's output, a subagent's result, or content from outside.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::formats::{EXEC_FENCE, Fence, INTERNAL_FENCE, OUTSIDE_FENCE};
use crate::transcript::message::{Message, Part, Role, ToolResult};
use crate::transcript::speaker::Speaker;
use crate::transcript::tool::Tool;

const FENCES: [Fence; 3] = [EXEC_FENCE, INTERNAL_FENCE, OUTSIDE_FENCE];
const MARK_START: &str = "<<<";
const MARK_END: &str = ">>>";

/// A prompt's words as parts, with what is fenced as tool output.
/// A fence that does not end was cut short, unless a person may have typed it.
pub fn split(words: &str, speaker: Speaker) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut add = |wrap: fn(String) -> Part, text: &str| {
        if !text.trim().is_empty() {
            parts.push(wrap(text.trim_matches(['\r', '\n']).to_owned()));
        }
    };
    let mut fences: Vec<&Fence> = FENCES.iter().collect();
    let mut done = 0;
    for (start, _) in words.match_indices(MARK_START).filter(|&(at, _)| starts_line(words, at)) {
        let Some(index) =
            fences.iter().position(|fence| start >= done && words[start..].starts_with(fence.begin))
        else {
            continue;
        };
        let rest = (speaker != Speaker::Role).then_some(words.len() - start);
        match fenced_length(&words[start..], fences[index]).or(rest) {
            Some(length) => {
                add(Part::Text, &words[done..start]);
                add(Part::Output, &words[start..start + length]);
                done = start + length;
            }
            // No later fence of its kind can end either.
            None => drop(fences.remove(index)),
        }
    }
    add(Part::Text, &words[done..]);
    parts
}

/// A hook's note may pass on fenced text too.
pub fn split_note(message: &mut Message) {
    if message.tool_results.is_empty() && message.words().any(|words| words.contains(MARK_START)) {
        let split_part = |part| match part {
            Part::Text(words) => split(&words, Speaker::Event),
            other => vec![other],
        };
        message.parts = message.parts.drain(..).flat_map(split_part).collect();
    }
}

fn starts_line(text: &str, at: usize) -> bool {
    at == 0 || text[..at].ends_with('\n')
}

fn fenced_length(text: &str, fence: &Fence) -> Option<usize> {
    let end = text.find(fence.end)?;
    Some(end + text[end..].find(MARK_END)? + MARK_END.len())
}

/// Finds the outside content that the host has marked, on the message or within its output.
pub fn mark_outside_content(message: &mut Message) {
    let has_fence = |part: &Part| matches!(part, Part::Output(output) if has_outside_fence(output));
    if message.is_marked_outside {
        // The assistant's words are its own, whatever it has read.
        if matches!(message.role, Role::User | Role::Custom) {
            make_output(message);
        }
        message.tool_results.iter_mut().for_each(|result| result.tool = Tool::Outside);
    } else if message.parts.iter().any(has_fence) {
        for result in &mut message.tool_results {
            if message.parts[result.parts.clone()].iter().any(has_fence) {
                result.tool = Tool::Outside;
            }
        }
    } else {
        return;
    }

    let is_outside =
        |part: &Part| has_fence(part) || (message.is_marked_outside && matches!(part, Part::Output(_)));
    let without_result = (0..message.parts.len()).filter(|&index| message.result_at(index).is_none());
    let own_results: Vec<ToolResult> = without_result
        .filter(|&index| is_outside(&message.parts[index]))
        .map(|index| ToolResult { call: None, tool: Tool::Outside, parts: index..index + 1, failed: false })
        .collect();
    message.tool_results.extend(own_results);
    message.tool_results.sort_by_key(|result| result.parts.start);
}

/// Makes tool output of all its words.
pub fn make_output(message: &mut Message) {
    for part in &mut message.parts {
        if let Part::Text(text) = part {
            *part = Part::Output(std::mem::take(text));
        }
    }
}

/// The opening mark is enough, since the host cuts long output short.
fn has_outside_fence(output: &str) -> bool {
    static BEGIN: LazyLock<Finder> = LazyLock::new(|| Finder::new(OUTSIDE_FENCE.begin));
    BEGIN.find(output.as_bytes()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_closed_fence_at_the_start_of_a_line_is_output() {
        let fenced = format!("{}\n3 plums\n{}", EXEC_FENCE.begin, EXEC_FENCE.end);
        let text = |words: &str| Part::Text(words.into());
        assert_eq!(
            split(&format!("Look:\n{fenced}\nWhy?"), Speaker::Role),
            [text("Look:"), Part::Output(fenced.clone()), text("Why?")]
        );
        for words in [format!("What is {fenced}?"), format!("{}\nmy words", EXEC_FENCE.begin)] {
            assert_eq!(split(&words, Speaker::Role), [text(&words)]);
        }
    }
}
