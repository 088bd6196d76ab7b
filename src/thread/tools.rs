//! The tool catalogue that pins a thread.

use serde_json::Value;
use sha2::{Digest, Sha256};

const NO_TOOLS: &str = "[]";
/// OpenClaw keeps a thread whose tools differ only in these.
const IGNORED_FIELDS: [&str; 3] = ["description", "deferLoading", "namespace"];

#[derive(Clone, Debug)]
pub struct Tools {
    pub fingerprint: String,
    pub count: usize,
}

/// The same for the same tools, in any order of tools and of keys.
pub fn fingerprint_tools(tools: Vec<Value>) -> String {
    if tools.is_empty() {
        return NO_TOOLS.into();
    }
    let canonical = |mut tool: Value| {
        if let Some(fields) = tool.as_object_mut() {
            fields.retain(|name, _| !IGNORED_FIELDS.contains(&name.as_str()));
        }
        tool.sort_all_objects();
        tool.to_string()
    };
    let mut tools: Vec<String> = tools.into_iter().map(canonical).collect();
    tools.sort_unstable();
    hashed(&format!("[{}]", tools.join(",")))
}

pub(super) fn means_no_tools(fingerprint: &str) -> bool {
    fingerprint == NO_TOOLS || fingerprint == hashed(NO_TOOLS)
}

/// The form in which newer OpenClaw releases store a fingerprint.
fn hashed(text: &str) -> String {
    format!("sha256:{}", String::from_iter(Sha256::digest(text).iter().map(|byte| format!("{byte:02x}"))))
}
