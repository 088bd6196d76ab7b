//! Any bytes give a plan, and a thread that received it is then owed nothing.
#![no_main]

use codex_continuity::projection::Budget;
use codex_continuity::thread::{
    Change, Opened, Outcome, Plan, PlanInput, PlanKind, Sent, Thread, plan_turn, settle_turn,
};
use codex_continuity::transcript::SessionFile;

fn plan(path: &std::path::Path, input: &PlanInput) -> Plan {
    match SessionFile::open(path, Default::default()) {
        Ok(mut file) => plan_turn(input, Ok(&mut file), None),
        Err(cause) => plan_turn(input, Err(cause), None),
    }
    .unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("codex-continuity-fuzz-{}.jsonl", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    let budget = Budget { max_context_tokens: Some(100 + bytes.len() % 400), ..Budget::default() };
    let mut input = PlanInput { prompt: "billing".into(), budget, ..PlanInput::default() };
    let first = plan(&path, &input);
    assert!(first.report.tokens.used <= first.report.tokens.budget);

    let outcome = Outcome { received: vec![first.text.clone()], answered: Some(false), ..Outcome::default() };
    let sent = Sent { claim: &first.claim, text: &first.text };
    let Change::Write(binding) = settle_turn(None, sent, &outcome, None, false).change else {
        panic!("a receipt was not recorded");
    };
    // What was left out would come back for a request that bears on it.
    input.budget.max_recall_tokens = Some(0);
    (input.thread, input.binding) = (Thread { id: String::new(), opened: Opened::Resumed }, Some(*binding));
    assert!(first.kind == PlanKind::Unavailable || plan(&path, &input).kind == PlanKind::Native);
    std::fs::remove_file(path).unwrap();
});
