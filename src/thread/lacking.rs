//! What a thread lacks: one computation for new, transient and resumed threads.

use super::anchor::Anchor;
use super::coverage::{Coverage, Gap, Holding};
use super::locate::locate;
use super::turn::Turn;
use crate::transcript::echo::{Echo, mark_answered_turns, mark_copies};
use crate::transcript::{Mark, Role, Row, Transcript, Unavailable};

/// A lacking row may be a second copy of one shortly before the anchor.
const LOOK_BEHIND: usize = 8;

/// What a resumed thread is known to hold.
#[derive(Clone, Copy)]
pub struct Resumed<'a> {
    pub thread: Mark,
    pub coverage: Option<&'a Coverage>,
    /// The host says that it has put the whole history in.
    pub holds_all: bool,
}

/// For the newest rows of a transcript, why each is not sent. `None` means that it is lacking.
#[derive(Default)]
pub struct Account {
    pub echoes: Vec<Option<Echo>>,
    /// Whether the rows past `echoes` are held, so that nothing older can be lacking.
    pub reaches_anchor: bool,
    pub is_rewound: bool,
    /// What is still owed once the lacking rows have arrived.
    pub gap: Option<Gap>,
}

impl Account {
    /// Oldest first.
    pub fn lacking(&self) -> Vec<u32> {
        (0..self.echoes.len() as u32).rev().filter(|&row| self.echoes[row as usize].is_none()).collect()
    }

    pub fn has_request(&self) -> bool {
        self.echoes.contains(&Some(Echo::Request))
    }
}

/// Without a key, a trailing user message equal to the prompt is the request. The turn learns its key.
pub fn of_history(
    history: &mut Transcript,
    resumed: Option<Resumed>,
    turn: &mut Turn,
) -> Result<Account, Unavailable> {
    let trailing = history.row(0)?.filter(|row| turn.key.is_none() && row.content == turn.request);
    turn.key = turn.key.or(trailing.and_then(|row| row.id()));

    if resumed.is_some_and(|resumed| resumed.holds_all) {
        return Ok(Account { reaches_anchor: true, ..Account::default() });
    }
    let coverage = resumed.and_then(|resumed| resumed.coverage);
    let location = coverage.map(|coverage| locate(coverage, history)).transpose()?;
    let mut anchor = location.as_ref().and_then(|location| location.anchor);
    let holding = coverage.map(Coverage::holds);
    let mut gap = holding.and_then(|holding| holding.gap.clone());

    // If more can be read now, the rows that arrived after a gap are held, and the gap is lacking.
    let mut after_gap = 0..0;
    if let (Some(held_from), Some(Gap { after, before })) = (anchor, &gap) {
        let rows = history.read_all()?;
        let oldest_read = (held_from..rows.len()).find(|&row| rows[row].is_marked(*before));
        // A summary that has swallowed that message has swallowed the gap too.
        let summary = (held_from + 1..rows.len()).next_back().filter(|&row| rows[row].is_compaction());
        if let Some(gap_from) = oldest_read.map(|row| row + 1).or(summary).filter(|&row| row < rows.len()) {
            (after_gap, anchor, gap) = (held_from..gap_from, after.find(history, gap_from)?, None);
        }
    }
    let end = match anchor {
        Some(anchor) => anchor,
        None => history.read_all()?.len(),
    };
    let gap = match anchor {
        Some(_) => gap.filter(|_| history.source().is_partial()),
        None => gap_before(history, holding),
    };

    let mut echoes = mark_request(&history.rows()[..end], turn, trailing.is_some());
    for echo in echoes.iter_mut().take(after_gap.end).skip(after_gap.start) {
        echo.get_or_insert(Echo::Held);
    }
    if let Some(resumed) = resumed {
        mark_held(&history.rows()[..end], resumed, &mut echoes);
    }
    if echoes.contains(&None) {
        history.row(end + LOOK_BEHIND)?;
        let rows = &history.rows()[..history.rows().len().min(end + LOOK_BEHIND)];
        echoes.resize(rows.len(), Some(Echo::Held));
        mark_copies(rows, &mut echoes);
        echoes.truncate(end);
    }
    let is_rewound = location.is_some_and(|location| location.is_rewound);
    Ok(Account { echoes, reaches_anchor: anchor.is_some(), is_rewound, gap })
}

/// What a partial history that is read to its end leaves out.
fn gap_before(history: &Transcript, holding: Option<&Holding>) -> Option<Gap> {
    let oldest = history.rows().last().filter(|_| history.source().is_partial())?;
    let held_up_to =
        |holding: &Holding| holding.gap.as_ref().map_or(&holding.anchor, |gap| &gap.after).clone();
    Some(Gap { after: holding.map_or_else(Anchor::default, held_up_to), before: oldest.mark() })
}

pub fn mark_request(rows: &[Row], turn: &Turn, is_trailing: bool) -> Vec<Option<Echo>> {
    let is_request =
        |(index, row)| (turn.requested(row) || is_trailing && index == 0).then_some(Echo::Request);
    rows.iter().enumerate().map(is_request).collect()
}

fn mark_held(rows: &[Row], Resumed { thread, coverage, .. }: Resumed, echoes: &mut [Option<Echo>]) {
    mark_answered_turns(rows, thread, echoes);
    for turn in coverage.map_or(&[][..], Coverage::turns) {
        let mut has_request = false;
        for (row, echo) in rows.iter().zip(&mut *echoes).filter(|(row, _)| turn.owns(row, thread)) {
            has_request |= row.role == Role::User;
            echo.get_or_insert(Echo::Held);
        }
        // After other messages, the same words may have been said anew.
        let first = echoes.iter().rposition(Option::is_none).filter(|_| !has_request);
        if let Some(first) = first.filter(|&first| turn.resembles(&rows[first])) {
            echoes[first] = Some(Echo::Held);
        }
    }
}
