// npm run bench -- [SESSION.jsonl ...]: the public API beside OpenClaw's published functions, in milliseconds.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename } from "node:path";
import { AIMessage, HumanMessage, trimMessages } from "@langchain/core/messages";
import * as addon from "codex-continuity";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { STYLES, conversation, generate, request, writeSession } from "./conversations.mjs";
import { openClawReader, projectWithOpenClaw } from "./openclaw.mjs";
import { figure, race, table } from "./timing.mjs";

const TOKENS = 64_000;
const NEW = { id: "thread", opened: "started" };
const folder = mkdtempSync(`${tmpdir()}/codex-continuity-bench-`);
process.on("exit", () => rmSync(folder, { recursive: true }));

const count = (text) => countTokens(text, { disallowedSpecial: new Set() });
const input = (history, prompt) => ({ thread: NEW, history, prompt, budget: { maxContextTokens: TOKENS } });
const plan = (history, prompt) => addon.planTurn(input(history, prompt));
const times = (ratio) => `${figure(ratio)}×`;
const megabytes = (file) => `${figure(statSync(file).size / 1e6)} MB`;
const roundsFor = (messages) => Math.max(3, Math.min(201, Math.round(40_000 / messages)));

/** `read` gives OpenClaw its messages. "Bounded" is its projection of the size of ours, and one count. */
function contenders(sample, read = ({ history }) => history) {
  const size = plan(sample, "Go on.").promptText.length;
  const project = async (turn) => projectWithOpenClaw(await read(turn), turn.prompt, size);
  return {
    ours: ({ history, prompt }) => plan(history, prompt),
    bounded: async (turn) => count(await project(turn)),
    plain: project,
  };
}

/** LangChain recounts the whole list for each message that it drops, so only small sizes finish. */
async function langChain(history) {
  const text = ({ content }) =>
    typeof content === "string" ? content : (content[0].text ?? JSON.stringify(content[0].arguments));
  const messages = history.map(
    (message) => new (message.role === "user" ? HumanMessage : AIMessage)(text(message)),
  );
  const tokenCounter = (list) => list.reduce((sum, message) => sum + count(message.content), 0);
  const start = performance.now();
  await trimMessages(messages, { maxTokens: TOKENS, strategy: "last", tokenCounter });
  return performance.now() - start;
}

async function newThreads() {
  const columns = ["Case", "Text", "Ours", "OpenClaw, bounded", "Gain", "OpenClaw, plain", "LangChain"];
  const row = table("New thread", ...columns);
  const report = (name, style, { ours, bounded, plain }, other) =>
    row(name, style, ours, bounded, times(bounded / ours), plain, other);
  for (const length of [40, 1000, 10_000, 100_000]) {
    for (const style of STYLES) {
      const history = conversation(length, style, 0);
      const unseen = (round) => ({
        history: length > 10_000 ? history : conversation(length, style, round + 1),
        prompt: request(style, round),
      });
      const result = await race(roundsFor(length), contenders(history), unseen);
      const name = `Array of ${figure(length)}`;
      report(name, style, result, length <= 1000 ? await langChain(history) : undefined);
      if (length === 1000) report(`${name}, again`, style, await typicalAgain(length, style));
      if (length >= 10_000) await fromFile(writeSession(`${folder}/new.jsonl`, history), style, report);
    }
  }
  for (const file of process.argv.slice(2)) {
    const history = await openClawReader(file)();
    await fromFile(file, basename(file), report);
    report(`Array of ${figure(history.length)}, again`, basename(file), await again(history, "prose"));
  }
}

/** Each round has one more exchange and another request. */
function again(history, style, seed = 0) {
  const grow = (round) => {
    history = [...history, ...conversation(4, style, 5000 + seed + round)];
    return { history, prompt: request(style, seed + round) };
  };
  return race(30, contenders(history), grow);
}

/** Our 30 rounds take so little time that one hiccup can decide them. So five conversations race, and the middle gain counts. */
async function typicalAgain(length, style) {
  const results = [];
  for (const seed of [1000, 1100, 1200, 1300, 1400])
    results.push(await again(conversation(length, style, seed), style, seed));
  return results.toSorted((a, b) => a.bounded / a.ours - b.bounded / b.ours)[2];
}

async function fromFile(sessionFile, style, report) {
  const turn = (round) => ({
    history: { sessionFile },
    prompt: request(STYLES.includes(style) ? style : "prose", round),
  });
  const rounds = statSync(sessionFile).size > 5e7 ? 6 : 30;
  const result = await race(rounds, contenders({ sessionFile }, openClawReader(sessionFile)), turn);
  report(`File of ${megabytes(sessionFile)}`, style, result);
}

/** A binding that holds `history`, and the messages that its turn adds. */
function bootstrap(history) {
  const sent = plan(history, "Go on.");
  const { binding } = addon.settleTurn({
    plan: sent,
    outcome: { received: sent.promptText, turnId: "first" },
  });
  const mirrored = (role, item) => ({
    role,
    content: "Go on.",
    idempotencyKey: `codex-app-server:thread:first:${item}`,
  });
  return { binding, turn: [mirrored("user", "prompt"), mirrored("assistant", "assistant")] };
}

function resume(binding, history) {
  const { threadId } = addon.decideThread({ binding, history });
  const sent = addon.planTurn({
    thread: { id: threadId, opened: "resumed" },
    binding,
    history,
    prompt: "And now?",
  });
  if (sent.kind !== "native") throw new Error(`not up to date: ${sent.report.reason}`);
  return addon.settleTurn({ binding, plan: sent, outcome: { received: sent.promptText, turnId: "second" } });
}

async function resumes() {
  const row = table(
    "Up-to-date resume: decide, plan and settle",
    "Messages",
    "Array",
    "File",
    "OpenClaw's read of the file",
    "Gain",
  );
  for (const length of [100, 10_000, 100_000]) {
    const earlier = conversation(length, "prose", 1);
    const { binding, turn } = bootstrap(earlier);
    const [history, sessionFile] = [
      [...earlier, ...turn],
      writeSession(`${folder}/resume.jsonl`, earlier, turn),
    ];
    const { array, file } = await race(2001, {
      array: () => resume(binding, history),
      file: () => resume(binding, { sessionFile }),
    });
    const { read } = await race(3, { read: openClawReader(sessionFile) });
    row(`${figure(length)} (${megabytes(sessionFile)})`, array, file, read, times(read / file));
  }
}

async function otherCalls() {
  const row = table("Other calls", "Call", "40 messages", "10,000 messages");
  const [small, large] = await Array.fromAsync([40, 10_000], (length) => {
    const history = conversation(length, "prose", 2);
    const sessionFile = writeSession(`${folder}/other.jsonl`, history);
    const [{ binding }, text] = [bootstrap(history), JSON.stringify(history)];
    const tools = history
      .slice(0, 1000)
      .map((_, index) => ({ name: `tool-${index}`, inputSchema: { type: "object" } }));
    return race(11, {
      "`planTurnAsync`, array": () => addon.planTurnAsync(input(history, "Go on.")),
      "`continuityMessages`": () => addon.continuityMessages(history),
      "`findMessages`": () => addon.findMessages(history, "release"),
      "`countTokens`, all of it as JSON": () => addon.countTokens(text),
      "`fingerprintTools`, 40 and 1,000 tools": () => addon.fingerprintTools(tools),
      "`splitBinding`, `mergeBinding` and `checkBinding`": () =>
        addon.checkBinding(addon.mergeBinding(...Object.values(addon.splitBinding(binding)))),
      "`codex-continuity explain`, with Node's start": () =>
        execFileSync(process.execPath, [
          `${import.meta.dirname}/../dist/cli/main.mjs`,
          "explain",
          sessionFile,
        ]),
    });
  });
  for (const call of Object.keys(small)) row(call, small[call], large[call]);
}

function wholeProcess() {
  const row = table(
    "In a process of its own",
    "Case",
    "Time",
    "Longest pause of the event loop",
    "Memory added, MB",
  );
  const huge = writeSession(`${folder}/huge.jsonl`, generate(456_000, "prose", 3));
  const cases = {
    "`require`": ["require"],
    "Loading the tokenizer": ["tokenizer"],
    [`\`planTurnAsync\`, file of ${megabytes(huge)}`]: ["async", huge],
    "From its abort to its rejection": ["abort", huge],
  };
  for (const [name, task] of Object.entries(cases)) {
    const runs = Array.from({ length: 5 }, () =>
      JSON.parse(execFileSync(process.execPath, [`${import.meta.dirname}/process.mjs`, ...task])),
    );
    const median = (field) => runs.map((run) => run[field]).toSorted((a, b) => a - b)[2];
    row(name, median("ms"), median("stall"), median("mb"));
  }
}

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}. Median milliseconds; context of ${figure(TOKENS)} tokens.`,
);
await newThreads();
await resumes();
await otherCalls();
wholeProcess();
