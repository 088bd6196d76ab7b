// npm run bench:quality -- DATA_FOLDER: what survives a projection, beside OpenClaw's.
// The folder holds session files (*.jsonl) and LoCoMo conversations (locomo-*.json).
import { randomBytes } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { planTurn, recordCompaction, settleTurn } from "codex-continuity";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { conversation } from "./conversations.mjs";
import { openClawReader, projectWithOpenClaw } from "./openclaw.mjs";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Usage: npm run bench:quality -- DATA_FOLDER");

const count = (text) => countTokens(text, { disallowedSpecial: new Set() });
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const textOf = ({ content, summary }) =>
  summary ??
  (typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n")).trim();
const ours = (history, prompt, maxContextTokens) =>
  planTurn({ thread: { id: "new", opened: "started" }, history, prompt, budget: { maxContextTokens } })
    .promptText;
/** OpenClaw takes a token for four characters. */
const theirs = (history, prompt, tokens) => projectWithOpenClaw(history, prompt, 4 * tokens);
const row = async (measure, score) =>
  console.log(`| ${measure} | ${await score(theirs)} | ${await score(ours)} |`);

console.log("| Measure | OpenClaw | codex-continuity |\n|---|---|---|");

for (const file of globSync(`${folder}/*.jsonl`)) {
  const history = await openClawReader(file)();
  const texts = (...roles) =>
    history
      .filter(({ role }) => roles.includes(role))
      .map(textOf)
      .filter(Boolean);
  const [asks, essentials] = [
    texts("user"),
    [texts("assistant").at(-1), ...texts("compactionSummary", "branchSummary")],
  ];
  await row(`${basename(file)}, 8,000 tokens: user messages kept whole`, async (project) => {
    const sent = await project(history, "Where were we?", 8000);
    const text = sent.replaceAll("＄", "$");
    const last = essentials.every((essential) => text.includes(essential)) ? "with" : "without";
    return `${asks.filter((ask) => text.includes(ask)).length} of ${asks.length} in ${count(sent) - count("Where were we?")} tokens, ${last} the last reply and any summary`;
  });
}

/** LoCoMo's conversations. The files may lack times, so a dated one gets a session every ninth day. */
function locomo(file, { dated }) {
  const data = JSON.parse(readFileSync(file, "utf8"));
  const [turns, history] = [[], []];
  for (let session = 1; data[`session_${session}`]; session++) {
    for (const [minute, turn] of data[`session_${session}`].entries()) {
      const role = turn.speaker === data.speaker_a ? "user" : "assistant";
      const timestamp = dated ? Date.UTC(2023, 0, 9 * session, 14, minute) : undefined;
      turns.push(turn);
      history.push({ role, content: turn.text, timestamp });
    }
  }
  const evidenceOf = (qa) =>
    turns.filter((turn) => qa.evidence?.includes(turn.dia_id)).map((turn) => turn.text.trim());
  const questions = data.qa
    .filter((qa) => qa.category !== 5)
    .map((qa) => ({ prompt: qa.question, evidence: evidenceOf(qa) }))
    .filter(({ evidence }) => evidence.length > 0);
  return { history, questions };
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const shareIn = (text, evidence) => mean(evidence.map((turn) => Number(text.includes(turn))));
const files = globSync(`${folder}/locomo-*.json`).toSorted();
const overall = (groups) =>
  `${percent(mean(groups.flat()))} (${groups.map((group) => percent(mean(group))).join(", ")})`;

for (const dated of [false, true]) {
  await row(
    `LoCoMo${dated ? ", dated" : ""}: evidence on the opening turn, 4,000 tokens`,
    async (project) => {
      const groups = [];
      for (const { history, questions } of files.map((file) => locomo(file, { dated }))) {
        const score = async ({ prompt, evidence }) => shareIn(await project(history, prompt, 4000), evidence);
        groups.push(await Array.fromAsync(questions, score));
      }
      return overall(groups);
    },
  );
}

const repeat = (make) =>
  Array.from({ length: 600 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: make(index),
  }));
const scripts = {
  English: conversation(1000, "prose", 1),
  Chinese: conversation(1000, "CJK", 1),
  Thai: repeat((index) => `${index} ${"ช่วยสรุปรายงานการประชุมเมื่อวานนี้ให้หน่อยได้ไหม".repeat(12)}`),
  emoji: repeat((index) => `${index} ${"🧑‍🚀🦩🪐🫠".repeat(40)}`),
  hex: repeat(() => randomBytes(400).toString("hex")),
  base64: repeat(() => randomBytes(600).toString("base64")),
  "special tokens": repeat((index) => `${index} ${"<|endoftext|>".repeat(50)}`),
};
for (const [script, history] of Object.entries(scripts)) {
  await row(`${script}: share of a budget of 16,000 tokens used`, async (project) =>
    percent((count(await project(history, "Go on.", 16_000)) - count("Go on.")) / 16_000),
  );
}

/** One turn of a thread: what it is sent, and the binding and the history after it. */
function turn({ binding, history }, prompt, budget) {
  const thread = { id: "thread", opened: binding ? "resumed" : "started" };
  const plan = planTurn({ thread, binding, history, prompt, budget });
  const turnId = `turn-${history.length}`;
  const stored = (role, content, item) => ({
    role,
    content,
    idempotencyKey: `codex-app-server:thread:${turnId}:${item}`,
  });
  const after = [...history, stored("user", prompt, "prompt"), stored("assistant", "Sure.", "assistant")];
  const settled = settleTurn({
    binding,
    plan,
    outcome: { received: plan.promptText, turnId },
    history: after,
  });
  const added = count(plan.promptText) - count(prompt);
  return { text: plan.promptText, added, binding: settled.binding, history: after };
}

const OPENING = { maxContextTokens: 4000 };
const opened = (history) => turn({ history }, "ok, go on", OPENING);
const compacted = (history) => {
  const state = opened(history);
  return { history: state.history, binding: recordCompaction(state.binding), text: "" };
};
const STATES = {
  "at a later turn": [opened],
  "after a compaction, with the restoration": [compacted, OPENING],
  "one turn after a restoration of 4,000 tokens": [
    (history) => turn(compacted(history), "ok, go on", OPENING),
  ],
};

console.log("\n| Recall | Evidence in the thread | Mean tokens added |\n|---|---|---|");
for (const [name, [stateOf, budget]] of Object.entries(STATES)) {
  for (const dated of [false, true]) {
    const costs = [];
    const groups = files.map((file) => {
      const { history, questions } = locomo(file, { dated });
      const state = stateOf(history);
      return questions.map(({ prompt, evidence }) => {
        const { text, added } = turn(state, prompt, budget);
        costs.push(added);
        return shareIn(state.text + text, evidence);
      });
    });
    console.log(
      `| LoCoMo${dated ? ", dated," : ""} ${name} | ${overall(groups)} | ${mean(costs).toFixed(0)} |`,
    );
  }
}

/** Opens a thread before one of a session's requests, and lets it write the rest. Gives what each request adds. */
function replay(messages, start) {
  let { binding, history } = turn({ history: messages.slice(0, start) }, "ok, go on", {});
  const costs = [];
  for (const [index, message] of messages.entries()) {
    if (index < start || message.role !== "user") continue;
    const next = messages.findIndex(({ role }, at) => at > index && role === "user");
    const prompt = textOf(message);
    const plan = planTurn({ thread: { id: "thread", opened: "resumed" }, binding, history, prompt });
    const turnId = `replayed-${index}`;
    const written = messages.slice(index, next < 0 ? undefined : next).map((stored, at) => ({
      ...stored,
      idempotencyKey: `codex-app-server:thread:${turnId}:${at === 0 ? "prompt" : `item-${at}`}`,
    }));
    history = [...history, ...written];
    ({ binding } = settleTurn({ binding, plan, outcome: { received: plan.promptText, turnId }, history }));
    costs.push(count(plan.promptText) - count(prompt));
  }
  return costs;
}

console.log(
  "\n| Real next requests | With a recall | Mean tokens of a recall | Of a request |\n|---|---|---|---|",
);
for (const file of globSync(`${folder}/*.jsonl`)) {
  const messages = await openClawReader(file)();
  const half = messages.findIndex(({ role }, index) => role === "user" && index >= messages.length / 2);
  const costs = replay(messages, half);
  const recalls = costs.filter((cost) => cost > 0);
  console.log(
    `| ${basename(file)}, opened halfway | ${recalls.length} of ${costs.length} | ${mean(recalls).toFixed(0)} | ${mean(costs).toFixed(0)} |`,
  );
}
