//! What a model writes around its words for the gateway, which delivers neither.

const TAGS: [&str; 2] = ["reply_to_current", "audio_as_voice"];
const TAG_WITH_ID: &str = "reply_to:";
const THOUGHTS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];
const LONGEST_TAG: usize = 128;
/// Looking for one may search the whole reply, so their number is bounded.
const MOST_DIRECTIVES: usize = 16;

/// A reply without `<think>` before it, `<final>` around it, and tags such as `[[reply_to_current]]` at its ends.
/// One that has nothing else stays as it is.
pub fn without_directives(reply: &str) -> &str {
    let words = bare(reply);
    if words.is_empty() || words.len() == reply.trim().len() { reply } else { words }
}

/// Whether the text has thoughts in tags, and no words.
pub fn is_only_thought(text: &str) -> bool {
    after_thought(text.trim_start()).is_some_and(|rest| bare(rest).is_empty())
}

fn bare(reply: &str) -> &str {
    let mut words = reply.trim();
    for _ in 0..MOST_DIRECTIVES {
        match [after_thought, within_final, after_tag, before_tag].iter().find_map(|strip| strip(words)) {
            Some(rest) => words = rest.trim(),
            None => break,
        }
    }
    words
}

/// A text without the tags that stand anywhere in it.
pub fn without_tags(text: &str) -> String {
    let mut pieces = text.split("[[");
    let mut words = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once("]]") {
            Some((tag, rest)) if is_tag(tag) => words.push_str(rest),
            _ => words.extend(["[[", piece]),
        }
    }
    words
}

fn after_thought(text: &str) -> Option<&str> {
    THOUGHTS.iter().find_map(|(open, close)| Some(text.strip_prefix(open)?.split_once(close)?.1))
}

fn within_final(text: &str) -> Option<&str> {
    text.strip_prefix("<final>")?.strip_suffix("</final>")
}

fn after_tag(text: &str) -> Option<&str> {
    let (tag, rest) = text.strip_prefix("[[")?.split_once("]]")?;
    is_tag(tag).then_some(rest)
}

fn before_tag(text: &str) -> Option<&str> {
    let (rest, tag) = text.strip_suffix("]]")?.rsplit_once("[[")?;
    is_tag(tag).then_some(rest)
}

fn is_tag(tag: &str) -> bool {
    let tag = tag.trim();
    TAGS.contains(&tag) || tag.starts_with(TAG_WITH_ID) && tag.len() <= LONGEST_TAG
}

#[cfg(test)]
mod tests {
    #[test]
    fn directives_go_only_from_the_ends() {
        for (reply, words) in [
            ("[[reply_to_current]] Ripe.", "Ripe."),
            ("<final>[[ reply_to: 41 ]]\nRipe. [[audio_as_voice]]</final>", "Ripe."),
            ("Write [[reply_to_current]] first.", "Write [[reply_to_current]] first."),
            ("[[Plums]] is a note.\n", "[[Plums]] is a note.\n"),
            ("[[reply_to_current]]", "[[reply_to_current]]"),
        ] {
            assert_eq!(super::without_directives(reply), words);
        }
    }
}
