import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { version } from "../package.json";
import { explainFound } from "../dist/openclaw/adapter/explanation.mjs";
import { describeThread, findMessages } from "../index.js";
import { Chat } from "./support/chat.ts";
import { ROOT, chain, fileOf, folder, header, lines, save } from "./support/files.ts";
import { assistant, chatter, filler, planNew, user, within } from "./support/messages.ts";

const run = (script, ...args) =>
  spawnSync(process.execPath, [`${ROOT}/dist/cli/${script}.mjs`, ...args], { encoding: "utf8" });
const explain = (...args) => run("main", "explain", ...args);
const messages = [
  user("The kiwi rule."),
  ...chatter(100),
  assistant("A kiwi aside."),
  ...chatter(100),
  user(`${filler(1, 900)} kiwi ${filler(2, 900)}`),
];
const { sessionFile } = fileOf(chain(messages));

test("it explains the decision, the budget and the picture, without colour in a pipe", () => {
  const { stdout, status } = explain(sessionFile, "--window", "4000", "--restricted");
  expect(stdout).toMatch(
    /^Decision {2}transient: .*\nPlan {6}projected: .*403 messages\nTokens {4}[\d,]+ of 2,000\n.*\nHistory {3}[█▒·]{64}\n/,
  );
  expect([status, stdout.includes("\x1b")]).toEqual([0, false]);
});

test("--print and --json give exactly what the library plans", () => {
  const plan = planNew(messages, within(500));
  const flags = [sessionFile, "--budget", "500", "--prompt", "Go on."];
  expect(explain(...flags, "--print").stdout).toBe(plan.promptText);
  expect(JSON.parse(explain(...flags, "--json").stdout)).toEqual(plan);
});

test("--find cuts its excerpt between characters, wherever lower case moves the text", () => {
  const file = fileOf(chain([user(`${"İ".repeat(100)} kiwi ${"😀".repeat(50)}`)])).sessionFile;
  expect(explain(file, "--find", "kiwi").stdout).toContain(`] ${"İ".repeat(39)} kiwi ${"😀".repeat(39)}\n`);
});

test("--find says what became of each message", () => {
  expect(explain(sessionFile, "--budget", "800", "--find", "KIWI").stdout.split("\n\n")[1]).toBe(
    `3 messages contain "KIWI"
  402 before the newest: sent whole
    [user] The kiwi rule.
  201 before the newest: left out; a request that bears on it recalls it
    [assistant] A kiwi aside.
  the newest message: sent in part, without the text
    [user] w293 w300 w307 w314 w321 w328 w335 w342 kiwi w62 w69 w76 w83 w90 w97 w104 w111 w118
`,
  );
});

test("the binding beside the file is used, and its broken invariants are shown", () => {
  const chat = new Chat([user("kiwi")]);
  chat.turn("one");
  const { sessionFile } = fileOf(chain(chat.history));
  const contextEngine = { engineId: "e", projection: { epoch: "stamped" } };
  writeFileSync(
    `${sessionFile}.codex-app-server.json`,
    `\ufeff${JSON.stringify({ ...chat.binding, contextEngine })}`,
  );
  expect(explain(sessionFile, "--find", "kiwi").stdout).toMatch(
    /resume: thread thread-1\nBinding .*no receipt[^]*native[^]*…=[^]*held by the thread/,
  );
  expect(explain(sessionFile, "--fresh").stdout).toMatch(/^Decision {2}start/);
});

test.each([
  ["0.1.0", "agents/main/agent/codex-continuity", (coverage) => coverage],
  ["0.2.0", "codex-continuity/threads", (coverage) => ({ version: 1, continuityRecord: { coverage } })],
])("coverage is found in the store of the plugin %s", (state, store, stored) => {
  const chat = new Chat([user("kiwi")]);
  const { coverage, ...host } = chat.turn("one").binding;
  for (const path of ["agents/main/sessions", store])
    mkdirSync(`${folder}/${state}/${path}`, { recursive: true });
  const session = save(lines([header(), ...chain(chat.history)]), `${state}/agents/main/sessions/s.jsonl`);
  save(JSON.stringify(host), `${state}/agents/main/sessions/s.jsonl.codex-app-server.json`);
  expect(explain(session).stdout).toMatch("was adopted");
  save(JSON.stringify(stored(coverage)), `${state}/${store}/thread-1.json`);
  expect(explain(session).stdout).toMatch("lacks nothing");
});

test("a search in the chat always answers, and lists only the newest messages", () => {
  const answer = assistant("Continuity report\n\nFound in 0 messages.", { model: "gateway-injected" });
  const history = [...chatter(100, 1), user("/continuity find mango"), answer];
  const found = (text) => explainFound(describeThread({ history }), findMessages(history, text)).split("\n");
  expect(found("mango")).toEqual(["Found in 0 messages."]);
  expect([found("Q")[0], found("Q").length]).toEqual(["Found in 100 messages. The newest 20:", 21]);
});

test("text cannot send control codes to the terminal", () => {
  const codes = "\x1b[2J\x9b\u202e\r";
  const { sessionFile } = fileOf(chain([user(codes)]));
  const binding = save(JSON.stringify({ threadId: codes }));
  const outputs = [
    explain(sessionFile, "--binding", binding, "--find", codes),
    explain(sessionFile, "--json"),
    explain(codes),
    run("demo", sessionFile),
  ];
  for (const { stdout, stderr } of outputs) expect(stdout + stderr).toMatch(/^([^\p{Cc}\u202e]|\n)+$/u);
});

test.each([
  [["--help"], 0, /^Usage/],
  [["--version"], 0, version],
  [["explain", sessionFile, "--budget", "10"], 1, /unavailable: the budget/],
  [["explain", save("plain text")], 1, /without a session header/],
  [[], 2, /see --help/],
  [["explain", "missing.jsonl"], 2, /missing.jsonl does not exist/],
  [["explain", "agent:main:main"], 2, /send \/continuity in the chat/],
  [["explain", save("SQLite format 3\0", "openclaw-agent.sqlite")], 2, /send \/continuity in the chat/],
  [["explain", sessionFile, "--time-zone", "Mars/Olympus"], 2, /IANA/],
  [["explain", sessionFile, "--budget", "8k"], 2, /--budget must be/],
  [["explain", sessionFile, "--json", "--print"], 2, /only one of/],
  [["explain", sessionFile, "--binding", save("{")], 2, /is not JSON/],
  [["explain", sessionFile, "--colour"], 2, /--colour/],
  [["explain", sessionFile, "--find", "mango"], 3, /0 messages/],
])("%j exits with %i", (args, status, said) => {
  const { stdout, stderr, status: code } = run("main", ...args);
  expect(code).toBe(status);
  expect(stdout + stderr).toMatch(said);
});

test("a later turn says what is left out, and what a request recalls", () => {
  const chat = new Chat([...chatter(50), assistant("A kiwi aside."), ...chatter(100).slice(100)]);
  const binding = save(JSON.stringify(chat.turn("ok", within(300)).binding));
  const ask = (prompt) =>
    explain(
      fileOf(chain(chat.history)).sessionFile,
      "--binding",
      binding,
      "--prompt",
      prompt,
      "--find",
      "kiwi",
    ).stdout;
  expect(ask("thanks")).toMatch(/native: .* lacks \d+ messages[^]*newest: left out/);
  expect(ask("And the kiwi?")).toMatch(/[1-9] recalled[^]*▓[^]*newest: recalled whole/);
});

test("the demonstration shows a recall and both reported bugs, on two screens", () => {
  const { stdout } = run("demo");
  const [opening, recall, smallTalk, restricted, catchUp, restoration, retry] = stdout
    .split(/^\d\. .*$/m)
    .slice(1);
  expect([opening.includes("billing-cold"), recall.includes("billing-cold")]).toEqual([false, true]);
  expect(smallTalk).toMatch(/native/);
  for (const turn of [restricted, catchUp, restoration, retry]) expect(turn).toMatch(/projected/);
  expect(stdout.split("\n").length).toBeLessThanOrEqual(70);
});
