//! Finds secrets: by a token's shape, by the name before a value, or by a place in an address or a command.
//!
//! One pass looks for short triggers, and each trigger leads to the one reader that can judge it.

mod block;
mod call;
mod column;
mod command;
mod escape;
mod kubernetes;
mod look;
mod name;
mod named;
mod nearby;
mod private_key;
mod text;
mod token;
mod triggers;
mod url;
mod value;

use std::ops::Range;
use std::sync::LazyLock;

use self::text::{is_word_byte, near_after, range_in, run};
use self::triggers::Triggers;

/// JSON in a string in JSON in a string is as deep as logs go.
const MOST_ESCAPE_LEVELS: usize = 4;

/// What a trigger may be the sign of.
#[derive(Clone, Copy)]
enum Clue {
    Name,
    Cue,
    Column,
    KubernetesSecret,
    Token(&'static str, &'static token::Format),
    PrivateKey,
    Url,
    Dsn,
    Webhook(&'static str),
    Pgpass,
    Command(command::Place),
    Call(&'static str, usize),
    Insert,
}

static TRIGGERS: LazyLock<Triggers<Clue>> = LazyLock::new(|| {
    let mut entries = vec![("://", Clue::Url), ("@tcp(", Clue::Dsn), ("Secret", Clue::KubernetesSecret)];
    entries.extend(name::TRIGGERS.iter().map(|&word| (word, Clue::Name)));
    entries.extend(["passw", "secret", "token", "api_key", "apikey"].map(|word| (word, Clue::Column)));
    entries.extend(nearby::CUES.iter().map(|&cue| (cue, Clue::Cue)));
    for format in token::FORMATS {
        entries.extend(format.prefixes.iter().map(|&prefix| (prefix, Clue::Token(prefix, format))));
    }
    entries.extend(private_key::TRIGGERS.iter().map(|&label| (label, Clue::PrivateKey)));
    entries.extend(url::WEBHOOKS.iter().map(|&address| (address, Clue::Webhook(address))));
    entries.extend(url::PGPASS_PORTS.iter().map(|&port| (port, Clue::Pgpass)));
    entries.extend(command::COMMANDS.iter().map(|&(mark, place)| (mark, Clue::Command(place))));
    entries.extend(call::CALLS.iter().map(|&(mark, place)| (mark, Clue::Call(mark, place))));
    entries.push(("insert into", Clue::Insert));
    Triggers::new(entries)
});

/// The secrets of a text, in no order. They may overlap.
pub fn find(text: &str) -> Vec<Range<usize>> {
    find_through_escapes(text, MOST_ESCAPE_LEVELS)
}

fn find_through_escapes(text: &str, levels: usize) -> Vec<Range<usize>> {
    let Some(plain) = escape::without_colours(text) else { return find_as_written_or_escaped(text, levels) };
    let secrets = find_as_written_or_escaped(&plain.text, levels);
    secrets.into_iter().map(|range| plain.source_of(range)).collect()
}

fn find_as_written_or_escaped(text: &str, levels: usize) -> Vec<Range<usize>> {
    let mut secrets = find_as_written(text);
    if levels > 0 {
        for part in escape::unescaped_parts(text) {
            secrets.extend(
                find_through_escapes(&part.text, levels - 1).into_iter().map(|range| part.source_of(range)),
            );
        }
    }
    secrets
}

/// The secrets that can be seen without undoing any escape.
pub fn find_as_written(text: &str) -> Vec<Range<usize>> {
    let mut scan = Scan { text, ..Scan::default() };
    TRIGGERS.find(text, |at, &clue| scan.follow(at, clue));
    scan.add(token::unprefixed(text));
    scan.secrets
}

/// One pass over a text. It remembers how far each reader has come, so that none reads a long stretch twice.
#[derive(Default)]
struct Scan<'a> {
    text: &'a str,
    secrets: Vec<Range<usize>>,
    names_end: usize,
    table_end: usize,
    token_end: usize,
    key_end: usize,
    has_read_kubernetes: bool,
}

impl<'a> Scan<'a> {
    fn follow(&mut self, at: usize, clue: Clue) {
        let text = self.text;
        match clue {
            Clue::Name if at >= self.names_end && !name::is_false_lead(&text[..at], near_after(text, at)) => {
                let name_end = at + run(near_after(text, at), is_word_byte);
                self.names_end = self.add(named::find(text, at)).max(name_end);
            }
            Clue::Column if at >= self.table_end => {
                let (cells, end) = column::cells(text, at);
                self.table_end = self.add(cells).max(end);
            }
            Clue::KubernetesSecret if !self.has_read_kubernetes && kubernetes::is_kind(text, at) => {
                self.has_read_kubernetes = true;
                self.add(kubernetes::values(text));
            }
            Clue::Token(prefix, format) if at >= self.token_end => {
                self.token_end = self.add(token::prefixed(text, at, prefix, format));
            }
            Clue::PrivateKey if at >= self.key_end => self.key_end = self.add(private_key::find(text, at)),
            Clue::Cue => _ = self.add(nearby::password(text, at)),
            Clue::Url => _ = self.add(url::credentials(text, at)),
            Clue::Dsn => _ = self.add(url::dsn_password(text, at)),
            Clue::Webhook(address) => _ = self.add(url::webhook(text, at + address.len())),
            Clue::Pgpass => _ = self.add(url::pgpass(text, at)),
            Clue::Command(place) => _ = self.add(command::password(text, at, place)),
            Clue::Call(mark, place) => _ = self.add(call::password(text, at + mark.len(), place)),
            Clue::Insert if at >= self.table_end => self.table_end = self.add(call::inserted(text, at)),
            _ => {}
        }
    }

    /// Returns where the last of them ends, or 0.
    fn add(&mut self, secrets: impl IntoIterator<Item = &'a str>) -> usize {
        let mut end = 0;
        for secret in secrets.into_iter().filter(|secret| !secret.is_empty()) {
            let range = range_in(self.text, secret);
            end = range.end;
            self.secrets.push(range);
        }
        end
    }
}
