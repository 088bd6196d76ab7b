import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { REGISTER, startMay } from "./rig/may.mjs";
import { SCENARIOS, faultsOf } from "./scenarios.mjs";

/** The first thing that goes wrong without the addon. It shows that each test can fail. */
const STOCK_FAULTS = {
  "plain turns": undefined,
  "a restricted turn between normal ones": "turn 2 lacks U1 A1",
  "several restricted turns in a row": "turn 2 lacks U1 A1",
  "a restricted first turn": "turn 2 lacks U1 A1",
  "a turn with no tools": "turn 2 lacks U1 A1",
  "changed tools": "turn 2 lacks U1 A1",
  "a deleted rollout": "turn 2 lacks U1 A1",
  "a deleted rollout, with an engine": "turn 2 lacks U1 A1",
  "a failed resume": "turn 2 lacks U1 A1",
  "a failed resume, with an engine": "turn 2 lacks U1 A1",
  "a restricted turn, with an engine": "turn 3 lacks U2 A2",
  "a per-turn engine": "turn 2 repeats U1 A1",
  "an engine that is removed": "turn 2 lacks U1 A1",
  "an engine that changes epoch": undefined,
  "an engine that throws": "turn 2 lacks U1 A1",
  "overflow as a turn/start error": "turn 2 fails",
  "overflow as a turn/start error, with an engine": "turn 2 lacks U1 A1",
  "overflow as a failed turn": "turn 2 fails",
  "overflow as a failed turn, with an engine": "turn 2 fails",
  "a new thread whose first turn/start fails": "turn 3 lacks U1 A1",
  "a new thread whose first turn/start fails, with an engine": "turn 3 lacks U1 A1",
  "Codex killed before its receipt": "turn 3 lacks U2",
  "Codex killed before a new thread's receipt, with an engine": "turn 3 lacks U1 A1 U2",
  "a turn that ran a tool": "turn 3 lacks U1 A1 A0 U2 A2",
  "two conversations at once": "turn 2 lacks U1 A1",
};

describe("May with the addon: the model gets every message once", () => {
  let host;
  before(async () => (host = await startMay({ execArgv: REGISTER })));
  after(() => host.stop());

  for (const name of Object.keys(SCENARIOS)) {
    test(name, async () => assert.deepEqual(await faultsOf(name, host), []));
  }
});

describe("May as it is", () => {
  let host;
  before(async () => (host = await startMay()));
  after(() => host.stop());

  for (const [name, fault] of Object.entries(STOCK_FAULTS)) {
    test(`${name}: ${fault ?? "nothing is lost"}`, async () =>
      assert.equal((await faultsOf(name, host))[0], fault));
  }
});
