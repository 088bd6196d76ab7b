//! A place in the transcript, named by the messages there and never by a clock.

use serde::{Deserialize, Serialize};

use crate::transcript::{Mark, Row, Transcript, Unavailable};

const LONGEST_TRAIL: usize = 8;
const KEYED_TRAIL: usize = 4;

/// The default is the place before the first message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Anchor {
    /// The message at the anchor and those before it, newest first. A key is not enough: a host may store a
    /// message again later.
    trail: Vec<Mark>,
    /// The trail has no key, and is short or repeats itself, so it may match in several places.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ambiguous: bool,
    /// For an ambiguous trail in a complete transcript: the number of messages up to the anchor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position: Option<usize>,
    /// The compaction summary that the transcript was last seen to begin with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    summary: Option<Mark>,
}

impl Anchor {
    /// The place of the newest message.
    pub fn newest(transcript: &mut Transcript, previous: Option<&Self>) -> Result<Self, Unavailable> {
        let mut trail = Vec::new();
        let mut is_keyed = false;
        while trail.len() < if is_keyed { KEYED_TRAIL } else { LONGEST_TRAIL }
            && let Some(row) = transcript.row(trail.len())?
        {
            is_keyed |= row.id().is_some();
            trail.push(row.mark());
        }
        let repeats = |period: usize| trail[period..].iter().zip(&trail).all(|(a, b)| a == b);
        let ambiguous = !is_keyed
            && !trail.is_empty()
            && (trail.len() < LONGEST_TRAIL || (1..LONGEST_TRAIL - 1).any(repeats));
        let length = if ambiguous { Some(transcript.read_all()?.len()) } else { None };
        Ok(Self {
            trail,
            ambiguous,
            position: length.filter(|_| !transcript.has_lost_its_start()),
            summary: leading_summary(transcript).or(previous.and_then(|anchor| anchor.summary)),
        })
    }

    pub fn is_start(&self) -> bool {
        self.trail.is_empty()
    }

    /// The anchor's row, which is not newer than the row `from`. For the start, the number of rows.
    pub fn find(&self, transcript: &mut Transcript, from: usize) -> Result<Option<usize>, Unavailable> {
        if self.is_start() {
            let length = transcript.read_all()?.len();
            return Ok((!transcript.has_lost_its_start()).then_some(length));
        }
        let mut oldest = None;
        let mut index = from;
        while transcript.row(index)?.is_some() {
            if self.matches(transcript, index)? {
                if !self.ambiguous {
                    return Ok(Some(index));
                }
                oldest = Some(index);
            }
            index += 1;
        }
        if !self.ambiguous {
            // What came before it was edited, and its key still names it.
            return Ok(transcript.rows().iter().rposition(|row| row.has_id(self.trail[0])));
        }
        match self.position.filter(|_| !transcript.has_lost_its_start()).and_then(|n| index.checked_sub(n)) {
            Some(index) if self.matches(transcript, index)? => Ok(Some(index)),
            // The oldest match sends the most.
            _ => Ok(oldest.filter(|_| self.position.is_none() || transcript.has_lost_its_start())),
        }
    }

    fn matches(&self, transcript: &mut Transcript, index: usize) -> Result<bool, Unavailable> {
        for (step, &mark) in self.trail.iter().enumerate() {
            if !transcript.row(index + step)?.is_some_and(|row| row.is_marked(mark)) {
                // The rest of the trail may have been compacted, or lie before a partial read.
                let is_cut = step > 0
                    && transcript.row(index + step + 1)?.is_none()
                    && transcript.has_lost_its_start();
                return Ok(is_cut && transcript.row(index + step)?.is_none_or(|row| row.is_compaction()));
            }
        }
        Ok(true)
    }

    /// Whether a row is one of those that led up to the anchor.
    pub fn follows(&self, row: &Row) -> bool {
        self.trail.iter().any(|&mark| row.has_id(mark))
    }

    /// Whether a transcript that is read to its end has not been compacted since.
    pub fn has_same_summary(&self, transcript: &Transcript) -> bool {
        self.summary.is_some() && self.summary == leading_summary(transcript)
    }
}

fn leading_summary(transcript: &Transcript) -> Option<Mark> {
    let oldest = transcript.rows().last().filter(|_| transcript.has_lost_its_start())?;
    oldest.is_compaction().then_some(oldest.content)
}
