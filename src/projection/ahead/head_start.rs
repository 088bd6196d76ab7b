//! The last exchange is usually all that was never counted. That can be done while the older ones are read.

use super::counter::Counter;
use crate::projection::draft::Draft;
use crate::projection::mask::Masker;
use crate::projection::tokens::guess_tokens;
use crate::transcript::{Kind, Transcript, Unavailable};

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
        let (mut bytes, mut end) = (0, newest);
        while bytes <= allowance {
            let Some(row) = history.row(end)? else { return Ok(start) };
            (bytes, end) = (bytes + row.bytes as usize, end + 1);
        }
        let mut tokens = 0;
        for row in newest..end {
            let draft = Draft::new(history.message(row)?, masker);
            draft.entry.expect(&mut start.counter, allowance / 16);
            tokens += guess_tokens(draft.entry.text().len()).min(allowance / 16);
            start.drafts.push((row as u32, draft));
            if history.rows()[row].kind == Kind::Ask || tokens >= allowance / 4 {
                break;
            }
        }
        Ok(start)
    }
}
