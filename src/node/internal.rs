//! The exports that only `lib/` calls.

use napi::bindgen_prelude::{External, Object};
use napi::{Env, Result, Unknown};
use napi_derive::napi;

use super::argument::Argument;
use super::batch::{self, Batch};
use super::error::{Error, throwing};
use super::job::Job;
use super::{input, output};

/// It is emptied when the job ends, so that its memory does not wait for the garbage collector.
type JobSlot = External<Option<Job>>;

#[napi(skip_typescript)]
pub fn message_layout() -> String {
    batch::layout().to_string()
}

/// Reads the input of `planTurnAsync`.
#[napi(skip_typescript)]
pub fn prepare_job<'a>(env: &'a Env, caller: Object<'a>, input: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let planning = input::planning(&Argument::of(realm, "input", input))?;
        Ok(realm.value(JobSlot::new(Some(Job::new(planning))))?)
    })
}

#[napi(skip_typescript)]
pub fn start_job(job: &mut JobSlot) -> bool {
    Option::as_mut(job).is_some_and(Job::start)
}

#[napi(skip_typescript)]
pub fn advance_job<'a>(
    env: &'a Env,
    caller: Object<'a>,
    job: &JobSlot,
    batch: Unknown<'a>,
) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let batch = realm.value(batch)?.present().map(Batch::copy).transpose()?;
        Option::as_ref(job).ok_or(Error::Panicked)?.advance(realm, batch)
    })
}

#[napi(skip_typescript)]
pub fn finish_job<'a>(env: &'a Env, caller: Object<'a>, job: &JobSlot) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let plan = Option::as_ref(job).ok_or(Error::Panicked)?.finish(realm)?;
        output::plan(realm, &plan)
    })
}

/// Stops the job if it is still running.
#[napi(skip_typescript)]
pub fn drop_job(job: &mut JobSlot) {
    job.take();
}
