//! Once the thread is open: what must it be told?

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::anchor::Anchor;
use super::assembly;
use super::binding::{Binding, BoundEngine, Engine};
use super::coverage::{Coverage, Holding};
use super::lacking::{self, Account, Resumed};
use super::overflow::Retry;
use super::receipt::Claim;
use super::report::Report;
use super::turn::{Trace, Turn};
use super::{Error, History};
use crate::projection::{Budget, HeadStart, Masker, Origin, Portion, Query, Request, Tokens, project};
use crate::transcript::envelope::MISSING_CONTEXT;
use crate::transcript::{Mark, Messages, Row, Source, Transcript, Unavailable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Opened {
    Resumed,
    #[default]
    Started,
    Transient,
    /// New, and the host has put the history into it.
    Forked,
}

impl Opened {
    pub(super) fn has_history(self) -> bool {
        matches!(self, Self::Resumed | Self::Forked)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Thread {
    pub id: String,
    pub opened: Opened,
}

#[derive(Clone, Debug, Default)]
pub struct PlanInput {
    pub thread: Thread,
    pub binding: Option<Binding>,
    pub prompt: String,
    pub request_key: Option<String>,
    pub engine: Option<Engine>,
    pub budget: Budget,
    pub retry: Option<Retry>,
    pub masker: Masker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PlanKind {
    Native,
    Projected,
    /// The text is the fallback, and `report.reason` says why.
    Unavailable,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub kind: PlanKind,
    pub text: String,
    pub report: Report,
    pub claim: Claim,
}

impl Plan {
    /// The quoted messages, in bytes of `text`.
    pub fn context(&self) -> Range<usize> {
        self.claim.context.clone()
    }
}

/// `assembly` is the engine's messages, if it has assembled any.
pub fn plan_turn(
    input: &PlanInput,
    history: History,
    mut assembly: Option<&mut dyn Source>,
) -> Result<Plan, Error> {
    let spare_chars = input.budget.spare_chars(&input.prompt).ok_or(Error::PromptTooLarge)?;
    let planner = Planner::new(input);
    let mut planned = history.and_then(|history| planner.plan(history, assembly.as_deref_mut()));
    // A new thread can do with the assembly alone. Its anchor is then the start, so nothing is claimed of the history.
    if planned.is_err() && planner.resumed.is_none() && assembly.is_some() {
        let alone = planner.plan(&mut Messages { messages: &[], partial: true }, assembly);
        planned = alone.ok().filter(|plan| plan.kind == PlanKind::Projected).map_or(planned, Ok);
    }
    // A fork lacks nothing, even of a history that cannot be read.
    if planned.is_err() && planner.opened == Opened::Forked {
        planned = planner.plan(&mut Messages { messages: &[], partial: true }, None);
    }
    let mut plan = planned.unwrap_or_else(|cause| planner.unavailable(planner.blank(), cause.to_string()));
    if plan.kind == PlanKind::Unavailable && MISSING_CONTEXT.len() > spare_chars {
        return Err(Error::PromptTooLarge);
    }
    plan.claim.payload = plan.claim.payload_of(&plan.text).map(Mark::of);
    Ok(plan)
}

struct Planner<'a> {
    input: &'a PlanInput,
    opened: Opened,
    /// The binding, if it names this thread.
    bound: Option<&'a Binding>,
    resumed: Option<Resumed<'a>>,
    budget: Budget,
}

impl<'a> Planner<'a> {
    fn new(input: &'a PlanInput) -> Self {
        let stays_transient = input.retry.as_ref().is_some_and(|retry| retry.transient);
        let opened = if stays_transient { Opened::Transient } else { input.thread.opened };
        let bound = input.binding.as_ref().filter(|binding| binding.thread_id == input.thread.id);
        let resumed = opened.has_history().then(|| Resumed {
            thread: Mark::of(&input.thread.id),
            coverage: bound.and_then(Binding::coverage),
            holds_all: opened == Opened::Forked,
        });
        let budget =
            Budget { thread_tokens: resumed.map_or(0, |_| input.budget.thread_tokens), ..input.budget };
        Self { input, opened, bound, resumed, budget }
    }

    /// The prompt alone, claiming this turn and no history.
    fn blank(&self) -> Plan {
        let PlanInput { thread, binding, prompt, request_key, engine, retry, .. } = self.input;
        let turn = Turn {
            id: None,
            attempts: retry.iter().flat_map(|retry| retry.turns.clone()).collect(),
            key: request_key.as_deref().map(Mark::of).or(retry.as_ref().and_then(|retry| retry.key)),
            request: Row::content_of_request(prompt),
            trace: Trace::Unknown,
        };
        let claim = Claim {
            thread: Thread { id: thread.id.clone(), opened: self.opened },
            saw: binding.as_ref().map(Binding::digest),
            base: self.bound.and_then(Binding::coverage).map(Coverage::digest),
            holding: None,
            engine: engine
                .as_ref()
                .filter(|_| self.opened != Opened::Resumed)
                .map(|engine| engine.bound(false)),
            turn,
            context: 0..0,
            prompt_start: 0,
            payload: None,
            retries: retry.as_ref().map_or(0, |retry| retry.attempt),
        };
        let tokens = Tokens { used: 0, budget: self.budget.allowance(|| prompt.len()), exact: false };
        Plan {
            kind: PlanKind::Native,
            text: prompt.clone(),
            report: Report { tokens, ..Report::default() },
            claim,
        }
    }

    fn unavailable(&self, mut plan: Plan, reason: String) -> Plan {
        plan.kind = PlanKind::Unavailable;
        plan.text = [MISSING_CONTEXT, &self.input.prompt].concat();
        plan.claim.prompt_start = MISSING_CONTEXT.len();
        plan.report.reason = reason;
        plan
    }

    fn plan(
        &self,
        history: &mut dyn Source,
        assembly: Option<&mut (dyn Source + '_)>,
    ) -> Result<Plan, Unavailable> {
        let coverage = self.input.binding.as_ref().and_then(Binding::coverage);
        if history.is_absent() && coverage.is_some_and(Coverage::implies_messages) {
            return Err(Unavailable::Vanished);
        }
        let mut plan = self.blank();
        let query = Query::new(&self.input.prompt);
        let probe = |message: &_| query.terms_in(message);
        let mut history = Transcript::with_probe(history, &probe);
        let head_start = match (self.resumed, &assembly) {
            (None, None) => HeadStart::on(&mut history, plan.report.tokens.budget, &self.input.masker)?,
            _ => HeadStart::default(),
        };
        let mut account = lacking::of_history(&mut history, self.resumed, &mut plan.claim.turn)?;
        let held = self.resumed.and_then(|resumed| resumed.coverage).map(Coverage::holds);
        let mut holding = Holding {
            anchor: Anchor::newest(&mut history, held.map(|held| &held.anchor))?,
            ..held.cloned().unwrap_or_default()
        };

        let engine =
            self.input.engine.as_ref().filter(|engine| assembly.is_some() && !self.holds_bootstrap(engine));
        let mut nothing = Messages { messages: &[], partial: false };
        let mut assembly = Transcript::with_probe(assembly.map_or(&mut nothing, |source| source), &probe);
        let mut assembled = Account::default();
        if let Some(engine) = engine {
            assembled = assembly::account_for(&mut assembly, &account, &plan.claim.turn)?;
            if self.resumed.is_some() || engine.epoch.is_none() {
                holding.engine_rows =
                    assembly::own_rows(&mut history, &assembly, &mut assembled, self.resumed)?;
            }
            if self.resumed.is_none() {
                assembly::replace_history(&history, &mut account, &assembly, &assembled);
            }
        }

        let (from_engine, from_history) = (assembled.lacking(), account.lacking());
        let has_engine_rows = !from_engine.is_empty();
        let is_bootstrap = self.resumed.is_none() && has_engine_rows;
        let report = &mut plan.report;
        report.add_echoes(Origin::Engine, assembly.rows(), &assembled.echoes);
        report.add_echoes(Origin::History, history.rows(), &account.echoes);
        report.held_from_age =
            history.rows().get(account.echoes.len()).filter(|_| account.reaches_anchor).map(|row| row.age);
        report.damaged_lines = history.source().damaged_lines();
        let is_cut = history.source().is_partial() && !account.reaches_anchor && !is_bootstrap;
        report.partial = is_cut || account.gap.is_some();
        report.reason = self.reason(&account, from_engine.len(), from_history.len());
        let is_incomplete = is_cut || report.damaged_lines > 0 && !is_bootstrap;

        if from_engine.is_empty() && from_history.is_empty() {
            if is_incomplete && self.resumed.is_none() {
                return Ok(
                    self.unavailable(plan, "earlier messages exist, and none of them could be read".into())
                );
            }
            // An empty tail gives no place to anchor at.
            if is_cut && history.rows().is_empty() {
                return Ok(plan);
            }
        } else {
            let portions = vec![
                Portion { origin: Origin::Engine, transcript: &mut assembly, rows: from_engine },
                Portion { origin: Origin::History, transcript: &mut history, rows: from_history },
            ];
            let most_tokens = self.input.retry.as_ref().and_then(|retry| retry.most_tokens);
            let PlanInput { prompt, masker, .. } = self.input;
            let mut projection = project(
                portions,
                &Request { prompt, budget: self.budget, most_tokens, masker, is_incomplete },
                head_start,
            )?;
            plan.report.add_projection(&mut projection);
            let Some(text) = projection.text else {
                let tokens = projection.tokens.budget;
                let reason = format!(
                    "the budget ({tokens} tokens, within Codex's input limit) cannot hold a useful part of the last exchange"
                );
                return Ok(self.unavailable(plan, reason));
            };
            (plan.claim.context, plan.claim.prompt_start) = (projection.context, text.len() - prompt.len());
            (plan.kind, plan.text) = (PlanKind::Projected, text);
        }

        let carries_assembly = self.opened != Opened::Resumed || has_engine_rows;
        if let Some(engine) = engine.filter(|engine| carries_assembly && engine.epoch.is_some()) {
            let bound = engine.bound(true);
            holding.epoch = bound.epoch_mark();
            plan.claim.engine = Some(bound);
        }
        plan.claim.holding = Some(Holding { gap: account.gap, ..holding });
        Ok(plan)
    }

    fn holds_bootstrap(&self, engine: &Engine) -> bool {
        let held = self.resumed.and(self.bound).and_then(Binding::held_epoch);
        held.is_some() && held == engine.epoch.as_ref()
    }

    fn reason(&self, account: &Account, from_engine: usize, from_history: usize) -> String {
        let thread = match self.opened {
            Opened::Resumed if account.is_rewound => {
                "the thread was resumed although the transcript was rewound,"
            }
            Opened::Resumed => "the thread was resumed",
            Opened::Forked => "the thread was forked",
            Opened::Started => "the thread is new",
            Opened::Transient => "the thread is transient",
        };
        let messages = |count| if count == 1 { "1 message".into() } else { format!("{count} messages") };
        match (from_engine, from_history) {
            (0, 0) if account.gap.is_some() => format!("{thread} and lacks nothing that can be read"),
            (0, 0) => format!("{thread} and lacks nothing"),
            (0, _) => format!("{thread} and lacks {}", messages(from_history)),
            (_, 0) => format!("{thread} and lacks {} of the context engine", messages(from_engine)),
            _ => format!(
                "{thread} and lacks {} and {from_engine} of the context engine",
                messages(from_history)
            ),
        }
    }
}

impl Engine {
    fn bound(&self, with_epoch: bool) -> BoundEngine {
        let epoch = self.epoch.clone().filter(|_| with_epoch);
        BoundEngine { id: self.id.clone(), policy_fingerprint: self.policy_fingerprint.clone(), epoch }
    }
}
