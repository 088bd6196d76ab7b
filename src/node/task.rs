//! `planTurnAsync`: the same planner on a worker thread.
//!
//! The first round plans on the newest slice of an array, which is all that a resume needs. If the plan wants
//! more, each further round copies one slice, and the last one plans again.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use napi::bindgen_prelude::{AsyncTask, FunctionCallContext};
use napi::{Env, ScopedTask};

use super::argument::Argument;
use super::error::{Error, Result, contain, throwing};
use super::history::Given;
use super::input::{self, Planning};
use super::js::{Js, Realm, Retained};
use super::output;
use super::snapshot::Snapshot;
use crate::thread::Plan;

pub struct Round {
    /// `None` once it has moved on to the next round.
    job: Option<Job>,
    is_first: bool,
}

struct Job {
    /// `None` once the plan is made.
    planning: Option<Planning<Snapshot>>,
    stop: Arc<AtomicBool>,
    /// The signal, and our listener on it.
    listening: Option<(Retained, Retained)>,
}

/// A promise of the plan. Wrong arguments reject it.
pub fn start<'a>(env: &'a Env, input: &Argument<'a>, signal: &Argument<'a>) -> Result<Js<'a>> {
    let realm = Realm::of(env);
    let mut job = Job { planning: None, stop: Arc::default(), listening: None };
    match contain(|| job.prepare(env, input, signal)) {
        Ok(()) => Ok(Js::from(realm, AsyncTask::new(Round { job: Some(job), is_first: true }))?),
        Err(error) => {
            job.finish(realm);
            Ok(realm.builtin("Promise", "reject", &[error.to_js(realm)?])?)
        }
    }
}

impl Job {
    fn prepare<'a>(&mut self, env: &'a Env, input: &Argument<'a>, signal: &Argument<'a>) -> Result<()> {
        let Planning { input, history, assembly } = input::planning(input)?;
        signal.if_present(|signal| self.listen(env, signal))?;
        let history = match history {
            Given::Array(handle) => Given::Array(Snapshot::begin(handle)?),
            Given::File(path) => Given::File(path),
            Given::Unavailable(reason) => Given::Unavailable(reason),
        };
        let planning = self.planning.insert(Planning { input, history, assembly: None });
        planning.assembly = assembly.map(Snapshot::begin).transpose()?;
        Ok(())
    }

    fn listen<'a>(&mut self, env: &'a Env, signal: &Argument<'a>) -> Result<()> {
        let is_aborted = signal.field("aborted").ok().and_then(|aborted| aborted.value.boolean());
        if is_aborted.ok_or_else(|| signal.invalid("must be an AbortSignal"))? {
            return Err(Error::Aborted);
        }
        let (realm, stop) = (Realm::of(env), self.stop.clone());
        let on_abort = move |_: FunctionCallContext| {
            stop.store(true, Ordering::Relaxed);
            Ok(())
        };
        let listener = Js::from(realm, env.create_function_from_closure::<(), (), _>("abort", on_abort))?;
        signal.value.call("addEventListener", &[realm.string("abort")?, listener])?;
        self.listening = Some((signal.value.retain()?, listener.retain()?));
        Ok(())
    }

    fn snapshots(&mut self) -> impl Iterator<Item = &mut Snapshot> {
        self.planning.iter_mut().flat_map(|Planning { history, assembly, .. }| {
            let history = if let Given::Array(snapshot) = history { Some(snapshot) } else { None };
            history.into_iter().chain(assembly)
        })
    }

    /// `None` if the plan needs messages that are not copied yet.
    fn plan(&mut self) -> Result<Option<Plan>> {
        let Some(Planning { input, history, assembly }) = &self.planning else { return Ok(None) };
        let history = history.open_with(self.stop.clone(), Snapshot::open);
        let plan = super::plan(input, history, assembly.as_ref().map(Snapshot::open));
        if self.snapshots().any(|snapshot| snapshot.is_starved.take()) {
            self.snapshots().for_each(|snapshot| snapshot.is_starved.set(false));
            return Ok(None);
        }
        // Freeing a large copy takes time too, which is better spent on this thread.
        if self.snapshots().all(|snapshot| snapshot.is_complete()) {
            self.planning = None;
        }
        plan.map(Some)
    }

    fn finish(mut self, realm: Realm) {
        self.snapshots().for_each(|snapshot| snapshot.release(realm));
        if let Some((signal, listener)) = self.listening
            && let (Ok(signal), Ok(listener), Ok(event)) =
                (signal.release(realm), listener.release(realm), realm.string("abort"))
        {
            let _ = signal.call("removeEventListener", &[event, listener]);
        }
    }
}

impl<'a> ScopedTask<'a> for Round {
    type Output = Result<Option<Plan>>;
    type JsValue = Js<'a>;

    fn compute(&mut self) -> napi::Result<Self::Output> {
        let Some(job) = &mut self.job else { return Ok(Ok(None)) };
        let is_ready = self.is_first || job.snapshots().all(|snapshot| snapshot.is_complete());
        Ok(if is_ready { contain(|| job.plan()) } else { Ok(None) })
    }

    fn resolve(&mut self, env: &'a Env, output: Self::Output) -> napi::Result<Js<'a>> {
        let realm = Realm::of(env);
        let settled = contain(|| {
            let job =
                self.job.as_mut().filter(|job| !job.stop.load(Ordering::Relaxed)).ok_or(Error::Aborted)?;
            if let Some(plan) = output? {
                return output::plan(realm, &plan);
            }
            job.snapshots().try_for_each(|snapshot| snapshot.advance(realm))?;
            Ok(Js::from(realm, AsyncTask::new(Round { job: self.job.take(), is_first: false }))?)
        });
        // A task can only reject with napi's own codes, so it resolves to a promise that is rejected.
        let rejected = |error: Error| Ok(realm.builtin("Promise", "reject", &[error.to_js(realm)?])?);
        throwing(realm, || settled.or_else(rejected))
    }

    fn finally(self, env: Env) -> napi::Result<()> {
        if let Some(job) = self.job {
            job.finish(Realm::of(&env));
        }
        Ok(())
    }
}
