//! From the core's results to JavaScript.

use std::ops::Range;

use serde::Serialize;
use serde_json::json;

use super::error::Result;
use super::js::{Js, Realm};
use crate::projection::utf16_length;
use crate::thread::{Plan, PlanKind};

/// `JSON.parse` builds objects several times faster than Node-API does.
pub fn from_json<'a>(realm: Realm<'a>, value: &impl Serialize) -> Result<Js<'a>> {
    let json = serde_json::to_string(value).expect("plain data");
    Ok(realm.ask("parse", json, ())?)
}

/// A fault or a failure as `{ code, message }`.
pub fn coded(problem: &(impl Serialize + ToString)) -> serde_json::Value {
    json!({ "code": problem, "message": problem.to_string() })
}

pub fn plan<'a>(realm: Realm<'a>, plan: &Plan) -> Result<Js<'a>> {
    let units = |bytes: Range<usize>| utf16_length(&plan.text[bytes]);
    let (text_field, head) = match plan.kind {
        PlanKind::Native => ("promptText", json!({ "kind": plan.kind })),
        PlanKind::Projected => {
            let start = units(0..plan.context().start);
            let range = start..start + units(plan.context());
            ("promptText", json!({ "kind": plan.kind, "contextRange": range }))
        }
        PlanKind::Unavailable => {
            ("fallbackPromptText", json!({ "kind": plan.kind, "reason": plan.report.reason }))
        }
    };
    let object = from_json(realm, &head)?;
    object.set(text_field, realm.string(&plan.text)?)?;
    let report = from_json(realm, &plan.report)?;
    let kept = plan.report.kept.iter().map(|kept| {
        json!({ "source": kept.place.source, "age": kept.place.age, "start": kept.range.start, "end": kept.range.end,
            "clipped": kept.clipped, "attachments": kept.attachments, "attachable": kept.attachable })
    });
    report.set("kept", from_json(realm, &Vec::from_iter(kept))?)?;
    report.set("omitted", from_json(realm, &plan.report.omitted)?)?;
    object.set("report", report)?;
    object.set("claim", realm.string(&serde_json::to_string(&plan.claim).expect("plain data"))?)?;
    Ok(object)
}
