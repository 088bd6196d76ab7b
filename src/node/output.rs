//! From the core's results to JavaScript.

use std::ops::Range;

use serde::Serialize;
use serde_json::json;

use super::bulk::{kept_messages, runs};
use super::error::Result;
use super::js::{Js, Realm};
use crate::projection::utf16_length;
use crate::thread::{Plan, PlanKind};

/// `JSON.parse` builds objects several times faster than Node-API does.
pub fn from_json<'a>(realm: Realm<'a>, value: &impl Serialize) -> Result<Js<'a>> {
    let json = serde_json::to_string(value).expect("plain data");
    Ok(realm.builtin("JSON", "parse", &[realm.string(&json)?])?)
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
    report.set("kept", kept_messages(realm, &plan.report.kept)?)?;
    report.set("omitted", runs(realm, &plan.report.omitted)?)?;
    object.set("report", report)?;
    object.set("claim", realm.string(&serde_json::to_string(&plan.claim).expect("plain data"))?)?;
    Ok(object)
}
