//! The host's binding record: our fields are read and written, and all others pass through untouched.

use serde_json::json;

use super::argument::Argument;
use super::bulk::stringify;
use super::error::Result;
use super::input::epoch;
use super::js::{Js, Realm};
use super::output::from_json;
use crate::thread::{Binding, BoundEngine, Coverage, Stored};

pub fn read_binding(binding: &Argument) -> Result<Binding> {
    let engine = |engine: &Argument| {
        Ok(BoundEngine {
            id: engine.field("engineId")?.string()?,
            policy_fingerprint: engine.optional("policyFingerprint", Argument::string)?,
            epoch: engine.optional("projection", epoch)?.flatten(),
        })
    };
    Ok(Binding {
        thread_id: binding.field("threadId")?.id()?,
        tools_fingerprint: binding.optional("dynamicToolsFingerprint", Argument::string)?,
        engine: binding.optional("contextEngine", engine)?,
        stored: read_coverage(binding.field("coverage")?.value),
    })
}

/// Storage can be corrupt, and that must not fail a turn.
pub fn read_coverage(coverage: Js) -> Stored {
    coverage.present().map_or(Stored::Nothing, |coverage| {
        stringify(coverage)
            .and_then(|json| Coverage::parse(&json))
            .map_or(Stored::Unreadable, Stored::Coverage)
    })
}

/// A shallow copy of `record`, if there is one, with our fields as `binding` has them.
pub fn write_binding<'a>(realm: Realm<'a>, record: Option<Js<'a>>, binding: &Binding) -> Result<Js<'a>> {
    let written = copy(realm, record)?;
    written.set("threadId", realm.string(&binding.thread_id)?)?;
    match &binding.stored {
        Stored::Coverage(coverage) => written.set("coverage", from_json(realm, coverage)?)?,
        _ => written.delete("coverage")?,
    }
    let before = written.property("contextEngine")?.present();
    if let Some(engine) = &binding.engine {
        written.set("contextEngine", write_engine(realm, before, engine)?)?;
    }
    Ok(written)
}

fn write_engine<'a>(realm: Realm<'a>, before: Option<Js<'a>>, engine: &BoundEngine) -> Result<Js<'a>> {
    let written =
        copy(realm, Some(before.map_or_else(|| from_json(realm, &json!({ "schemaVersion": 1 })), Ok)?))?;
    written.set("engineId", realm.string(&engine.id)?)?;
    if let Some(policy) = &engine.policy_fingerprint {
        written.set("policyFingerprint", realm.string(policy)?)?;
    }
    if Argument::new("contextEngine", written).optional("projection", epoch)?.flatten() == engine.epoch {
        return Ok(written);
    }
    written.delete("projection")?;
    if let Some(held) = &engine.epoch {
        let projection = from_json(
            realm,
            &json!({ "schemaVersion": 1, "mode": "thread_bootstrap", "epoch": held.epoch }),
        )?;
        if let Some(fingerprint) = &held.fingerprint {
            projection.set("fingerprint", realm.string(fingerprint)?)?;
        }
        written.set("projection", projection)?;
    }
    Ok(written)
}

pub fn copy<'a>(realm: Realm<'a>, object: Option<Js<'a>>) -> Result<Js<'a>> {
    let arguments: Vec<_> = [realm.object()?].into_iter().chain(object).collect();
    Ok(realm.builtin("Object", "assign", &arguments)?)
}
