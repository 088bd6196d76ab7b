//! The envelope's own lines: gaps, dates, headings and notes. History cannot forge them, since it is quoted.

use jiff::Timestamp;

use super::candidates::Index;
use super::dates::{date_line, plausible_time};
use super::draft::SEPARATOR;
use super::quote::{WIDE_SIGNS_NOTE, quote};
use super::request::{Candidate, Request, Standing};
use crate::transcript::Kind;

const EARLIER: &str = "[Recalled from earlier in this conversation: not new requests]";
const END_OF_EARLIER: &str = "[End of earlier messages]";
const INCOMPLETE: &str = "[some earlier messages could not be read]";
const BACKGROUND: &str =
    "[OpenClaw: this is a background turn; no person has replied since the last message]";

/// What the notes at the end of an envelope depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remarks {
    pub has_left_out: bool,
    pub has_wide_sign: bool,
}

/// Each function gives whole lines with their separators, or an empty text.
pub struct Markers<'a> {
    candidates: &'a [Candidate],
    request: &'a Request<'a>,
    /// For each index and for the end: how many owed candidates come before it.
    owed_before: Vec<usize>,
    /// For each candidate in an exchange that a request opens: the last reply of that exchange.
    answers: Vec<Option<Index>>,
    hint: Option<String>,
}

impl<'a> Markers<'a> {
    /// A hint of more than `most_hint_bytes` would crowd out the messages, and is not shown.
    pub fn new(candidates: &'a [Candidate], request: &'a Request, most_hint_bytes: usize) -> Self {
        let mut owed_before = vec![0];
        for (index, candidate) in candidates.iter().enumerate() {
            owed_before.push(owed_before[index] + usize::from(candidate.standing == Standing::Owed));
        }
        let hint = request.omitted_hint.map(|hint| Vec::from_iter(hint.split_whitespace()).join(" "));
        let hint = hint.filter(|hint| !hint.is_empty() && hint.len() <= most_hint_bytes);
        let hint = hint.map(|hint| format!("[OpenClaw: {}]", quote(&hint)));
        Self { candidates, request, owed_before, answers: answers(candidates), hint }
    }

    /// How many candidates the thread does not hold whole.
    pub fn lacking(&self) -> usize {
        self.candidates.iter().filter(|candidate| candidate.standing != Standing::Held).count()
    }

    /// The reply that ends this candidate's exchange, if a person's request began it.
    pub fn answer(&self, index: Index) -> Option<Index> {
        self.answers[index.0]
    }

    /// What stands before all else.
    pub fn opening(&self) -> String {
        lines([self.request.is_incomplete.then_some(INCOMPLETE)])
    }

    /// What stands between two quoted messages. `None` is the start or the end of the envelope.
    pub fn between(&self, previous: Option<Index>, next: Option<Index>) -> String {
        let is_earlier = |index: Index| self.candidates[index.0].standing != Standing::Owed;
        let gap =
            previous.map_or(0, |previous| previous.0 + 1)..next.map_or(self.candidates.len(), |next| next.0);
        let owed = self.owed_before[gap.end] - self.owed_before[gap.start];
        let answer = previous.and_then(|previous| self.answer(previous));
        let is_answered = answer.is_some_and(|answer| gap.contains(&answer.0));

        let follows_earlier = previous.is_some_and(is_earlier);
        let ends_earlier = follows_earlier && (owed > 0 || next.is_some_and(|next| !is_earlier(next)));
        let starts_earlier = next.is_some_and(is_earlier) && (!follows_earlier || ends_earlier);
        // Among owed messages, only those that are owed are missing: the thread has the others, or can recall them.
        let earlier_gap = gap_marker(gap.len() - owed, is_answered).filter(|_| follows_earlier);
        let owed_gap = gap_marker(owed, is_answered && earlier_gap.is_none());
        lines([
            earlier_gap.as_deref(),
            ends_earlier.then_some(END_OF_EARLIER),
            owed_gap.as_deref(),
            starts_earlier.then_some(EARLIER),
        ])
    }

    pub fn time(&self, index: Index) -> Option<Timestamp> {
        plausible_time(self.candidates[index.0].time?)
    }

    /// The date before a message, given the last quoted message that has a time.
    pub fn date(&self, previous: Option<Index>, index: Index) -> String {
        let previous = previous.and_then(|previous| self.time(previous));
        let line = self.time(index).and_then(|time| date_line(previous, time, self.request.time_zone));
        lines([line.as_deref()])
    }

    /// What stands after the last message.
    pub fn notes(&self, remarks: Remarks) -> String {
        lines([
            self.request.is_background.then_some(BACKGROUND),
            self.hint.as_deref().filter(|_| remarks.has_left_out),
            remarks.has_wide_sign.then(|| format!("[OpenClaw: {WIDE_SIGNS_NOTE}]")).as_deref(),
        ])
    }
}

fn lines<const N: usize>(lines: [Option<&str>; N]) -> String {
    lines.into_iter().flatten().flat_map(|line| [line, SEPARATOR]).collect()
}

fn gap_marker(missing: usize, is_answered: bool) -> Option<String> {
    let plural = if missing == 1 { "" } else { "s" };
    let answered = if is_answered { "; already answered" } else { "" };
    (missing > 0).then(|| format!("[{missing} message{plural} omitted{answered}]"))
}

/// An automatic prompt begins an exchange of its own, so what the assistant says then answers no request.
fn answers(candidates: &[Candidate]) -> Vec<Option<Index>> {
    let mut answers = Vec::with_capacity(candidates.len());
    for exchange in candidates.chunk_by(|_, next| next.kind != Kind::Ask) {
        let start = answers.len();
        let last_reply = exchange.iter().rposition(|candidate| candidate.kind == Kind::Reply);
        let answer = last_reply.filter(|_| exchange[0].kind == Kind::Ask).map(|reply| Index(start + reply));
        answers.resize(start + exchange.len(), answer);
    }
    answers
}
