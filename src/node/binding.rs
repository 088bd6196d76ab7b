//! The host's binding record: our fields are read and written, and all others pass through untouched.

use serde_json::json;

use super::argument::Argument;
use super::error::Result;
use super::js::{Js, Realm};
use super::output::from_json;
use crate::coverage::Coverage;
use crate::thread::{Binding, BoundEngine, Epoch, Stored};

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

pub fn epoch(projection: &Argument) -> Result<Option<Epoch>> {
    let fingerprint = projection.optional("fingerprint", Argument::string)?;
    Ok(projection.optional("epoch", Argument::string)?.map(|epoch| Epoch { epoch, fingerprint }))
}

/// Storage can be corrupt, and that must not fail a turn.
pub fn read_coverage(coverage: Js) -> Stored {
    coverage.present().map_or(Stored::Nothing, |coverage| {
        coverage
            .stringify()
            .and_then(|json| Coverage::parse(&json))
            .map_or(Stored::Unreadable, |coverage| Stored::Coverage(Box::new(coverage)))
    })
}

/// A shallow copy of `record`, if there is one, with our fields as `binding` has them.
pub fn write_binding<'a>(realm: Realm<'a>, record: Option<Js<'a>>, binding: &Binding) -> Result<Js<'a>> {
    let written = record.map_or_else(|| realm.object(), Js::copy)?;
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
    let written = match before {
        Some(before) => before.copy()?,
        None => from_json(realm, &json!({ "schemaVersion": 1 }))?,
    };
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
