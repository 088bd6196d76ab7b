//! The envelope's own lines: gaps, dates, headings and notes. History cannot forge them, since it is quoted.

use jiff::Timestamp;

use super::dates::{date_line, needs_date_line, plausible_time};
use super::draft::SEPARATOR;
use super::exchanges::Exchanges;
use super::quote::{WIDE_SIGNS, WIDE_SIGNS_NOTE, quote};
use super::request::{Candidate, Index, Request, Standing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    Incomplete,
    StartOfEarlier,
    EndOfEarlier,
    Gap { missing: usize, is_answered: bool },
    Date { time: Timestamp, names_zone: bool },
    Background,
    Hint,
    WideSigns,
}

impl Marker {
    fn gap(missing: usize, is_answered: bool) -> Option<Self> {
        (missing > 0 || is_answered).then_some(Self::Gap { missing, is_answered })
    }

    /// A marker of the same size, so that few need measuring. Any digits take as many tokens as any others.
    pub fn specimen(self) -> Self {
        match self {
            Self::Gap { missing: missing @ 2.., is_answered } => {
                Self::Gap { missing: 2 * 10_usize.pow(missing.ilog10()), is_answered }
            }
            Self::Date { names_zone, .. } => Self::Date { time: Timestamp::UNIX_EPOCH, names_zone },
            other => other,
        }
    }
}

/// Says which markers stand where, and what they say.
pub struct Markers<'a> {
    candidates: &'a [Candidate],
    exchanges: &'a Exchanges,
    request: &'a Request<'a>,
    /// For each index and for the end: what the thread lacks of the candidates before it.
    lacking_before: Vec<Lacking>,
    hint: String,
}

#[derive(Clone, Copy, Default)]
struct Lacking {
    owed: usize,
    left_out: usize,
}

impl<'a> Markers<'a> {
    /// A hint of more than `most_hint_bytes` would crowd out the messages, and is not shown.
    pub fn new(
        candidates: &'a [Candidate],
        exchanges: &'a Exchanges,
        request: &'a Request,
        most_hint_bytes: usize,
    ) -> Self {
        let mut lacking = Lacking::default();
        let mut lacking_before = vec![lacking];
        for candidate in candidates {
            match candidate.standing {
                Standing::Held => {}
                Standing::Owed => lacking.owed += 1,
                Standing::LeftOut | Standing::HeldInPart(_) => lacking.left_out += 1,
            }
            lacking_before.push(lacking);
        }
        let hint = request.omitted_hint.filter(|hint| hint.len() <= most_hint_bytes).unwrap_or_default();
        let hint = quote(&Vec::from_iter(hint.split_whitespace()).join(" ")).into_owned();
        Self { candidates, exchanges, request, lacking_before, hint }
    }

    /// How many candidates the thread does not hold whole.
    pub fn lacking(&self) -> usize {
        let all = self.lacking_before[self.candidates.len()];
        all.owed + all.left_out
    }

    /// What stands before all else.
    pub fn opening(&self) -> Option<Marker> {
        self.request.is_incomplete.then_some(Marker::Incomplete)
    }

    /// What stands between two quoted messages. `None` is the start or the end of the envelope.
    pub fn between(
        &self,
        previous: Option<Index>,
        next: Option<Index>,
    ) -> impl Iterator<Item = Marker> + use<> {
        let start = previous.map_or(0, |previous| previous.0 + 1);
        let end = next.map_or(self.candidates.len(), |next| next.0);
        let (before, after) = (self.lacking_before[start], self.lacking_before[end]);
        let owed = after.owed - before.owed;
        let answer = previous.and_then(|previous| self.exchanges.answer(previous));
        let is_answered = answer.is_some_and(|answer| (start..end).contains(&answer.0));

        let is_earlier = |index: Index| self.candidates[index.0].standing != Standing::Owed;
        let follows_earlier = previous.is_some_and(is_earlier);
        let ends_earlier = follows_earlier && (owed > 0 || next.is_some_and(|next| !is_earlier(next)));
        let starts_earlier = next.is_some_and(is_earlier) && (!follows_earlier || ends_earlier);
        // Only a part for earlier messages counts those that were left out before. None counts what is held.
        let left_out = if follows_earlier { after.left_out - before.left_out } else { 0 };
        let markers = [
            Marker::gap(left_out, is_answered && follows_earlier),
            ends_earlier.then_some(Marker::EndOfEarlier),
            Marker::gap(owed, is_answered && !follows_earlier),
            starts_earlier.then_some(Marker::StartOfEarlier),
        ];
        markers.into_iter().flatten()
    }

    pub fn time(&self, index: Index) -> Option<Timestamp> {
        plausible_time(self.candidates[index.0].time?)
    }

    /// The date before a message, given the last quoted message that has a time.
    pub fn date(&self, previous: Option<Index>, index: Index) -> Option<Marker> {
        let time = self.time(index)?;
        let previous = previous.and_then(|previous| self.time(previous));
        let is_needed =
            previous.is_none_or(|previous| needs_date_line(previous, time, self.request.time_zone));
        is_needed.then_some(Marker::Date { time, names_zone: previous.is_none() })
    }

    /// What stands after the last message.
    pub fn notes(&self, has_left_out: bool, has_wide_sign: bool) -> impl Iterator<Item = Marker> + use<> {
        let has_hint = has_left_out && !self.hint.is_empty();
        let has_wide_sign = has_wide_sign || has_hint && self.hint.contains(WIDE_SIGNS);
        let markers = [
            self.request.is_background.then_some(Marker::Background),
            has_hint.then_some(Marker::Hint),
            has_wide_sign.then_some(Marker::WideSigns),
        ];
        markers.into_iter().flatten()
    }

    /// A whole line, with its separator.
    pub fn text(&self, marker: Marker) -> String {
        let words = match marker {
            Marker::Incomplete => "some earlier messages could not be read".into(),
            Marker::StartOfEarlier => "Recalled from earlier in this conversation: not new requests".into(),
            Marker::EndOfEarlier => "End of earlier messages".into(),
            Marker::Gap { missing: 0, .. } => "answered earlier".into(),
            Marker::Gap { missing, is_answered } => {
                let plural = if missing == 1 { "" } else { "s" };
                let answered = if is_answered { "; already answered" } else { "" };
                format!("{missing} message{plural} omitted{answered}")
            }
            Marker::Date { time, names_zone } => date_line(time, self.request.time_zone, names_zone),
            Marker::Background => {
                "OpenClaw: this is a background turn; no person has replied since the last message".into()
            }
            Marker::Hint => format!("OpenClaw: {}", self.hint),
            Marker::WideSigns => format!("OpenClaw: {WIDE_SIGNS_NOTE}"),
        };
        ["[", &words, "]", SEPARATOR].concat()
    }
}
