//! Runs a program on a text, and counts its steps.

use std::ops::Range;

use super::class::{self, Class, char_of, is_in};
use super::program::{Instruction, Program};
use super::syntax::{Direction, Edge, Times};

/// About 50 megabytes of ways back.
const MOST_FRAMES: usize = 1 << 21;

/// The search needed more steps or more memory than it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GaveUp;

/// What to do on the way back from a failure.
enum Frame {
    Try { next: usize, at: usize },
    Restore { slot: usize, position: Option<usize> },
    NoteFailure { bit: usize },
}

struct Search<'a> {
    program: &'a Program,
    text: &'a str,
    steps_left: &'a mut usize,
    frames: Vec<Frame>,
    slots: Vec<Option<usize>>,
    /// A bit for each row and position. It is made when it is first needed.
    failures: Vec<u8>,
}

/// Adds the matches that `matchAll` would give to `found`, but for the empty ones.
pub fn find_all(
    program: &Program,
    text: &str,
    steps_left: &mut usize,
    found: &mut Vec<Range<usize>>,
) -> Result<(), GaveUp> {
    let slots = vec![None; program.slots];
    let mut search = Search { program, text, steps_left, frames: Vec::new(), slots, failures: Vec::new() };
    let can_start = |&b: &u8| !b.is_ascii() || program.starts >> b & 1 == 1;
    let mut start = 0;
    while let Some(skipped) = text.as_bytes()[start..].iter().position(can_start) {
        start += skipped;
        let end = search.run(0, start, Direction::Ahead)?;
        search.unwind(0);
        start = match end {
            Some(end) if end > start => {
                found.push(text.floor_char_boundary(start)..text.ceil_char_boundary(end));
                end
            }
            _ => search.read(start, Direction::Ahead).map_or(text.len(), |(_, next)| next),
        };
    }
    Ok(())
}

impl Search<'_> {
    fn spend(&mut self, steps: usize) -> Result<(), GaveUp> {
        let left = self.steps_left.checked_sub(steps).filter(|_| self.frames.len() < MOST_FRAMES);
        *self.steps_left = left.ok_or(GaveUp)?;
        Ok(())
    }

    /// Where the instructions from `next` on end, if they match at `at`.
    fn run(&mut self, mut next: usize, mut at: usize, direction: Direction) -> Result<Option<usize>, GaveUp> {
        let base = self.frames.len();
        loop {
            self.spend(1)?;
            let instruction = &self.program.instructions[next];
            next += 1;
            let reached = match *instruction {
                Instruction::Succeed => return Ok(Some(at)),
                Instruction::Take(ref class) => self.take(class, at, direction),
                Instruction::TakeRun(ref class, times) => {
                    self.offer_runs(class, times, next, at, direction)?
                }
                Instruction::Require(edge) => self.is_at(edge, at).then_some(at),
                Instruction::Fork { first, second } => {
                    self.frames.push(Frame::Try { next: second, at });
                    next = first;
                    Some(at)
                }
                Instruction::Jump(target) => {
                    next = target;
                    Some(at)
                }
                Instruction::SkipKnownFailure { outer: Some(slot), .. } if self.slots[slot] == Some(at) => {
                    Some(at)
                }
                Instruction::SkipKnownFailure { row, .. } => (!self.has_failed(row, at)?).then_some(at),
                Instruction::Save(slot) => Some(self.write(slot, Some(at), at)),
                Instruction::Clear(slot) => Some(self.write(slot, None, at)),
                Instruction::RequireProgress(slot) => (self.slots[slot] != Some(at)).then_some(at),
                Instruction::TakeAgain { slot, ignores_case } => {
                    self.take_again(slot, ignores_case, at, direction)?
                }
                Instruction::Look { direction, is_negated, next: after } => {
                    let matches = self.look(next, at, direction, is_negated)?;
                    next = after;
                    (matches != is_negated).then_some(at)
                }
            };
            match reached.map(|at| (next, at)).or_else(|| self.backtrack(base)) {
                Some(resumed) => (next, at) = resumed,
                None => return Ok(None),
            }
        }
    }

    fn backtrack(&mut self, base: usize) -> Option<(usize, usize)> {
        while self.frames.len() > base {
            match self.frames.pop()? {
                Frame::Try { next, at } => return Some((next, at)),
                Frame::Restore { slot, position } => self.slots[slot] = position,
                Frame::NoteFailure { bit } => self.failures[bit / 8] |= 1 << (bit % 8),
            }
        }
        None
    }

    /// Leaves a match behind. The places on its way have not failed.
    fn unwind(&mut self, base: usize) {
        for frame in self.frames.drain(base..).rev() {
            if let Frame::Restore { slot, position } = frame {
                self.slots[slot] = position;
            }
        }
    }

    /// A lookaround is never entered again on the way back, but the groups that it set stay set.
    fn look(
        &mut self,
        body: usize,
        at: usize,
        direction: Direction,
        is_negated: bool,
    ) -> Result<bool, GaveUp> {
        let base = self.frames.len();
        let matches = self.run(body, at, direction)?.is_some();
        if is_negated {
            self.unwind(base);
        } else {
            self.frames.extract_if(base.., |frame| !matches!(frame, Frame::Restore { .. })).for_each(drop);
        }
        Ok(matches)
    }

    fn write(&mut self, slot: usize, position: Option<usize>, at: usize) -> usize {
        self.frames.push(Frame::Restore { slot, position: self.slots[slot] });
        self.slots[slot] = position;
        at
    }

    fn has_failed(&mut self, row: usize, at: usize) -> Result<bool, GaveUp> {
        if self.failures.is_empty() {
            let bytes = self.program.rows.saturating_mul(self.text.len() + 1).div_ceil(8);
            self.spend(bytes)?;
            self.failures = vec![0; bytes];
        }
        let bit = at * self.program.rows + row;
        self.frames.push(Frame::NoteFailure { bit });
        Ok(self.failures[bit / 8] >> (bit % 8) & 1 == 1)
    }

    fn take(&self, class: &Class, at: usize, direction: Direction) -> Option<usize> {
        self.read(at, direction).filter(|&(c, _)| class.contains(c)).map(|(_, next)| next)
    }

    /// Leaves each length of a run as a way back, the preferred one on top, and fails into the first of them.
    fn offer_runs(
        &mut self,
        class: &Class,
        times: Times,
        next: usize,
        mut at: usize,
        direction: Direction,
    ) -> Result<Option<usize>, GaveUp> {
        let base = self.frames.len();
        for length in 0..=times.most.unwrap_or(usize::MAX) {
            self.spend(1)?;
            if length >= times.least {
                self.frames.push(Frame::Try { next, at });
            }
            let Some(further) = self.take(class, at, direction) else { break };
            at = further;
        }
        if times.is_lazy {
            self.frames[base..].reverse();
        }
        Ok(None)
    }

    fn take_again(
        &mut self,
        slot: usize,
        ignores_case: bool,
        mut at: usize,
        direction: Direction,
    ) -> Result<Option<usize>, GaveUp> {
        let (Some(one), Some(other)) = (self.slots[slot], self.slots[slot + 1]) else { return Ok(Some(at)) };
        let (start, end) = (one.min(other), one.max(other));
        let (mut from, to) = if direction == Direction::Ahead { (start, end) } else { (end, start) };
        while from != to {
            self.spend(1)?;
            let (Some((wanted, further)), Some((c, next))) =
                (self.read(from, direction), self.read(at, direction))
            else {
                return Ok(None);
            };
            if c != wanted && !(ignores_case && c.to_uppercase().eq(wanted.to_uppercase())) {
                return Ok(None);
            }
            (from, at) = (further, next);
        }
        Ok(Some(at))
    }

    fn is_at(&self, edge: Edge, at: usize) -> bool {
        let is_word = |direction| self.read(at, direction).is_some_and(|(c, _)| is_in(class::WORD, c));
        match edge {
            Edge::Text(direction) => self.read(at, direction).is_none(),
            Edge::Line(direction) => {
                self.read(at, direction).is_none_or(|(c, _)| is_in(class::LINE_BREAKS, c))
            }
            Edge::Word => is_word(Direction::Behind) != is_word(Direction::Ahead),
            Edge::NotWord => is_word(Direction::Behind) == is_word(Direction::Ahead),
        }
    }

    /// The character beside a position, and the position beyond it.
    #[inline]
    fn read(&self, at: usize, direction: Direction) -> Option<(char, usize)> {
        let (index, beyond) = match direction {
            Direction::Ahead => (at, at + 1),
            Direction::Behind => (at.checked_sub(1)?, at - 1),
        };
        let byte = *self.text.as_bytes().get(index)?;
        if byte.is_ascii() { Some((byte.into(), beyond)) } else { self.read_wide(index, direction) }
    }

    /// Without the `u` flag, the four bytes of a character are two halves of two bytes each.
    fn read_wide(&self, index: usize, direction: Direction) -> Option<(char, usize)> {
        let start = self.text.floor_char_boundary(index);
        let whole = self.text[start..].chars().next()?;
        let (c, bytes) = match *whole.encode_utf16(&mut [0; 2]) {
            [high, _] if !self.program.is_unicode && index < start + 2 => {
                (char_of(high.into()), start..start + 2)
            }
            [_, low] if !self.program.is_unicode => (char_of(low.into()), start + 2..start + 4),
            _ => (whole, start..start + whole.len_utf8()),
        };
        Some((c, if direction == Direction::Ahead { bytes.end } else { bytes.start }))
    }
}
