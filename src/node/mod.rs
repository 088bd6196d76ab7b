//! The exports. This is the only module that knows Node-API, and it holds no policy.
//!
//! `index.js` lists each export, and passes it a `Caller` before the arguments that its declaration shows.

mod argument;
mod array;
mod batch;
mod binding;
mod error;
mod history;
mod input;
pub mod internal;
mod job;
mod js;
mod output;
mod planning;
pub mod turn;

use napi::bindgen_prelude::Object;
use napi::{Env, Result, Unknown};
use napi_derive::napi;

use self::argument::Argument;
use self::binding::{read_binding, read_coverage, write_binding};
use self::error::throwing;
use self::history::{Given, lend_if_given};
use self::output::{coded, from_json};
use crate::thread::{self, Binding, Change, Exclude, Sent};

/// Says which thread a turn should run on. Call it before opening one.
///
/// It may refuse a resume and never forces one: the host's own reasons for a new thread stand.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "input: DecideInput<B>",
    ts_return_type = "Decision"
)]
pub fn decide_thread<'a>(env: &'a Env, caller: Object<'a>, input: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let input = Argument::of(realm, "input", input);
        let now = input::circumstances(&input)?;
        let binding = input.optional("binding", read_binding)?;
        let history = input.optional("history", Given::read)?;
        let decision =
            lend_if_given(history, &realm, |history| thread::decide_thread(binding.as_ref(), &now, history));
        from_json(realm, &decision?)
    })
}

/// Works out what a thread lacks and what to send it. Call it once the thread is open, and again for each retry.
///
/// Throws `PROMPT_TOO_LARGE` if Codex would refuse the request even without history.
#[napi(ts_generic_types = "B extends Binding", ts_args_type = "input: PlanInput<B>", ts_return_type = "Plan")]
pub fn plan_turn<'a>(env: &'a Env, caller: Object<'a>, input: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let planning = input::planning(&Argument::of(realm, "input", input))?;
        output::plan(realm, &planning.run(&realm)?)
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
pub fn settle_turn<'a>(env: &'a Env, caller: Object<'a>, input: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let input = Argument::of(realm, "input", input);
        input.only(&["binding", "plan", "outcome", "history", "replaceable"])?;
        let record = input.field("binding")?;
        let binding = record.if_present(read_binding)?;
        let (claim, text) = input::sent(&input.field("plan")?)?;
        let outcome = input::outcome(&input.field("outcome")?)?;
        let must_keep_thread = input::must_keep_thread(&input)?;
        let sent = Sent { claim: &claim, text: &text };
        let history = input.optional("history", Given::read)?;
        let settlement = lend_if_given(history, &realm, |history| {
            thread::settle_turn(binding.as_ref(), sent, &outcome, history, must_keep_thread)
        });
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

/// The binding after Codex has compacted its thread between turns, as it does for `/compact`. Store it.
#[napi(ts_generic_types = "B extends Binding", ts_args_type = "binding: B", ts_return_type = "B & Binding")]
pub fn record_compaction<'a>(env: &'a Env, caller: Object<'a>, binding: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let record = Argument::of(realm, "binding", binding);
        write_binding(realm, Some(record.value), &thread::record_compaction(read_binding(&record)?))
    })
}

/// What the bound thread holds and lacks now. Throws `HISTORY_UNAVAILABLE` if the history is unreadable.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "input: DescribeInput<B>",
    ts_return_type = "ThreadDescription"
)]
pub fn describe_thread<'a>(env: &'a Env, caller: Object<'a>, input: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let input = Argument::of(realm, "input", input);
        input.only(&["binding", "history"])?;
        let binding = input.optional("binding", read_binding)?;
        let mut source = Given::read(&input.field("history")?)?.open(&realm)?;
        from_json(realm, &thread::describe_thread(binding.as_ref(), &mut *source)?)
    })
}

/// Separates our coverage from the host's fields, for hosts that drop what they do not know.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "binding: B",
    ts_return_type = "SplitBinding<B>"
)]
pub fn split_binding<'a>(env: &'a Env, caller: Object<'a>, binding: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let coverage = read_binding(&Argument::of(realm, "binding", binding))?.coverage().cloned();
        let (result, host) = (realm.object()?, realm.value(binding)?.copy()?);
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
pub fn merge_binding<'a>(
    env: &'a Env,
    caller: Object<'a>,
    host: Unknown<'a>,
    coverage: Unknown<'a>,
) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let binding = Binding {
            stored: read_coverage(realm.value(coverage)?),
            ..read_binding(&Argument::of(realm, "host", host))?
        };
        write_binding(realm, Some(realm.value(host)?), &binding.without_faults())
    })
}

/// Lists the invariants that a binding breaks. The three calls ignore such claims.
#[napi(
    ts_generic_types = "B extends Binding",
    ts_args_type = "binding: B | null | undefined",
    ts_return_type = "BindingFault[]"
)]
pub fn check_binding<'a>(env: &'a Env, caller: Object<'a>, binding: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let read = Argument::of(realm, "binding", binding).if_present(read_binding)?;
        let faults: Vec<_> = read.iter().flat_map(Binding::faults).map(|fault| coded(&fault)).collect();
        from_json(realm, &faults)
    })
}

/// The messages that the model may see, oldest first and each once. Throws `HISTORY_UNAVAILABLE` if unreadable.
#[napi(ts_args_type = "history: History, options?: FilterOptions", ts_return_type = "ContinuityMessage[]")]
pub fn continuity_messages<'a>(
    env: &'a Env,
    caller: Object<'a>,
    history: Unknown<'a>,
    options: Unknown<'a>,
) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let exclude = Argument::of(realm, "options", options).if_present(|options| {
            options.only(&["excludeThread", "excludeMirrored"])?;
            Ok(Exclude {
                thread: options.optional("excludeThread", Argument::id)?,
                mirrored: options.optional("excludeMirrored", Argument::boolean)?.unwrap_or(false),
            })
        })?;
        let mut source = Given::read(&Argument::of(realm, "history", history))?.open(&realm)?;
        from_json(realm, &thread::continuity_messages(&mut *source, &exclude.unwrap_or_default())?)
    })
}

/// The ages of the visible messages that contain `text` in any letter case, oldest first, to look up in a report.
#[napi(ts_args_type = "history: History, text: string", ts_return_type = "number[]")]
pub fn find_messages<'a>(
    env: &'a Env,
    caller: Object<'a>,
    history: Unknown<'a>,
    text: Unknown<'a>,
) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let text = Argument::of(realm, "text", text).string()?;
        let mut source = Given::read(&Argument::of(realm, "history", history))?.open(&realm)?;
        from_json(realm, &thread::find_messages(&mut *source, &text)?)
    })
}

/// Counts `o200k_base` tokens. The first call loads the vocabulary.
#[napi(ts_args_type = "text: string", ts_return_type = "number")]
pub fn count_tokens<'a>(env: &'a Env, caller: Object<'a>, text: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let count = crate::projection::count_tokens(&Argument::of(realm, "text", text).string()?);
        Ok(realm.value(count as u32)?)
    })
}

/// A fingerprint for `dynamicTools` that ignores the order of tools and of keys. No tools give `"[]"`.
#[napi(ts_args_type = "tools: readonly unknown[]", ts_return_type = "string")]
pub fn fingerprint_tools<'a>(env: &'a Env, caller: Object<'a>, tools: Unknown<'a>) -> Result<Unknown<'a>> {
    throwing(env, caller, |realm| {
        let list = Argument::of(realm, "tools", tools).list(|tool| tool.json("must be JSON"))?;
        Ok(realm.string(&thread::fingerprint_tools(list))?)
    })
}
