//! The last exchange is usually all that was never counted. That can be done while the older ones are read.

use foldhash::{HashSet, HashSetExt};

use super::counter::Counter;
use crate::projection::draft::Draft;
use crate::projection::mask::Masker;
use crate::projection::room::MAX_INPUT_CHARS;
use crate::projection::select::{RECENT_PART, SHORT_PART};
use crate::projection::tokens::guess_tokens;
use crate::transcript::{Kind, Transcript, Unavailable};

const USUAL_ROWS: usize = 400;

#[derive(Default)]
pub struct HeadStart {
    pub(in crate::projection) counter: Counter,
    /// By row of the history.
    pub(in crate::projection) drafts: Vec<(u32, Draft)>,
}

impl HeadStart {
    /// For a history that is lacking as a whole. One that fits `allowance` in bytes will not be counted at all.
    pub fn on(history: &mut Transcript, allowance: usize, masker: &Masker) -> Result<Self, Unavailable> {
        let mut start = Self::default();
        // A trailing message of the user is probably the request, which is not projected.
        let newest = usize::from(history.row(0)?.is_some_and(|row| row.kind == Kind::Ask));
        // Second copies are not projected either.
        let (mut bytes, mut end, mut said) = (0, newest, HashSet::with_capacity(USUAL_ROWS));
        while bytes <= allowance {
            let Some(row) = history.row(end)? else { return Ok(start) };
            bytes += if said.insert(row.as_delivered) { row.bytes as usize } else { 0 };
            end += 1;
        }
        let room = allowance.min(guess_tokens(MAX_INPUT_CHARS));
        let (share, cap, mut tokens) = (room / RECENT_PART, room / SHORT_PART, 0);
        for row in newest..end {
            let draft = Draft::new(history.message(row)?, masker);
            tokens += draft.entry.count_ahead(&mut start.counter, cap).min(cap);
            start.drafts.push((row as u32, draft));
            if history.rows()[row].kind == Kind::Ask || tokens >= share {
                break;
            }
        }
        Ok(start)
    }
}
