//! Chooses the messages of an envelope: what is owed, and what is left out but wanted now.

use super::candidates::{Candidates, Index};
use super::limits::Limits;
use super::markers::Markers;
use super::priorities::Priorities;
use super::relevant::Relevant;
use super::request::{Earlier, Request, Standing};
use super::selection::Selection;
use super::selector::Selector;
use super::size::{Measure, Size};
use crate::transcript::Unavailable;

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
    let must_send = !owed.is_empty() || request.is_incomplete;
    let mut relevant = None;
    let mut wants_earlier = markers.lacking() > owed.len();
    if wants_earlier && request.earlier == Earlier::Recall {
        wants_earlier = request.budget.max_recall_tokens != Some(0)
            && !relevant.insert(Relevant::find(&mut candidates, request.prompt)?).to_recall().is_empty();
    }
    if !wants_earlier && !must_send {
        return Ok(Choice::Nothing);
    }
    if !wants_earlier && let Some(choice) = without_tokenizer(&mut candidates, markers, request, &owed)? {
        return Ok(choice);
    }

    let relevant = relevant.map_or_else(|| Relevant::find(&mut candidates, request.prompt), Ok)?;
    let limits = Limits::of(request, Measure::Tokens);
    let for_owed = if must_send { limits.owed } else { 0 };
    let for_earlier = if wants_earlier { limits.earlier } else { 0 };
    let budget = for_owed.max(for_earlier);
    let selection = Selection::new(markers, Measure::Tokens);
    let mut selector = Selector { candidates, relevant, selection, limit: limits.room(for_owed) };
    if must_send && !select_owed(&mut selector, &owed, limits.room(for_earlier))? {
        return Ok(if owed.is_empty() { Choice::Nothing } else { Choice::NoRoom { budget: for_owed } });
    }
    if wants_earlier {
        let for_owed = if must_send { selector.selection.size() } else { Size::default() };
        selector.limit = limits.room(budget).at_most(for_owed + limits.room(for_earlier));
        select_earlier(&mut selector, request.earlier)?;
    }
    if selector.selection.is_empty() && !must_send {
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
    let whole =
        all_whole(candidates, Selection::new(markers, Measure::Bytes), owed, limits.room(limits.owed))?;
    Ok(whole.map(|selection| Choice::Selected {
        selection,
        budget: limits.owed,
        envelope_tokens: limits.envelope,
    }))
}

/// Says whether a useful part fits. If not all of it does, a little room is left for what is `wanted_earlier`.
fn select_owed(selector: &mut Selector, owed: &[Index], wanted_earlier: Size) -> Result<bool, Unavailable> {
    let limit = selector.limit;
    let has_last_exchange = Priorities::new(selector, owed).insist_on_last_exchange()?;
    if has_last_exchange {
        let reserved =
            if wanted_earlier.tokens > 0 { wanted_earlier.at_most(limit / 4) } else { Size::default() };
        selector.limit = limit - reserved;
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
