//! One message as the envelope quotes it: whole, or clipped to a size.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use super::quote::{WIDE_SIGNS, quote};
use super::ranges::{self, Ranges};
use super::size::{Measure, Size};
use super::tokens::start_exceeds;
use super::wording::Body;

/// Ends each quotation and marker, and all of them start with `[`. No token spans such a joint, so counts add up.
pub const SEPARATOR: &str = "\n\n";

/// A clip that shows less than this is of no use.
const FEWEST_CLIP_BYTES: usize = 48;
/// What a clip shows of the tool calls, at least, when it keeps the words around them whole.
const FEWEST_CALL_BYTES: usize = 160;
const USUAL_TOKEN_BYTES: usize = 4;
/// Coverage records at most so many parts of one message.
const MOST_SHOWN_RANGES: usize = 4;

/// A message's label and masked body, from which quotations of any size are made.
pub struct Draft {
    pub label: String,
    pub body: Body,
    attachments: usize,
    /// What it costs to attach the message's images.
    image_tokens: usize,
    /// The parts of the body that the thread holds already.
    pub held: Ranges,
    /// Whether the body is not the message's own, since its tool calls were taken out.
    pub lacks_calls: bool,
    /// The whole message, once it has been measured.
    whole: Option<(Measure, Quotation)>,
}

/// A message's text in the envelope.
#[derive(Clone, Debug)]
pub struct Quotation {
    pub text: Rc<String>,
    /// With its images, if it is attachable.
    pub size: Size,
    pub is_clipped: bool,
    /// What the thread holds of the body once it has this text, or `None` if that is all of it.
    pub shown: Option<Ranges>,
    pub secrets: usize,
    pub withheld: usize,
    pub attachments: usize,
    pub is_attachable: bool,
    /// Whether quoting wrote a wide sign, which the envelope must then explain.
    pub has_wide_sign: bool,
}

impl Quotation {
    pub fn is_complete(&self) -> bool {
        !self.is_clipped && self.is_attachable
    }
}

/// Which parts of a body a clip shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The start and the end, since errors and conclusions come last.
    Ends,
    /// The text around these bytes.
    Passage(Range<usize>),
    EndsAndPassage(Range<usize>),
}

impl Draft {
    pub fn new(
        label: String,
        body: Body,
        attachments: usize,
        image_tokens: usize,
        held: &[Range<usize>],
    ) -> Self {
        // The body may have changed since it was sent, for example with other mask patterns.
        let held = ranges::union(held.iter().map(|range| ranges::within(&body.text, range)));
        Self { label, body, attachments, image_tokens, held, lacks_calls: false, whole: None }
    }

    /// The parts of the body that may be sent.
    pub fn unheld(&self) -> Ranges {
        ranges::complement(&self.held, self.body.text.len())
    }

    /// The whole message, if it fits. Its images get room if there is any.
    pub fn whole(&mut self, limit: Size, measure: Measure) -> Option<Quotation> {
        if !self.held.is_empty() {
            return None;
        }
        if self.whole.as_ref().is_none_or(|(measured_in, _)| *measured_in != measure) {
            let text = &self.body.text;
            let is_too_long = match measure {
                Measure::Bytes => text.len() > limit.tokens,
                Measure::Tokens => {
                    text.len() / char::MAX.len_utf8() > limit.chars || start_exceeds(text, limit.tokens)
                }
            };
            if is_too_long {
                return None;
            }
            self.whole = Some((measure, self.quotation(std::slice::from_ref(&(0..text.len())), measure)));
        }
        let (_, quotation) = self.whole.as_ref()?;
        let with_images = quotation.size + Size { tokens: self.image_tokens, chars: 0 };
        if with_images.fits(limit) {
            return Some(Quotation { size: with_images, is_attachable: true, ..quotation.clone() });
        }
        quotation.size.fits(limit).then(|| quotation.clone())
    }

    /// Its words whole and a little of its tool calls, if it has both and that fits.
    pub fn words(&self, limit: Size) -> Option<Quotation> {
        let bytes = self.body.words?.bytes() + FEWEST_CALL_BYTES;
        if bytes >= self.body.text.len() || bytes > limit.tokens.saturating_mul(2 * USUAL_TOKEN_BYTES) {
            return None;
        }
        Some(self.clip_to(bytes, &Shape::Ends)).filter(|clip| clip.size.fits(limit))
    }

    /// The largest clip that fits, or one that is close to it.
    pub fn clip(&self, limit: Size, shape: &Shape) -> Option<Quotation> {
        // Tokens are usually close to linear in bytes, so a correction or two find the size. If not, bisection does.
        const CORRECTIONS: usize = 3;
        let (aim, enough) = (limit - limit / 32, limit - limit / 16);
        let mut untried = FEWEST_CLIP_BYTES..self.body.text.len();
        let mut guess = aim.tokens.saturating_mul(USUAL_TOKEN_BYTES).min(aim.chars);
        let mut best: Option<Quotation> = None;
        for attempt in 0.. {
            if untried.is_empty() || best.as_ref().is_some_and(|best| !best.size.fits(enough)) {
                break;
            }
            let bytes = match attempt {
                ..CORRECTIONS => guess.clamp(untried.start, untried.end - 1),
                _ => untried.start.midpoint(untried.end).min(2 * untried.start),
            };
            let clip = self.clip_to(bytes, shape);
            let by_tokens = bytes.saturating_mul(aim.tokens) / clip.size.tokens;
            guess = by_tokens.min(bytes.saturating_mul(aim.chars) / clip.size.chars);
            if clip.size.fits(limit) {
                (untried.start, best) = (bytes + 1, Some(clip));
            } else {
                untried.end = bytes;
            }
        }
        best
    }

    fn clip_to(&self, bytes: usize, shape: &Shape) -> Quotation {
        let parts = match shape {
            Shape::Ends => self.ends(bytes).to_vec(),
            Shape::Passage(focus) => vec![self.passage(focus, bytes)],
            Shape::EndsAndPassage(focus) => {
                let words = self.body.words.map_or(0, |words| words.bytes() + FEWEST_CALL_BYTES);
                let for_ends = if words < bytes { words.max(bytes / 2) } else { bytes / 2 };
                let [head, tail] = self.ends(for_ends);
                vec![head, self.passage(focus, bytes - for_ends), tail]
            }
        };
        let parts = ranges::union(parts.iter().map(|part| ranges::within(&self.body.text, part)));
        self.quotation(&parts, Measure::Tokens)
    }

    /// A head and a tail of so many bytes together. If they can hold the words, only tool calls are cut.
    fn ends(&self, bytes: usize) -> [Range<usize>; 2] {
        let words =
            self.body.words.filter(|words| words.bytes() + FEWEST_CALL_BYTES <= bytes).unwrap_or_default();
        let (share, length) = ((bytes - words.bytes()) / 2, self.body.text.len());
        [0..words.head + share, length - words.tail - share..length]
    }

    /// So many bytes around the focus, of which the thread holds none.
    fn passage(&self, focus: &Range<usize>, bytes: usize) -> Range<usize> {
        let bounds = self.unheld().into_iter().find(|part| part.contains(&focus.start));
        ranges::around(focus, bytes, &bounds.unwrap_or_default())
    }

    fn quotation(&self, parts: &[Range<usize>], measure: Measure) -> Quotation {
        let (text, has_wide_sign) = quoted_text(&self.label, &self.body.text, parts);
        let is_clipped = parts.iter().map(Range::len).sum::<usize>() < self.body.text.len();
        Quotation {
            size: measure.size(&text),
            text: Rc::new(text),
            is_clipped: is_clipped || self.lacks_calls,
            shown: if is_clipped && !self.lacks_calls { self.shown_with(parts) } else { None },
            secrets: self.body.secrets,
            withheld: self.body.withheld,
            attachments: self.attachments,
            is_attachable: self.image_tokens == 0,
            has_wide_sign,
        }
    }

    fn shown_with(&self, parts: &[Range<usize>]) -> Option<Ranges> {
        let shown = ranges::union(self.held.iter().chain(parts).cloned());
        let is_all = ranges::complement(&shown, self.body.text.len()).is_empty();
        (!is_all).then(|| ranges::coarsen(shown, MOST_SHOWN_RANGES))
    }
}

/// The label and these parts of the body, with a marker for each cut. Also says whether quoting wrote a wide sign.
fn quoted_text(label: &str, body: &str, parts: &[Range<usize>]) -> (String, bool) {
    let bytes: usize = parts.iter().map(Range::len).sum();
    let mut text = String::with_capacity(label.len() + bytes + SEPARATOR.len());
    text.push_str(label);
    let mut has_wide_sign = label.contains(WIDE_SIGNS);
    let mut done = 0;
    for part in parts {
        if part.start > done {
            text.extend([if done > 0 { "\n" } else { "" }, &clip_marker(&body[done..part.start]), "\n"]);
        }
        // Each part is quoted after it is cut, because a cut can turn harmless text into a mark or a mention.
        let original = &body[part.clone()];
        let quoted = quote(original);
        has_wide_sign |= matches!(quoted, Cow::Owned(_)) && wide_signs(&quoted) > wide_signs(original);
        text.push_str(&quoted);
        done = part.end;
    }
    if done < body.len() {
        text.extend(["\n", &clip_marker(&body[done..])]);
    }
    text.push_str(SEPARATOR);
    (text, has_wide_sign)
}

fn clip_marker(omitted: &str) -> String {
    format!("[{} characters omitted]", omitted.chars().count())
}

fn wide_signs(text: &str) -> usize {
    text.matches(WIDE_SIGNS).count()
}
