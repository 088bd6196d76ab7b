//! From the arguments of the three calls to the core's types.

use jiff::tz::TimeZone;
use napi::ValueType;
use serde_json::Value;

use super::argument::Argument;
use super::array::Handle;
use super::binding::{epoch, read_binding};
use super::error::Result;
use super::history::Given;
use super::js::Js;
use super::planning::Planning;
use crate::coverage::Compaction;
use crate::projection::{Budget, Masker, ToolTraffic};
use crate::thread::{Circumstances, Claim, Engine, Mode, Opened, Outcome, PlanInput, Thread, Tools};

pub fn circumstances(input: &Argument) -> Result<Circumstances> {
    input.only(&[
        "binding",
        "history",
        "nativeToolSurface",
        "dynamicTools",
        "engine",
        "settings",
        "replaceable",
        "background",
        "attached",
    ])?;
    let binding = input.field("binding")?;
    Ok(Circumstances {
        is_restricted: input.optional("nativeToolSurface", Argument::boolean)? == Some(false),
        is_background: flag(input, "background")?,
        is_attached: flag(input, "attached")?,
        tools: input.optional("dynamicTools", tools)?,
        engine: input.optional("engine", engine)?.map(|(engine, _)| engine),
        changed_settings: input
            .optional("settings", |settings| changed(settings, &binding))?
            .unwrap_or_default(),
        must_keep_thread: must_keep_thread(input)?,
    })
}

pub fn must_keep_thread(input: &Argument) -> Result<bool> {
    Ok(input.optional("replaceable", Argument::boolean)? == Some(false))
}

/// An option that is `false` unless it is given.
fn flag(options: &Argument, name: &str) -> Result<bool> {
    Ok(options.optional(name, Argument::boolean)?.unwrap_or(false))
}

fn tools(tools: &Argument) -> Result<Tools> {
    tools.only(&["fingerprint", "count"])?;
    Ok(Tools { fingerprint: tools.field("fingerprint")?.string()?, count: tools.field("count")?.count()? })
}

/// The settings that differ from the binding's fields of the same name.
fn changed(settings: &Argument, binding: &Argument) -> Result<Vec<String>> {
    let json = |of: &Argument, name: &str| of.optional(name, |value| value.json::<Value>("must be JSON"));
    let mut changed = Vec::new();
    for name in settings.names()? {
        if json(settings, &name)? != binding.if_present(|binding| json(binding, &name))?.flatten() {
            changed.push(name);
        }
    }
    Ok(changed)
}

fn engine(engine: &Argument) -> Result<(Engine, Option<Handle>)> {
    engine.only(&["id", "policyFingerprint", "projection", "messages", "authoritative"])?;
    let assembly = engine.optional("messages", Handle::read)?;
    let projection = engine.optional("projection", |projection| {
        // A binding's projection has `schemaVersion`, and may be passed back.
        projection.only(&["mode", "epoch", "fingerprint", "schemaVersion"])?;
        let is_bootstrap =
            projection.field("mode")?.one_of(&[("thread_bootstrap", true), ("per_turn", false)])?;
        Ok(epoch(projection)?.filter(|_| is_bootstrap).map_or(Mode::PerTurn, Mode::Bootstrap))
    })?;
    let engine = Engine {
        id: engine.field("id")?.id()?,
        policy_fingerprint: engine.optional("policyFingerprint", Argument::string)?,
        mode: projection.unwrap_or(if assembly.is_some() { Mode::PerTurn } else { Mode::Unknown }),
        is_authoritative: flag(engine, "authoritative")?,
    };
    Ok((engine, assembly))
}

pub fn planning(input: &Argument) -> Result<Planning> {
    input.only(&[
        "thread",
        "binding",
        "history",
        "prompt",
        "request",
        "engine",
        "budget",
        "retry",
        "maskPatterns",
        "toolTraffic",
        "timeZone",
        "omittedHint",
    ])?;
    let (engine, assembly) = input.optional("engine", engine)?.unzip();
    let (request_key, is_background) = input.optional("request", request)?.unwrap_or_default();
    let opened = input.field("thread")?;
    let plan = PlanInput {
        thread: thread(&opened)?,
        is_restricted: flag(&opened, "restricted")?,
        binding: input.optional("binding", read_binding)?,
        prompt: input.field("prompt")?.string()?,
        request_key,
        is_background,
        engine,
        budget: input.optional("budget", budget)?.unwrap_or_default(),
        retry: input.optional("retry", |retry| retry.json("must be what settleTurn returned as retry"))?,
        masker: input.optional("maskPatterns", masker)?.unwrap_or_default(),
        tool_traffic: input.optional("toolTraffic", tool_traffic)?,
        time_zone: input.optional("timeZone", time_zone)?,
        omitted_hint: input.optional("omittedHint", Argument::string)?,
    };
    Ok(Planning {
        input: plan,
        history: Given::read(&input.field("history")?)?,
        assembly: assembly.flatten(),
    })
}

/// The request's key, and whether it is a background turn's.
fn request(request: &Argument) -> Result<(Option<String>, bool)> {
    request.only(&["idempotencyKey", "background"])?;
    Ok((request.optional("idempotencyKey", Argument::string)?, flag(request, "background")?))
}

fn tool_traffic(level: &Argument) -> Result<ToolTraffic> {
    level.one_of(&[
        ("full", ToolTraffic::Full),
        ("local", ToolTraffic::Local),
        ("results", ToolTraffic::Results),
        ("names", ToolTraffic::Names),
    ])
}

fn time_zone(name: &Argument) -> Result<TimeZone> {
    let zone = TimeZone::get(&name.string()?).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or_else(|| name.invalid("must be an IANA time zone, such as \"Europe/Oslo\""))
}

fn thread(thread: &Argument) -> Result<Thread> {
    thread.only(&["id", "opened", "restricted"])?;
    let ways = [
        ("resumed", Opened::Resumed),
        ("started", Opened::Started),
        ("transient", Opened::Transient),
        ("forked", Opened::Forked),
    ];
    Ok(Thread { id: thread.field("id")?.id()?, opened: thread.field("opened")?.one_of(&ways)? })
}

fn budget(budget: &Argument) -> Result<Budget> {
    const FIELDS: [&str; 7] = [
        "contextWindowTokens",
        "maxContextTokens",
        "maxRecallTokens",
        "reservedTokens",
        "reservedChars",
        "threadTokens",
        "tokensPerAttachment",
    ];
    budget.only(&FIELDS)?;
    let [window, most, recall, tokens, chars, thread, attachment] =
        FIELDS.map(|name| budget.optional(name, Argument::count));
    Ok(Budget {
        context_window_tokens: window?,
        max_context_tokens: most?,
        max_recall_tokens: recall?,
        reserved_tokens: tokens?.unwrap_or(0),
        reserved_chars: chars?.unwrap_or(0),
        thread_tokens: thread?.unwrap_or(0),
        tokens_per_attachment: attachment?.unwrap_or(0),
    })
}

fn masker(patterns: &Argument) -> Result<Masker> {
    let mut masker = Masker::default();
    patterns.list(|pattern| {
        let regexp = || {
            Some((
                pattern.field("source").ok()?.value.string()?,
                pattern.field("flags").ok()?.value.string()?,
            ))
        };
        let written = pattern.value.string().map(|source| (source, String::new())).or_else(regexp);
        let (source, flags) = written.ok_or_else(|| pattern.invalid("must be a RegExp or a string"))?;
        masker.add_pattern(&source, &flags).map_err(|_| pattern.invalid("must be a valid regular expression"))
    })?;
    Ok(masker)
}

/// A plan's claim, and the text that it sent.
pub fn sent(plan: &Argument) -> Result<(Claim, String)> {
    let claim = plan.field("claim")?.value.string().and_then(|json| serde_json::from_str(&json).ok());
    let claim = claim.ok_or_else(|| plan.invalid("must be what planTurn returned"))?;
    let fallback = plan.optional("fallbackPromptText", Argument::string)?;
    Ok((claim, fallback.map_or_else(|| plan.field("promptText")?.string(), Ok)?))
}

pub fn outcome(outcome: &Argument) -> Result<Outcome> {
    outcome.only(&["received", "reply", "turnId", "error", "acted", "answered", "compacted"])?;
    Ok(Outcome {
        received: outcome.optional("received", texts)?.unwrap_or_default(),
        replies: outcome.optional("reply", texts)?.unwrap_or_default(),
        turn_id: outcome.optional("turnId", Argument::string)?,
        error: outcome.optional("error", |error| Ok(error_text(error.value, 4)))?,
        acted: flag(outcome, "acted")?,
        answered: outcome.optional("answered", Argument::boolean)?,
        compacted: outcome.optional("compacted", compaction)?.flatten(),
    })
}

/// One text, or a list of them.
fn texts(texts: &Argument) -> Result<Vec<String>> {
    if texts.length().is_ok() {
        return texts.list(Argument::string);
    }
    texts
        .string()
        .map(|text| vec![text])
        .map_err(|_| texts.invalid("must be a string, or an array of strings"))
}

fn compaction(when: &Argument) -> Result<Option<Compaction>> {
    match when.boolean() {
        Ok(has_compacted) => Ok(has_compacted.then_some(Compaction::AfterInput)),
        Err(_) => when
            .one_of(&[("before", Some(Compaction::BeforeInput)), ("after", Some(Compaction::AfterInput))])
            .map_err(|_| when.invalid("must be true, false, \"before\" or \"after\"")),
    }
}

/// The messages and codes of a Codex error, a JSON-RPC error or an `Error`, and of what they wrap.
fn error_text(error: Js, depth: usize) -> String {
    const PLACES: [&str; 12] = [
        "message",
        "code",
        "status",
        "statusCode",
        "httpStatusCode",
        "codexErrorInfo",
        "additionalDetails",
        "input_error_code",
        "data",
        "error",
        "cause",
        "turn",
    ];
    if error.kind() != ValueType::Object || depth == 0 {
        return error
            .string()
            .or_else(|| error.number().map(|number| number.to_string()))
            .unwrap_or_default();
    }
    let text_at =
        |name: &str| error.property(name).map(|inner| error_text(inner, depth - 1)).unwrap_or_default();
    let mut texts = Vec::from(PLACES.map(text_at));
    // Codex writes some kinds of error as an object with that one key.
    if let Ok([kind]) = Argument::new("error", error).names().as_deref()
        && !PLACES.contains(&kind.as_str())
    {
        texts.extend([kind.clone(), text_at(kind)]);
    }
    texts.join("\n")
}
