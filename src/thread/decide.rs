//! Before a thread is opened: may the bound one be resumed?

use serde::Serialize;

use super::binding::{Binding, Engine};
use super::locate::locate;
use super::tools::{Tools, means_no_tools};
use super::{Error, History};
use crate::transcript::Transcript;

#[derive(Clone, Debug, Default)]
pub struct Circumstances {
    pub is_restricted: bool,
    pub tools: Option<Tools>,
    pub engine: Option<Engine>,
    /// The pinned settings whose value is no longer the binding's.
    pub changed_settings: Vec<String>,
    pub must_keep_thread: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Decision {
    Resume { thread_id: String },
    Start { code: &'static str, reason: String },
    Transient { code: &'static str, reason: String },
}

type Cause = (&'static str, String);

pub fn decide_thread(
    binding: Option<&Binding>,
    now: &Circumstances,
    history: Option<History>,
) -> Result<Decision, Error> {
    let transient = |code, reason: &str| Ok(Decision::Transient { code, reason: reason.into() });
    if now.is_restricted {
        return transient("restricted", "the turn is restricted: nativeToolSurface is false");
    }
    let Some(binding) = binding else {
        return Ok(Decision::Start {
            code: "no_binding",
            reason: "the conversation has no binding to a thread".into(),
        });
    };
    // Before any cause to start, so that a maintenance turn never takes the binding.
    let tools = now.tools.as_ref().zip(binding.tools_fingerprint.as_deref());
    if tools.is_some_and(|(tools, bound)| tools.count == 0 && !means_no_tools(bound)) {
        return transient(
            "tools_unavailable",
            "dynamic tools are unavailable this turn, and the bound thread has some",
        );
    }
    let tools_change = tools
        .filter(|(tools, bound)| tools.count > 0 && tools.fingerprint != *bound)
        .map(|_| ("tools_changed", "the tool catalogue changed: dynamicToolsFingerprint differs".into()));
    let cause = tools_change
        .or_else(|| engine_change(binding, now.engine.as_ref()))
        .or_else(|| setting_change(&now.changed_settings))
        .or_else(|| rewind(binding, history?));
    match cause {
        None => Ok(Decision::Resume { thread_id: binding.thread_id.clone() }),
        Some((_, reason)) if now.must_keep_thread => Err(Error::NotReplaceable(reason)),
        Some((code, reason)) => Ok(Decision::Start { code, reason }),
    }
}

fn engine_change(binding: &Binding, engine: Option<&Engine>) -> Option<Cause> {
    let changed = |reason| Some(("engine_changed", reason));
    let (bound, engine) = match (&binding.engine, engine) {
        (None, None) => return None,
        (None, Some(engine)) => return changed(format!("the context engine {:?} was added", engine.id)),
        (Some(bound), None) => return changed(format!("the context engine {:?} was removed", bound.id)),
        (Some(bound), Some(engine)) => (bound, engine),
    };
    if bound.id != engine.id {
        return changed(format!("the context engine changed from {:?} to {:?}", bound.id, engine.id));
    }
    if engine.policy_fingerprint.is_some() && engine.policy_fingerprint != bound.policy_fingerprint {
        return changed(format!("the policyFingerprint of the context engine {:?} changed", engine.id));
    }
    let reason = match (binding.held_epoch(), &engine.epoch) {
        _ if engine.has_failed => return None,
        (held, wanted) if held == wanted.as_ref() => return None,
        (Some(held), Some(wanted)) if held.epoch == wanted.epoch => {
            "changed its projection fingerprint".into()
        }
        (Some(held), Some(wanted)) => {
            format!("changed its epoch from {:?} to {:?}", held.epoch, wanted.epoch)
        }
        (None, Some(wanted)) => {
            format!("is at epoch {:?}, for which the thread has no receipt", wanted.epoch)
        }
        (_, None) => "left thread_bootstrap mode, so its epoch is void".into(),
    };
    Some(("epoch_changed", format!("the context engine {reason}")))
}

/// Names only: a setting's value may be a secret.
fn setting_change(names: &[String]) -> Option<Cause> {
    (!names.is_empty())
        .then(|| ("setting_changed", format!("a pinned setting changed: {}", names.join(", "))))
}

/// A history that cannot be read is no cause to give up the one thread that has it.
fn rewind(binding: &Binding, history: History) -> Option<Cause> {
    let history = history.ok().filter(|history| !history.is_absent())?;
    let location = locate(binding.coverage()?, &mut Transcript::new(history)).ok()?;
    let reason = "the transcript was rewound or reset, and the thread remembers what was taken back";
    location.is_rewound.then(|| ("rewound", reason.into()))
}
