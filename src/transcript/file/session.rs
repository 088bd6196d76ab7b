use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::body::{Body, Span};
use super::branch::Branch;
use super::entry::{Boundary, Entry};
use super::header;
use super::kept::{Place, kept_by};
use super::lines::Lines;
use crate::transcript::age::Age;
use crate::transcript::message::Message;
use crate::transcript::source::{Source, Unavailable};

const MAX_FILE_BYTES: u64 = 4 << 30;

/// The messages that OpenClaw's `buildSessionContext` finds in a file.
#[derive(Default)]
pub struct SessionFile {
    /// `None` if the file is missing or empty.
    branch: Option<Branch>,
    /// Where the messages are, by age.
    places: Vec<Place>,
    /// Whether the root, or the last compaction or reset, was met. That completes `places`.
    is_complete: bool,
    /// The age from which messages were carried over a reset.
    reset_age: Option<usize>,
    damage: Vec<Age>,
}

impl SessionFile {
    /// Opens a file for reading. Setting `stop` ends the reading early, with an error.
    pub fn open(path: &Path, stop: Arc<AtomicBool>) -> Result<Self, Unavailable> {
        let length = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => return Err(error.into()),
            Ok(facts) if facts.is_dir() => return Err(Unavailable::NotASession("a directory")),
            // Opening a pipe would block, so this comes first.
            Ok(facts) if !facts.is_file() => {
                return Err(Unavailable::NotASession("a pipe, socket or device"));
            }
            Ok(facts) => facts.len(),
        };
        if length > MAX_FILE_BYTES {
            return Err(Unavailable::TooLarge("4 GiB in a file"));
        }
        let file = File::open(path)?;
        let Some(header) = header::read(&file)? else { return Ok(Self::default()) };
        let body = Body::new(file, header.end..length.max(header.end));
        Ok(Self { branch: Some(Branch::new(Lines::new(body, stop), &header)), ..Self::default() })
    }

    /// Notes damage just after the message that will be listed next.
    fn add_damage(&mut self, count: usize) {
        self.damage.resize(self.damage.len() + count, Age::at(self.places.len()));
    }

    /// Lists the messages that a compaction or reset keeps from before it, and then a compaction's summary.
    fn cross(&mut self, boundary: Boundary, span: Span) -> Result<(), Unavailable> {
        let Some(branch) = &mut self.branch else { return Ok(()) };
        self.is_complete = true;
        self.reset_age = boundary.is_reset.then_some(self.places.len());
        for kept in kept_by(boundary, branch)? {
            self.add_damage(kept.damage);
            self.places.extend(kept.place);
        }
        if !boundary.is_reset {
            self.places.push(Place { span, has_lost_reply: false });
        }
        Ok(())
    }

    fn message_at(&self, age: usize) -> Result<Option<Message>, Unavailable> {
        match (&self.branch, self.places.get(age)) {
            (Some(branch), Some(place)) => place.read(branch).map(Some),
            _ => Ok(None),
        }
    }
}

impl Source for SessionFile {
    fn next(&mut self, age: usize) -> Result<Option<Message>, Unavailable> {
        while !self.is_complete
            && let Some(branch) = &mut self.branch
        {
            let step = branch.step()?;
            self.add_damage(step.damage);
            match step.entry {
                None => self.is_complete = true,
                Some((span, Entry { boundary: Some(boundary), .. })) => self.cross(boundary, span)?,
                Some((span, Entry { message: Some(message), .. })) => {
                    self.places.push(Place::of(span, &message));
                    return Ok(Some(message));
                }
                Some(_) => {}
            }
        }
        self.message_at(age)
    }

    fn read(&mut self, age: usize) -> Result<Message, Unavailable> {
        Ok(self.message_at(age)?.unwrap_or_default())
    }

    fn first_stored(&self) -> Result<Option<Message>, Unavailable> {
        self.branch.as_ref().map_or(Ok(None), |branch| branch.body().first_message())
    }

    fn is_absent(&self) -> bool {
        self.branch.is_none()
    }

    fn damage(&self) -> &[Age] {
        &self.damage
    }

    fn predates_reset(&self, age: usize) -> bool {
        self.reset_age.is_some_and(|reset_age| age >= reset_age)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `u1` is a request and `a1` a reply, `c1` a tool call and `s1` a compaction that keeps from `u1` on.
    /// `a1<u1` names the parent, and `!` is a torn line.
    fn line(word: &str) -> String {
        let (id, parent) = word.split_once('<').map_or((word, None), |(id, parent)| (id, Some(parent)));
        let message = match &id[..1] {
            "!" => return r#"{"type":"message","id":"to"#.into(),
            "s" => {
                let entry = json!({
                    "type": "compaction", "id": id, "parentId": parent, "summary": id, "firstKeptEntryId": "u1",
                });
                return entry.to_string();
            }
            "u" => json!({ "role": "user", "content": id }),
            "a" => json!({ "role": "assistant", "content": id }),
            _ => {
                json!({ "role": "assistant", "content": [{ "type": "toolCall", "id": id, "name": "bash" }] })
            }
        };
        json!({ "type": "message", "id": id, "parentId": parent, "message": message }).to_string()
    }

    /// Reads up to `most` messages of a file with these lines, and gives how many there were.
    fn read(words: &str, most: usize) -> (SessionFile, usize) {
        let name = format!("codex-continuity-{}-{:?}", std::process::id(), std::thread::current().id());
        let path = std::env::temp_dir().join(name);
        let lines = Vec::from_iter(words.split(' ').map(line)).join("\n");
        fs::write(&path, format!("{{\"type\":\"session\",\"version\":3}}\n{lines}\n")).unwrap();
        let mut file = SessionFile::open(&path, Arc::default()).unwrap();
        fs::remove_file(path).unwrap();
        let count = (0..most).take_while(|&age| file.next(age).unwrap().is_some()).count();
        (file, count)
    }

    #[test]
    fn damage_has_the_age_of_the_next_older_message() {
        let cases: [(&str, &[u32]); 8] = [
            ("u1 a1<u1", &[]),
            ("u1 a1<u1 !", &[0]),
            ("u1 ! u2<a1", &[1]),
            ("u1 u2<gone", &[1]),
            ("! a1<u1 u2<a1", &[2]),
            ("u1 ! u2<a1 a2<u2 ! ! u4<a3", &[1, 1, 3]),
            ("u0 u1<u0 ! u2<a1 s1<u2 u3<s1", &[2]),
            ("! u0<gone u1<u0 a1<u1 s1<a1", &[]),
        ];
        for (words, ages) in cases {
            let (file, _) = read(words, usize::MAX);
            assert_eq!(Vec::from_iter(file.damage().iter().map(|age| age.0)), ages, "{words}");
        }
    }

    #[test]
    fn damage_further_back_than_was_read_is_not_reported() {
        let (file, _) = read("u1 ! u2<a1 a2<u2 ! u4<a3", 2);
        assert_eq!(file.damage(), [Age(1)]);
    }

    #[test]
    fn a_request_is_marked_when_its_only_reply_is_off_the_branch() {
        let cases: [(&str, &[&str]); 9] = [
            ("u1 a1<u1 u2<a1", &[]),
            ("u1 u2<u1", &[]),
            ("u1 a1<u1 u2<u1", &["u1"]),
            ("u1 u2<u1 a1<u1 a2<u2", &["u1"]),
            ("u1 c1<u1 a1<c1 u2<c1", &["u1"]),
            ("u1 a1<u1 a2<u1 u2<a2", &[]),
            ("u1 u2<u1 a2<u2 u3<u1", &[]),
            ("u1 a1<u1 u2<u1 s1<u2", &["u1"]),
            ("u1 a1<u1 u2<u1 a2<u2 u3<gone", &["u1"]),
        ];
        for (words, requests) in cases {
            let (mut file, count) = read(words, usize::MAX);
            let messages = Vec::from_iter((0..count).map(|age| file.read(age).unwrap()));
            let marked = messages.iter().filter(|message| message.has_lost_reply).flat_map(Message::texts);
            assert_eq!(Vec::from_iter(marked), requests, "{words}");
        }
    }
}
