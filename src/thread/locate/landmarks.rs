//! Which of the messages that a turn is known to have left are still in the history.

use super::turns::TurnRows;
use crate::coverage::{Pin, Trace, Turn};
use crate::transcript::{Mark, Role, Row, Transcript, Unavailable};

/// Something that the thread holds and that the history is known to have had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    Present,
    Missing,
}

impl Landmark {
    fn of(is_present: bool) -> Self {
        if is_present { Self::Present } else { Self::Missing }
    }
}

/// What the history shows of one turn, oldest first. The rows up to `end` are those after the anchor.
pub fn landmarks_of(
    turn: &Turn,
    own: &TurnRows,
    thread: Mark,
    history: &mut Transcript,
    end: usize,
) -> Result<Vec<Landmark>, Unavailable> {
    let has_rows = !own.0.is_empty();
    Ok(match &turn.trace {
        Trace::Stored(pins) => {
            pins.iter().map(|pin| Landmark::of(is_present(pin, own, history.rows()))).collect()
        }
        Trace::Unknown if has_rows => vec![Landmark::Present],
        Trace::Unknown => vec![],
        _ if has_answer(turn, own, thread, &history.rows()[..end]) => vec![Landmark::Present],
        Trace::Message => vec![Landmark::of(has_rows || find_request(turn, own, history, end)?.is_some())],
        Trace::Answer => match find_request(turn, own, history, end)? {
            Some(request) => {
                vec![Landmark::Present, Landmark::of(has_plain_reply(turn, &request, own, history.rows()))]
            }
            None => vec![Landmark::Missing],
        },
    })
}

/// A message without a name counts only among the turn's own, since its words may stand elsewhere too.
fn is_present(pin: &Pin, own: &TurnRows, rows: &[Row]) -> bool {
    own.0.iter().any(|row| pin.matches(row)) || rows.iter().any(|row| pin.names(row))
}

/// Without the turn's id, anything that the thread wrote since the anchor may be its answer.
fn has_answer(turn: &Turn, own: &TurnRows, thread: Mark, rows: &[Row]) -> bool {
    let is_own = |row: &Row| own.has(row.age) || turn.id.is_none() && row.identity.thread() == Some(thread);
    rows.iter().any(|row| row.role != Role::User && is_own(row))
}

/// A message that may be the turn's request. One with its key may be older than the anchor.
fn find_request(
    turn: &Turn,
    own: &TurnRows,
    history: &mut Transcript,
    end: usize,
) -> Result<Option<Row>, Unavailable> {
    let known = own.0.iter().find(|row| row.role == Role::User);
    let resembling = history.rows()[..end].iter().rfind(|row| turn.resembles_request(row));
    match known.or(resembling) {
        Some(&request) => Ok(Some(request)),
        None => Ok(history.read_all()?.iter().find(|row| turn.names_request(row)).copied()),
    }
}

/// In a transcript that is not mirrored, an answer is known by its words, or by following its request.
fn has_plain_reply(turn: &Turn, request: &Row, own: &TurnRows, rows: &[Row]) -> bool {
    let later = || rows[..request.age.index()].iter().rev();
    let has_reply_words = |row: &Row| turn.replies.iter().any(|&words| row.identity.has_content(words));
    let mut exchange = later().take_while(|row| row.role != Role::User || row.steered || own.has(row.age));
    let is_plain_reply = |row: &Row| row.role == Role::Assistant && row.identity.turn().is_none();
    later().any(has_reply_words) || request.identity.turn().is_none() && exchange.any(is_plain_reply)
}
