// The session-file reader against OpenClaw's own, on generated trees.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { planTurn } from "../../index.js";
import { openclawFolder } from "./rig/install.mjs";
import { NEWEST } from "./rig/releases.mjs";
import { scratchFolder } from "./rig/scratch.mjs";

const { buildSessionContext } = await import(`${openclawFolder(NEWEST)}/dist/plugin-sdk/agent-sessions.js`);

const text = (words) => [{ type: "text", text: words }];
const message = (fields) => ({ type: "message", message: fields });
const KINDS = [
  (id) => message({ role: "user", content: id }),
  (id) => message({ role: "assistant", content: text(id) }),
  (id) =>
    message({ role: "assistant", content: [{ type: "toolCall", id, name: "bash", arguments: { id } }] }),
  (id, other) => message({ role: "toolResult", toolCallId: other, toolName: "bash", content: text(id) }),
  (id) => message({ role: "bashExecution", command: id, output: "", excludeFromContext: true }),
  (id) => ({ type: "custom_message", customType: "note", content: id, display: true }),
  (id, other) => ({ type: "branch_summary", summary: id, fromId: other }),
  (id, other) => ({ type: "compaction", summary: id, firstKeptEntryId: other, tokensBefore: 1 }),
  (_, other) => ({ type: "reset", reason: "new", firstKeptEntryId: other }),
  () => ({ type: "reset", reason: "new" }),
  () => ({ type: "model_change", provider: "openai", modelId: "gpt" }),
];

/** Mostly the entry before, so that paths are long. */
const stepsBack = fc.oneof({ weight: 5, arbitrary: fc.constant(1) }, fc.integer({ min: 1, max: 6 }));
const kind = fc.oneof({ weight: 2, arbitrary: fc.nat(3) }, fc.nat(KINDS.length - 1));
const trees = fc.array(fc.tuple(kind, stepsBack, fc.integer({ min: 1, max: 6 })), {
  maxLength: 25,
  size: "max",
});

const plan = (history) => planTurn({ thread: { id: "new", opened: "started" }, history, prompt: "Go on." });

/** Only a file shows that a reply fell off the branch. The note that says so moves every offset in the plan. */
const LOST_REPLY = " (was answered, but the answer is lost)";

test("a file gives the plan of the array that OpenClaw builds from it", async () => {
  const sessionFile = `${scratchFolder("oracle")}/session.jsonl`;
  const idOf = (index) => (index < 0 ? null : `e${index}`);
  const isSame = (steps) => {
    const entries = steps.map(([kind, parent, other], index) => ({
      ...KINDS[kind](idOf(index), idOf(Math.max(0, index - other))),
      id: idOf(index),
      parentId: idOf(index - parent),
      timestamp: "2027-01-01T00:00:00.000Z",
    }));
    const lines = [{ type: "session", version: 4, id: "session" }, ...entries].map((line) =>
      JSON.stringify(line),
    );
    fs.writeFileSync(sessionFile, `${lines.join("\n")}\n`);
    const fromFile = plan({ sessionFile });
    const fromArray = plan(buildSessionContext(entries).messages);
    assert.equal(fromFile.promptText.replaceAll(LOST_REPLY, ""), fromArray.promptText);
    if (!fromFile.promptText.includes(LOST_REPLY)) assert.deepEqual(fromFile, fromArray);
  };
  await fc.assert(fc.property(trees, isSame), { seed: 1, numRuns: 5000 });
});
