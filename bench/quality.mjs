// npm run bench:quality -- DATA_FOLDER: what survives a projection, beside OpenClaw's.
// The folder holds session files (*.jsonl) and LoCoMo conversations (locomo-*.json).
import { randomBytes } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { planTurn } from "codex-continuity";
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
    const text = await project(history, "Where were we?", 8000);
    const last = essentials.every((essential) => text.includes(essential)) ? "with" : "without";
    return `${asks.filter((ask) => text.includes(ask)).length} of ${asks.length} in ${count(text) - count("Where were we?")} tokens, ${last} the last reply and any summary`;
  });
}

const questions = globSync(`${folder}/locomo-*.json`).flatMap((file) => {
  const data = JSON.parse(readFileSync(file, "utf8"));
  const turns = [];
  for (let session = 1; data[`session_${session}`]; session++) turns.push(...data[`session_${session}`]);
  const history = turns.map(({ speaker, text }) => ({
    role: speaker === data.speaker_a ? "user" : "assistant",
    content: text,
  }));
  const evidenceOf = (qa) =>
    turns.filter((turn) => qa.evidence?.includes(turn.dia_id)).map((turn) => turn.text.trim());
  const asked = data.qa
    .filter((qa) => qa.category !== 5)
    .map((qa) => ({ file, history, prompt: qa.question, evidence: evidenceOf(qa) }));
  return asked.filter(({ evidence }) => evidence.length > 0);
});
for (const [name, group] of [
  ...Map.groupBy(questions, ({ file }) => basename(file)),
  ["LoCoMo, all", questions],
]) {
  await row(`${name}: evidence recall at 4,000 tokens, ${group.length} questions`, async (project) => {
    let recall = 0;
    for (const { history, prompt, evidence } of group) {
      const text = await project(history, prompt, 4000);
      recall += evidence.filter((turn) => text.includes(turn)).length / evidence.length;
    }
    return percent(recall / group.length);
  });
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
