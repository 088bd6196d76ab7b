//! Codex takes the input and answers, and the host stores the turn.

use codex_continuity::transcript::Role;

use super::state::{Attempt, Planned};
use crate::chat::{Said, Words, facts_of};
use crate::steps::{Phase, Step};
use crate::verdicts::{Breach, Sight};
use crate::world::World;

impl Attempt {
    pub(super) fn send(&mut self, world: &mut World, step: Step) -> Phase {
        let words = if self.request.words == Words::SmallTalk { Words::SmallTalk } else { Words::Unique };
        let answer = world.say(Role::Assistant, words);
        world.is_disturbed |= !step.is_answered();
        let (number, planned) = (usize::from(self.thread), self.planned.as_ref().unwrap());
        if step.has_receipt() {
            self.deliver(world, planned);
            self.check_holes(world, planned);
        }
        let thread = &mut world.threads[number];
        if step == Step::CompactsBeforeInput {
            thread.compact();
            self.deliver(world, planned);
        }
        let thread = &mut world.threads[number];
        if step.is_answered() {
            thread.receive(&answer);
            world.sight = world.sight.or(self.retry.as_ref().map(|_| Sight::RetryAnswered));
        }
        if step == Step::CompactsAfterInput {
            thread.compact();
        }
        (self.ending, self.answer) = (step, Some(answer));
        Phase::Mirror
    }

    fn deliver(&self, world: &mut World, planned: &Planned) {
        let thread = &mut world.threads[usize::from(self.thread)];
        for said in &planned.quoted {
            match thread.stated >> said.fact & 1 == 1 {
                true if thread.is_in_doubt => world.sight = Some(Sight::AllowedDuplicate),
                true => world.breach = Some(Breach::Duplicate),
                false => thread.receive(said),
            }
        }
        planned.as_request.iter().chain([&self.request]).for_each(|said| thread.receive(said));
    }

    /// The thread must now have every message that the plan could read, but for those that its report counts.
    fn check_holes(&self, world: &mut World, planned: &Planned) {
        let thread = &world.threads[usize::from(self.thread)];
        let lacking = planned.readable.iter().filter(|said| !world.is_known(thread, said)).count();
        let is_excused = thread.may_lack && (lacking <= planned.omitted || thread.is_in_doubt);
        if lacking > 0 && !is_excused && !thread.has_unrecorded_compaction {
            world.breach = Some(Breach::Hole);
        }
    }

    pub(super) fn mirror(&mut self, world: &mut World, step: Step) -> Phase {
        let answer = self.answer.clone().unwrap();
        let (thread, turn) = (Some(self.thread), Some(answer.fact));
        let was_stored = facts_of(&world.transcript) >> self.request.fact & 1 == 1;
        match world.transcript.iter_mut().find(|said| said.fact == self.request.fact) {
            _ if self.ending == Step::OverflowBeforeReceipt => {}
            Some(prompt) => prompt.turn = prompt.turn.or(turn),
            None if was_stored => {}
            None => world.transcript.push(Said { thread, turn, ..self.request.clone() }),
        }
        if step == Step::AnswerNotStored {
            // Only a host that passes the history can say so.
            world.is_disturbed |= !world.host.confirms();
        } else if self.ending.is_answered() {
            world.transcript.push(Said { thread, turn, ..answer });
        }
        Phase::Settle
    }
}
