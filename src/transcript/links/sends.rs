//! Which calls of the `message` tool reached this conversation, and so are the assistant's replies.

use foldhash::{HashMap, HashSet};

use crate::transcript::age::Age;
use crate::transcript::directives::without_directives;
use crate::transcript::form::Form;
use crate::transcript::kind::Kind;
use crate::transcript::likeness::Likeness;
use crate::transcript::mark::Mark;
use crate::transcript::message::{Message, Part};
use crate::transcript::send::Send;
use crate::transcript::tool::Tool;

/// What a call's result says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// No result is stored.
    Unknown,
    Failed,
    /// With the result's message, if that holds nothing else.
    Succeeded {
        own_message: Option<Age>,
    },
}

/// A call that tried to send something.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub call: Age,
    /// The delivery mirror of its words.
    pub mirror: Option<Age>,
    /// Its words are known to have reached this conversation.
    pub is_reply: bool,
    /// Its place among the parts of its message.
    part: usize,
    id: Option<Mark>,
    /// `None` if it has no words.
    likeness: Option<Likeness>,
    outcome: Outcome,
}

impl Attempt {
    pub fn has_failed(&self) -> bool {
        self.outcome == Outcome::Failed
    }

    /// The message that holds its result and nothing else.
    pub fn result(&self) -> Option<Age> {
        match self.outcome {
            Outcome::Succeeded { own_message } => own_message,
            Outcome::Unknown | Outcome::Failed => None,
        }
    }
}

#[derive(Default)]
pub struct Sends {
    /// Newest first.
    attempts: Vec<Attempt>,
    /// Where the attempts of the exchange that is being read begin.
    exchange_start: usize,
    /// That exchange's delivery mirrors, by the id of their call if they have it, and else by their words.
    mirrors: HashMap<Mark, Vec<Age>>,
}

impl Sends {
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    pub fn add_call(&mut self, call: Age, part: usize, id: Option<Mark>, send: &Send, outcome: Outcome) {
        let likeness = send.likeness();
        let is_reply =
            likeness.is_some() && !send.is_addressed && matches!(outcome, Outcome::Succeeded { .. });
        self.attempts.push(Attempt { call, mirror: None, is_reply, part, id, likeness, outcome });
    }

    /// Notes a delivery mirror, or the start of an exchange. Gives the calls that turn out to be replies.
    pub fn add(&mut self, age: Age, message: &Message) -> Vec<Age> {
        if message.delivered && !message.is_hidden() {
            let name = message.belongs_to.unwrap_or_else(|| Likeness::of(&message.joined_words(), &[]).whole);
            self.mirrors.entry(name).or_default().push(age);
        } else if !self.mirrors.is_empty() && message.calls.is_empty() {
            self.claim_mirror(age, message);
        }
        if Kind::of(message).opens_exchange() && !message.steered {
            self.close_exchange()
        } else {
            Vec::new()
        }
    }

    /// A mirror right after an answer with its words is that answer's, and shows nothing about a call.
    fn claim_mirror(&mut self, age: Age, answer: &Message) {
        if Kind::of(answer) != Kind::Reply {
            return;
        }
        for name in Likeness::of(&answer.joined_words(), &[]).mirrors() {
            if let Some(mirrors) = self.mirrors.get_mut(&name) {
                mirrors.pop_if(|mirror| mirror.index() + 1 == age.index());
            }
        }
    }

    /// A mirror may stand before or after its call, so the two are paired once their whole exchange is read.
    pub fn close_exchange(&mut self) -> Vec<Age> {
        let start = std::mem::replace(&mut self.exchange_start, self.attempts.len());
        let mut confirmed = Vec::new();
        if self.mirrors.is_empty() {
            return confirmed;
        }
        let mut mirrors = std::mem::take(&mut self.mirrors);
        let mut attempts: Vec<&mut Attempt> = self.attempts[start..]
            .iter_mut()
            .filter(|attempt| attempt.likeness.is_some() && !attempt.has_failed())
            .collect();
        // The same words may also have gone to someone else, so known replies choose first.
        attempts.sort_by_key(|attempt| !attempt.is_reply);
        let ambiguous = ambiguous_mirrors(attempts.iter().filter_map(|attempt| attempt.likeness));
        for attempt in attempts {
            let texts = attempt.likeness.into_iter().flat_map(Likeness::mirrors);
            let is_reply = attempt.is_reply;
            let mut names =
                attempt.id.into_iter().chain(texts.filter(|text| is_reply || !ambiguous.contains(text)));
            attempt.mirror = names.find_map(|name| mirrors.get_mut(&name)?.pop());
            if attempt.mirror.is_some() && !attempt.is_reply {
                attempt.is_reply = true;
                confirmed.push(attempt.call);
            }
        }
        confirmed.dedup();
        confirmed
    }

    /// Puts the words of a message's replies in place of the calls that sent them.
    pub fn complete(&self, age: Age, message: &mut Message) {
        if self.attempts.last().is_none_or(|oldest| oldest.call < age) {
            return;
        }
        let from = &self.attempts[self.attempts.partition_point(|attempt| attempt.call < age)..];
        let replies =
            from.iter().take_while(|attempt| attempt.call == age).filter(|attempt| attempt.is_reply);
        let mut sent_calls = HashSet::default();
        for attempt in replies {
            replace_call(message, attempt.part);
            sent_calls.extend(attempt.id);
        }
        if message.form == Form::Sent {
            message.calls.retain(|id| !sent_calls.contains(id));
            drop_repeated_words(message);
        }
    }
}

/// Two sends may have one file and different words. A mirror that only names the file confirms neither.
fn ambiguous_mirrors(sends: impl Iterator<Item = Likeness>) -> HashSet<Mark> {
    let mut first_send: HashMap<Mark, Likeness> = HashMap::default();
    let mut ambiguous = HashSet::default();
    for send in sends {
        ambiguous.extend(send.mirrors().filter(|&mirror| *first_send.entry(mirror).or_insert(send) != send));
    }
    ambiguous
}

fn replace_call(message: &mut Message, part: usize) {
    let Some(Part::Call { name, arguments }) = message.parts.get(part) else { return };
    let Some(Send { words: Some(words), files, .. }) = Send::of_call(Tool::named(name), arguments.as_deref())
    else {
        return;
    };
    message.parts[part] = Part::Text(without_directives(&words).to_owned());
    message.form = Form::Sent;
    if !files.is_empty() {
        message.parts.push(Part::Attachment("file".into()));
    }
}

/// A model may write its answer out, and send the same words in the same message.
fn drop_repeated_words(message: &mut Message) {
    // Results know their parts by position, so no part may go from a message that has any.
    if message.parts.len() > 1 && message.tool_results.is_empty() {
        let mut seen = HashSet::default();
        message
            .parts
            .retain(|part| !matches!(part, Part::Text(words) if !seen.insert(Mark::of(words.trim()))));
    }
}
