//! Runs the stages of a plan, and says what to send if the history cannot be.

use jiff::tz::TimeZone;

use super::delivery::deliver;
use super::input::PlanInput;
use super::listing::{candidates, list};
use super::occasion::{Occasion, ceiling};
use super::output::{Plan, PlanKind};
use super::reason::reason;
use super::report::Report;
use super::treated::Treated;
use crate::coverage::{Coverage, Due, Holding};
use crate::projection::{Projection, Query, Request, Tokens, Transcripts, Wording, project};
use crate::thread::binding::Binding;
use crate::thread::error::Error;
use crate::thread::opened::Opened;
use crate::thread::owe::{Debt, ThreadState, owe};
use crate::transcript::envelope::MISSING_CONTEXT;
use crate::transcript::{History, Mark, Message, Messages, Origin, Source, Transcript, Unavailable};

/// `assembly` is the engine's messages, if it has assembled any.
pub fn plan_turn(
    input: &PlanInput,
    history: History,
    mut assembly: Option<&mut dyn Source>,
) -> Result<Plan, Error> {
    let spare_chars = input.budget.spare_chars(&input.prompt).ok_or(Error::PromptTooLarge)?;
    let unknown = Coverage::unknown(Mark::of(&input.thread.id));
    let thread = match input.opened() {
        Opened::Started | Opened::Transient => ThreadState::New,
        Opened::Forked => ThreadState::Seeded,
        Opened::Resumed => {
            ThreadState::Resumed(input.own_binding().and_then(Binding::coverage).unwrap_or(&unknown))
        }
    };
    let planner = Planner { input, thread, wording: input.wording() };
    let planned = history.and_then(|history| planner.plan(history, assembly.as_deref_mut()));
    let plan = planned.unwrap_or_else(|cause| planner.plan_without_history(&cause, assembly));
    if plan.kind == PlanKind::Unavailable && MISSING_CONTEXT.len() > spare_chars {
        return Err(Error::PromptTooLarge);
    }
    Ok(plan)
}

const FEWEST_RESTORATION_TOKENS: usize = 500;
static UTC: TimeZone = TimeZone::UTC;

struct Planner<'a> {
    input: &'a PlanInput,
    thread: ThreadState<'a>,
    wording: Wording,
}

impl Planner<'_> {
    fn plan(
        &self,
        history: &mut dyn Source,
        assembly: Option<&mut (dyn Source + '_)>,
    ) -> Result<Plan, Unavailable> {
        let coverage = self.input.binding.as_ref().and_then(Binding::coverage);
        if history.is_absent() && coverage.is_some_and(Coverage::implies_messages) {
            return Err(Unavailable::Vanished);
        }
        let query = Query::new(&self.input.prompt);
        let occasion = Occasion::of(self.input, self.thread, assembly.is_some(), &query);
        let probe = |message: &Message| query.terms_in(message, &self.wording);
        let mut no_assembly = Messages { messages: &[], partial: false };
        let assembly = assembly.map_or(&mut no_assembly as &mut dyn Source, |assembly| assembly);
        let mut transcripts = Transcripts {
            history: Transcript::with_probe(history, Origin::History, &probe),
            assembly: Transcript::with_probe(assembly, Origin::Engine, &probe),
        };
        let debt = owe(self.thread, occasion.reach, &self.input.request(), occasion.offer, &mut transcripts)?;
        let (projection, treated) = self.select(&debt, occasion, &mut transcripts)?;
        self.conclude(&debt, occasion, projection, &treated, &mut transcripts)
    }

    /// Chooses and renders the messages to send.
    fn select(
        &self,
        debt: &Debt,
        occasion: Occasion,
        transcripts: &mut Transcripts,
    ) -> Result<(Projection, Treated), Unavailable> {
        let listing = list(debt, self.thread);
        let (candidates, indices) = candidates(&listing, self.thread, occasion.reach, transcripts);
        let request = Request {
            prompt: &self.input.prompt,
            budget: self.input.budget(),
            ceiling: ceiling(self.input, self.thread, debt),
            earlier: occasion.earlier,
            most_tokens: self.input.retry.as_ref().and_then(|retry| retry.most_tokens),
            wording: &self.wording,
            time_zone: self.input.time_zone.as_ref().unwrap_or(&UTC),
            omitted_hint: self.input.omitted_hint.as_deref(),
            is_background: self.input.is_background,
            // A tail that the thread holds is no news, but a torn line may have been a message.
            is_incomplete: debt.has_new_damage || debt.is_cut_short && !candidates.is_empty(),
        };
        let projection = project(&candidates, transcripts, &request)?;
        let treated = Treated::new(listing, &indices, &projection);
        Ok((projection, treated))
    }

    /// Works out what the thread will hold once it has the projection, and makes the plan.
    fn conclude(
        &self,
        debt: &Debt,
        occasion: Occasion,
        projection: Projection,
        treated: &Treated,
        transcripts: &mut Transcripts,
    ) -> Result<Plan, Unavailable> {
        let mut delivery = deliver(self.thread, occasion, debt, treated, transcripts)?;
        let history = &transcripts.history;
        let mut report = Report::new(debt, occasion.reach, &projection, treated, history);
        report.counts.omitted = delivery.holding.left_out;
        delivery.holding.due = self.due_after(&delivery.holding, &report);
        delivery.holding.epoch = self.epoch_after(occasion);
        report.reason =
            reason(self.input.opened(), debt.position, occasion.earlier, treated, &report, &delivery.holding);

        let is_unreadable = debt.is_cut_short || debt.has_new_damage;
        if self.thread.is_new() && is_unreadable && treated.is_all_noise() {
            return Ok(Plan::unavailable(
                self.input,
                report,
                "earlier messages exist, and none of them could be read".into(),
            ));
        }
        let envelope = match projection {
            Projection::Needless(_) => None,
            Projection::Made(envelope) => Some(envelope),
            Projection::NoRoom(Tokens { budget, .. }) => {
                let limit = format!("{budget} tokens, within Codex's input limit");
                let reason = format!("the budget ({limit}) cannot hold a useful part of the last exchange");
                return Ok(Plan::unavailable(self.input, report, reason));
            }
        };
        // An empty tail gives no place to anchor at.
        let has_place = self.thread.is_new() || !history.source().is_partial() || !history.rows().is_empty();
        let turn = self.input.request().turn_in(history.rows());
        Ok(Plan::new(self.input, envelope, report, has_place.then_some(delivery), turn))
    }

    /// What the next turn must make up for.
    fn due_after(&self, holding: &Holding, report: &Report) -> Option<Due> {
        let had_no_room = report.recalled == 0 && report.tokens.budget < FEWEST_RESTORATION_TOKENS;
        match self.thread.holding().map(|before| before.due) {
            _ if !holding.has_left_out() => None,
            // A host may still count the tokens that the thread had before its compaction.
            Some(Some(Due::Restoration)) => had_no_room.then_some(Due::Restoration),
            _ if !self.input.is_background => None,
            Some(due) => due,
            None => Some(Due::TopUp { spent: report.tokens.used }),
        }
    }

    /// An epoch is earned with the assembly, and lasts until Codex compacts the thread.
    fn epoch_after(&self, occasion: Occasion) -> Option<Mark> {
        match (&self.input.engine, occasion.offer) {
            (Some(engine), Some(_)) => engine.epoch_mark(),
            _ => self.thread.holding().filter(|before| !before.is_compacted())?.epoch,
        }
    }

    /// A new thread can do with an assembly alone, and a seeded one lacks nothing.
    fn plan_without_history(&self, cause: &Unavailable, assembly: Option<&mut dyn Source>) -> Plan {
        let nothing = &mut Messages { messages: &[], partial: true };
        let plan = match self.thread {
            ThreadState::New if assembly.is_some() => self.plan(nothing, assembly).ok(),
            ThreadState::Seeded => self.plan(nothing, None).ok(),
            _ => None,
        };
        let usable = plan.filter(|plan| plan.kind != PlanKind::Unavailable);
        usable.unwrap_or_else(|| Plan::unavailable(self.input, Report::default(), cause.to_string()))
    }
}
