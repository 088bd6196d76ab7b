//! Chooses the messages of an envelope: what is owed, and what is left out but wanted now.

use super::candidates::Candidates;
use super::limits::Limits;
use super::markers::Markers;
use super::priorities::Priorities;
use super::relevant::Relevant;
use super::request::{Earlier, Index, Request, Standing};
use super::selection::Selection;
use super::selector::Selector;
use super::size::{Measure, Size};
use crate::transcript::{Kind, Unavailable};

pub enum Choice<'m> {
    Nothing,
    /// The budget, in tokens, cannot hold a useful part of what is owed.
    NoRoom {
        budget: usize,
    },
    Selected {
        selection: Selection<'m>,
        budget: usize,
        envelope_tokens: usize,
    },
}

pub fn select<'m>(
    mut candidates: Candidates<'m, '_>,
    markers: &'m Markers,
    request: &Request,
) -> Result<Choice<'m>, Unavailable> {
    let owed = candidates.with_standing(&Standing::Owed);
    let has_left_out = markers.lacking() > owed.len();
    // The search can wait until the owed messages are known not to fit, unless it decides on a recall.
    let relevant = has_left_out.then(|| Relevant::find(&mut candidates, request.prompt)).transpose()?;
    let wanted = Wanted {
        owed: !owed.is_empty() || request.is_incomplete,
        earlier: relevant.as_ref().is_some_and(|relevant| wants_earlier(request, relevant)),
    };
    if !wanted.owed && !wanted.earlier {
        return Ok(Choice::Nothing);
    }
    if !wanted.earlier
        && let Some(choice) = without_tokenizer(&mut candidates, markers, request, &owed)?
    {
        return Ok(choice);
    }
    let relevant = relevant.map_or_else(|| Relevant::find(&mut candidates, request.prompt), Ok)?;
    let selection = Selection::new(markers, Measure::Tokens);
    with_tokenizer(
        Selector { candidates, relevant, selection, limit: Size::default() },
        request,
        &owed,
        wanted,
    )
}

/// Which of its two parts an envelope is to have.
#[derive(Clone, Copy)]
struct Wanted {
    owed: bool,
    earlier: bool,
}

fn wants_earlier(request: &Request, relevant: &Relevant) -> bool {
    let may_recall = request.budget.max_recall_tokens != Some(0);
    match request.earlier {
        Earlier::Recall => may_recall && !relevant.to_recall().is_empty(),
        Earlier::Introduction => may_recall,
        Earlier::Restoration | Earlier::TopUp { .. } => true,
    }
}

/// What is owed comes first. Each part stays within its own budget, and both within the greater.
fn with_tokenizer<'m>(
    mut selector: Selector<'m, '_>,
    request: &Request,
    owed: &[Index],
    wanted: Wanted,
) -> Result<Choice<'m>, Unavailable> {
    let limits = Limits::of(request, Measure::Tokens);
    let for_owed = if wanted.owed { limits.owed } else { 0 };
    let for_earlier = if wanted.earlier { limits.earlier } else { 0 };
    let budget = for_owed.max(for_earlier);
    let mut taken = Size::default();
    if wanted.owed {
        selector.limit = limits.room(for_owed);
        if !select_owed(&mut selector, owed, limits.room(for_earlier), request.earlier)? {
            return Ok(if owed.is_empty() { Choice::Nothing } else { Choice::NoRoom { budget: for_owed } });
        }
        taken = selector.selection.size();
    }
    if wanted.earlier {
        selector.limit = limits.room(budget).at_most(taken + limits.room(for_earlier));
        select_earlier(&mut selector, request.earlier)?;
    }
    if selector.selection.is_empty() && !wanted.owed {
        return Ok(Choice::Nothing);
    }
    Ok(Choice::Selected { selection: selector.selection, budget, envelope_tokens: limits.envelope })
}

/// All that is owed, if it fits the budget even at one token for each byte.
fn without_tokenizer<'m>(
    candidates: &mut Candidates,
    markers: &'m Markers,
    request: &Request,
    owed: &[Index],
) -> Result<Option<Choice<'m>>, Unavailable> {
    let limits = Limits::of(request, Measure::Bytes);
    // Tool traffic may be withheld, so only words are sure to take room.
    let words = owed.iter().filter(|&&index| matches!(candidates.get(index).kind, Kind::Ask | Kind::Reply));
    if words.map(|&index| candidates.row(index).bytes as usize).sum::<usize>() > limits.owed {
        return Ok(None);
    }
    let whole =
        all_whole(candidates, Selection::new(markers, Measure::Bytes), owed, limits.room(limits.owed))?;
    Ok(whole.map(|selection| Choice::Selected {
        selection,
        budget: limits.owed,
        envelope_tokens: limits.envelope,
    }))
}

/// Says whether a useful part fits. If not all of it does, up to a third is left `for_earlier` messages.
fn select_owed(
    selector: &mut Selector,
    owed: &[Index],
    for_earlier: Size,
    earlier: Earlier,
) -> Result<bool, Unavailable> {
    let shared_limit = selector.limit - for_earlier.at_most(selector.limit / 3);
    // A restoration comes only once, so it keeps its share even where all that is owed would fit without it.
    let limit = if earlier == Earlier::Restoration { shared_limit } else { selector.limit };
    let has_last_exchange = Priorities::new(selector, owed).insist_on_last_exchange()?;
    if has_last_exchange {
        selector.limit = shared_limit;
        Priorities::new(selector, owed).fill()?;
    }
    // The steps pay for gaps as they go, so they can just miss a history that fits without any.
    if let Some(whole) = all_whole(&mut selector.candidates, selector.selection.clone(), owed, limit)? {
        selector.selection = whole;
        return Ok(true);
    }
    Ok(has_last_exchange && !selector.selection.is_empty())
}

fn select_earlier(selector: &mut Selector, earlier: Earlier) -> Result<(), Unavailable> {
    let left_out = selector.candidates.with_standing(&Standing::LeftOut);
    let recalled = selector.relevant.to_recall();
    let room = selector.spare();
    let mut priorities = Priorities::new(selector, &left_out);
    match earlier {
        Earlier::Recall => priorities.recall(room, &recalled),
        Earlier::Introduction => priorities.introduce(&recalled),
        Earlier::Restoration => priorities.restore(&recalled),
        Earlier::TopUp { .. } => {
            priorities.recall(room / 4, &recalled)?;
            priorities.fill()
        }
    }
}

/// The selection with all of these whole, if that fits.
fn all_whole<'m>(
    candidates: &mut Candidates,
    mut selection: Selection<'m>,
    indices: &[Index],
    limit: Size,
) -> Result<Option<Selection<'m>>, Unavailable> {
    // What is selected is measured already, so this fails after little work when much is left out.
    let complete = selection.iter().filter(|(_, quotation)| quotation.is_complete());
    let mut left = limit - complete.map(|(_, quotation)| quotation.size).sum();
    let mut quotations = Vec::new();
    for &index in indices.iter().rev() {
        if selection.get(index).is_some_and(|quotation| quotation.is_complete()) {
            continue;
        }
        match candidates.draft(index)?.whole(left, selection.measure()) {
            Some(whole) if whole.is_complete() => {
                left = left - whole.size;
                quotations.push((index, whole));
            }
            _ => return Ok(None),
        }
    }
    Ok(selection.try_add(quotations, limit).then_some(selection))
}
