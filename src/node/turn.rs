//! The rules behind the turn object. Only `openclaw/adapter/addon.mts` calls these, and it declares their types.

use napi::Error;
use napi::bindgen_prelude::External;
use napi_derive::napi;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::turn::{
    self, BindingSigns, HostEnding, HostText, Limits, Milestone, Notification, Run, Sent, Watch,
};

/// The error's status becomes its `code`.
type Result<T> = napi::Result<T, &'static str>;

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data")
}

fn read_sizes<T: DeserializeOwned>(json: &str) -> Result<T> {
    let message = "budget, usage, images and compactionReserveTokens take whole numbers of 0 or more";
    serde_json::from_str(json).map_err(|_| Error::new("INVALID_ARGUMENT", message))
}

/// A stored run that is damaged is as good as none.
fn read_run(json: &str) -> Option<Run> {
    serde_json::from_str(json).ok()
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn new_watch() -> External<Watch> {
    External::new(Watch::default())
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn follow(watch: &mut External<Watch>, thread_id: String, text: Option<String>, prompt: Option<String>) {
    watch.follow(&thread_id, text.zip(prompt).map(|(text, prompt)| Sent { text, prompt }));
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn observe(watch: &mut External<Watch>, method: String, params: String) -> Option<&'static str> {
    match watch.observe(Notification::read(&method, &params)?)? {
        Milestone::Receipt => Some("receipt"),
        Milestone::End => Some("end"),
    }
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn usage(watch: &External<Watch>, thread_id: String) -> String {
    to_json(&watch.usage(&thread_id))
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn outcome(watch: &External<Watch>, turn_id: Option<String>, has_error: bool) -> String {
    let ending = match &turn_id {
        Some(turn_id) => HostEnding::Accepted { turn_id },
        None if has_error => HostEnding::Failed,
        None => HostEnding::Unknown,
    };
    to_json(&watch.outcome(ending))
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn budget(limits: String) -> Result<String> {
    Ok(to_json(&read_sizes::<Limits>(&limits)?.budget()))
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn estimate_tokens(text: String) -> Result<f64> {
    Ok(read_sizes::<HostText>(&text)?.tokens() as f64)
}

/// The start and the end, in UTF-16 units.
#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn envelope_range(input: String, prompt: String) -> Vec<u32> {
    let range = turn::envelope_range(&input, &prompt);
    [range.start, range.end].map(|offset| input[..offset].encode_utf16().count() as u32).into()
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn is_attached(is_pending: bool, host_pins_tools: bool, has_had_turn: bool) -> bool {
    BindingSigns { is_pending, host_pins_tools, has_had_turn }.mean_attached()
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn run_after(last: String, run_id: String, prompt: String) -> String {
    to_json(&Run::after(read_run(&last), &run_id, &prompt))
}

#[napi(namespace = "turnRules", catch_unwind, skip_typescript)]
pub fn accepted_run(run: String, thread_id: String, turn_id: String) -> String {
    to_json(&read_run(&run).map(|run| run.accepted(&thread_id, &turn_id)))
}
