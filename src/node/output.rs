//! From the core's results to JavaScript.

use std::ops::Range;

use napi::bindgen_prelude::BufferSlice;
use serde::Serialize;
use serde_json::json;

use super::error::Result;
use super::js::{Js, Realm, Threw};
use crate::projection::utf16_length;
use crate::thread::{Plan, PlanKind};

/// `JSON.parse` builds objects several times faster than Node-API does.
pub fn from_json<'a>(realm: Realm<'a>, value: &impl Serialize) -> Result<Js<'a>> {
    let json = serde_json::to_string(value).expect("plain data");
    Ok(realm.ask("parse", json, ())?)
}

/// Beyond ASCII, Node decodes a long text several times faster than napi-rs does.
fn long_string<'a>(realm: Realm<'a>, text: &str) -> std::result::Result<Js<'a>, Threw> {
    if text.is_ascii() {
        return realm.string(text);
    }
    realm.ask("decode", BufferSlice::copy_from(realm.env, text)?, ())
}

/// A fault or a failure as `{ code, message }`.
pub fn coded(problem: &(impl Serialize + ToString)) -> serde_json::Value {
    json!({ "code": problem, "message": problem.to_string() })
}

pub fn plan<'a>(realm: Realm<'a>, plan: &Plan) -> Result<Js<'a>> {
    let units = |bytes: Range<usize>| utf16_length(&plan.text[bytes]);
    let (text_field, head) = match &plan.kind {
        PlanKind::Native => ("promptText", json!({ "kind": "native" })),
        PlanKind::Projected { context } => {
            let start = units(0..context.start);
            let range = start..start + units(context.clone());
            ("promptText", json!({ "kind": "projected", "contextRange": range }))
        }
        PlanKind::Unavailable => {
            ("fallbackPromptText", json!({ "kind": "unavailable", "reason": plan.report.reason }))
        }
    };
    let object = from_json(realm, &head)?;
    object.set(text_field, long_string(realm, &plan.text)?)?;
    object.set("report", from_json(realm, &plan.report)?)?;
    object.set("claim", realm.string(&serde_json::to_string(&plan.claim).expect("plain data"))?)?;
    Ok(object)
}
