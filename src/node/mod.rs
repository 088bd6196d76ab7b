//! The exports. This is the only module that knows Node-API, and it holds no policy.

mod argument;
mod array;
mod binding;
mod bulk;
mod error;
mod history;
mod input;
mod js;
mod output;
mod snapshot;
mod task;
pub mod turn;

use napi::{Env, Result};
use napi_derive::napi;

use self::argument::Argument;
use self::binding::{copy, read_binding, read_coverage, write_binding};
use self::error::throwing;
use self::history::{Given, SourceResult, lend};
use self::js::{Js, Realm};
use self::output::{coded, from_json};
use crate::thread::{self, Binding, Change, Exclude, Plan, PlanInput};
use crate::transcript::Source;

/// Says which thread a turn should run on. Call it before opening one.
///
/// It may refuse a resume and never forces one: the host's own reasons for a new thread stand.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "input: DecideInput<B>",
    ts_return_type = "Decision"
)]
pub fn decide_thread(input: Js) -> Result<Js> {
    throwing(input.realm, || {
        let input = Argument::new("input", input);
        let now = input::circumstances(&input)?;
        let binding = input.optional("binding", read_binding)?;
        let decision = match input.optional("history", Given::read)? {
            Some(history) => {
                lend(history.open(), |history| thread::decide_thread(binding.as_ref(), &now, Some(history)))
            }
            None => thread::decide_thread(binding.as_ref(), &now, None),
        };
        from_json(input.value.realm, &decision?)
    })
}

/// Works out what a thread lacks and what to send it. Call it once the thread is open, and again for each retry.
///
/// Throws `PROMPT_TOO_LARGE` if Codex would refuse the request even without history.
#[napi(ts_generic_types = "B extends Binding", ts_args_type = "input: PlanInput<B>", ts_return_type = "Plan")]
pub fn plan_turn(input: Js) -> Result<Js> {
    throwing(input.realm, || {
        let planning = input::planning(&Argument::new("input", input))?;
        let assembly = planning.assembly.map(|handle| Given::Array(handle).open());
        output::plan(input.realm, &plan(&planning.input, planning.history.open(), assembly)?)
    })
}

/// An assembly over the limits is as good as a failed one.
fn plan(
    input: &PlanInput,
    history: SourceResult<dyn Source + '_>,
    assembly: Option<SourceResult<dyn Source + '_>>,
) -> error::Result<Plan> {
    let mut assembly = assembly.and_then(|opened| opened.ok());
    Ok(lend(history, |history| {
        thread::plan_turn(input, history, assembly.as_deref_mut().map(|source| source as _))
    })?)
}

/// `planTurn`, off the event loop. Aborting `signal` stops the reading and rejects with `ABORT_ERR`.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "input: PlanInput<B>, signal?: AbortSignalLike",
    ts_return_type = "Promise<Plan>"
)]
pub fn plan_turn_async<'a>(env: &'a Env, input: Js<'a>, signal: Js<'a>) -> Result<Js<'a>> {
    throwing(Realm::of(env), || {
        task::start(env, &Argument::new("input", input), &Argument::new("signal", signal))
    })
}

/// Says what the binding may claim now, and whether to retry. Call it when a turn has ended, however it ended.
///
/// Read the binding again, settle and write under the host's lock.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "input: SettleInput<B>",
    ts_return_type = "Settlement<B>"
)]
pub fn settle_turn(input: Js) -> Result<Js> {
    let realm = input.realm;
    throwing(realm, || {
        let input = Argument::new("input", input);
        input.only(&["binding", "plan", "outcome", "replaceable"])?;
        let record = input.field("binding")?;
        let binding = record.if_present(read_binding)?;
        let (claim, sent) = input::sent(&input.field("plan")?)?;
        let outcome = input::outcome(&input.field("outcome")?)?;
        let settlement =
            thread::settle_turn(binding.as_ref(), &claim, &sent, &outcome, input::must_keep_thread(&input)?);
        let result = realm.object()?;
        let stored = match (&settlement.change, &binding) {
            (Change::Keep, Some(_)) => record.value,
            (Change::Keep | Change::Clear, _) => realm.null()?,
            (Change::Write(next), before) => {
                let is_same_thread = before.as_ref().is_some_and(|before| before.thread_id == next.thread_id);
                write_binding(realm, is_same_thread.then_some(record.value), next)?
            }
        };
        result.set("binding", stored)?;
        match &settlement.recovery {
            Some(Ok(retry)) => result.set("retry", from_json(realm, retry)?)?,
            Some(Err(failure)) => result.set("failure", from_json(realm, &coded(failure))?)?,
            None => {}
        }
        Ok(result)
    })
}

/// Separates our coverage from the host's fields, for hosts that drop what they do not know.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "binding: B",
    ts_return_type = "SplitBinding<B>"
)]
pub fn split_binding(binding: Js) -> Result<Js> {
    let realm = binding.realm;
    throwing(realm, || {
        let coverage = read_binding(&Argument::new("binding", binding))?.coverage().cloned();
        let (result, host) = (realm.object()?, copy(realm, Some(binding))?);
        host.delete("coverage")?;
        result.set("host", host)?;
        result.set("coverage", from_json(realm, &coverage)?)?;
        Ok(result)
    })
}

/// Joins the host's binding with stored coverage.
///
/// Coverage that is corrupt or another thread's is left out, and an epoch without a receipt is discarded.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "host: B, coverage?: unknown",
    ts_return_type = "B & Binding"
)]
pub fn merge_binding<'a>(host: Js<'a>, coverage: Js<'a>) -> Result<Js<'a>> {
    throwing(host.realm, || {
        let binding =
            Binding { stored: read_coverage(coverage), ..read_binding(&Argument::new("host", host))? };
        write_binding(host.realm, Some(host), &binding.without_faults())
    })
}

/// Lists the invariants that a binding breaks. The three calls ignore such claims.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "binding: B | null | undefined",
    ts_return_type = "BindingFault[]"
)]
pub fn check_binding(binding: Js) -> Result<Js> {
    throwing(binding.realm, || {
        let read = Argument::new("binding", binding).if_present(read_binding)?;
        let faults: Vec<_> = read.iter().flat_map(Binding::faults).map(|fault| coded(&fault)).collect();
        from_json(binding.realm, &faults)
    })
}

/// The messages that the model may see, oldest first and each once. Throws `HISTORY_UNAVAILABLE` if unreadable.
#[napi(ts_args_type = "history: History, options?: FilterOptions", ts_return_type = "ContinuityMessage[]")]
pub fn continuity_messages<'a>(history: Js<'a>, options: Js<'a>) -> Result<Js<'a>> {
    throwing(history.realm, || {
        let exclude = Argument::new("options", options).if_present(|options| {
            options.only(&["excludeThread", "excludeMirrored"])?;
            Ok(Exclude {
                thread: options.optional("excludeThread", Argument::id)?,
                mirrored: options.optional("excludeMirrored", Argument::boolean)?.unwrap_or(false),
            })
        })?;
        let mut source = Given::read(&Argument::new("history", history))?.open()?;
        from_json(history.realm, &thread::continuity_messages(&mut *source, &exclude.unwrap_or_default())?)
    })
}

/// The ages of the visible messages that contain `text` in any letter case, oldest first, to look up in a report.
#[napi(ts_args_type = "history: History, text: string", ts_return_type = "number[]")]
pub fn find_messages<'a>(history: Js<'a>, text: Js<'a>) -> Result<Js<'a>> {
    throwing(history.realm, || {
        let text = Argument::new("text", text).string()?;
        let mut source = Given::read(&Argument::new("history", history))?.open()?;
        from_json(history.realm, &thread::find_messages(&mut *source, &text)?)
    })
}

/// Counts `o200k_base` tokens. The first call loads the vocabulary.
#[napi(ts_args_type = "text: string", ts_return_type = "number")]
pub fn count_tokens(text: Js) -> Result<Js> {
    throwing(text.realm, || {
        let count = crate::projection::count_tokens(&Argument::new("text", text).string()?);
        Ok(Js::from(text.realm, count as u32)?)
    })
}

/// A fingerprint for `dynamicTools` that ignores the order of tools and of keys. No tools give `"[]"`.
#[napi(ts_args_type = "tools: readonly unknown[]", ts_return_type = "string")]
pub fn fingerprint_tools(tools: Js) -> Result<Js> {
    throwing(tools.realm, || {
        let list = Argument::new("tools", tools).list(|tool| tool.json("must be JSON"))?;
        Ok(tools.realm.string(&thread::fingerprint_tools(list))?)
    })
}
