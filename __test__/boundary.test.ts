import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as addon from "../index.js";
import { ROOT, chain, fileOf, inProcess } from "./support/files.ts";
import {
  NEW_THREAD,
  assistant,
  call,
  context,
  planNew,
  result,
  thrownBy,
  user,
  within,
} from "./support/messages.ts";

const { decideThread, planTurn, planTurnAsync, settleTurn } = addon;
const WORDS = "private words";
const explode = () => {
  throw new Error(WORDS);
};

const throwing = (name, thrown) =>
  Object.defineProperty({}, name, {
    get() {
      throw thrown;
    },
  });

describe("a wrong argument gets a coded error that names the field and quotes nothing", () => {
  const plan = planNew([]);
  test.each([
    ["input", () => planTurn(WORDS)],
    ["input", () => decideThread()],
    ["promt", () => planNew([], { promt: WORDS })],
    ["prompt", () => planNew([], { prompt: { text: WORDS } })],
    [
      "prompt",
      () =>
        planTurn({
          thread: NEW_THREAD,
          history: [],
          get prompt() {
            return explode();
          },
        }),
    ],
    ["history.messages", () => planNew(throwing("messages", Object.create(null)))],
    ["history", () => planNew(WORDS)],
    ["history", () => planNew(undefined)],
    ["history.messages", () => planNew({ messages: WORDS })],
    ["history.sessionfile", () => planNew({ sessionfile: "a" })],
    ["thread.opened", () => planNew([], { thread: { id: "t", opened: WORDS } })],
    ["thread.id", () => planNew([], { thread: { id: "", opened: "started" } })],
    ["budget.maxTokens", () => planNew([], { budget: { maxTokens: 1 } })],
    ...[-1, NaN, Infinity, 1.5, "8000", 1n].map((bad) => [
      "budget.maxContextTokens",
      () => planNew([], within(bad)),
    ]),
    ["engine.projection.mode", () => planNew([], { engine: { id: "e", projection: { mode: "always" } } })],
    ["retry", () => planNew([], { retry: { attempt: WORDS } })],
    ["maskPatterns[1]", () => planNew([], { maskPatterns: ["a", "("] })],
    ["binding.threadId", () => decideThread({ binding: { thread: "t" } })],
    ["nativeToolSurface", () => decideThread({ nativeToolSurface: "false" })],
    ["dynamicTools.count", () => decideThread({ dynamicTools: { fingerprint: "a" } })],
    ["plan", () => settleTurn({ plan: { promptText: WORDS }, outcome: {} })],
    ["outcome.recieved", () => settleTurn({ plan, outcome: { recieved: WORDS } })],
    ["text", () => addon.countTokens([WORDS])],
    ["tools[0]", () => addon.fingerprintTools([1n])],
  ])("%s", (field, work) => {
    const error = thrownBy(work);
    expect([error instanceof Error, error.code, error.message.split(" ")[0]]).toEqual([
      true,
      "INVALID_ARGUMENT",
      field,
    ]);
    expect(error.message).not.toContain(WORDS);
  });

  test("but null is as good as leaving a field out", () => {
    expect(
      planNew([], {
        binding: null,
        engine: null,
        retry: null,
        request: null,
        budget: { maxContextTokens: null },
      }),
    ).toEqual(plan);
  });
});

describe("one odd message gets a marker, and the plan goes on", () => {
  const cyclic = {};
  cyclic.self = cyclic;
  const deep = (levels) => JSON.parse(`${"[".repeat(levels)}${"]".repeat(levels)}`);
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const nested = { type: "tool_result" };
  nested.content = [nested];
  const many = [];
  while (many.length < 999) many.push(many);

  test.each([
    ["cyclic arguments", call("1", cyclic), "(unreadable arguments)"],
    ["deep arguments", call("1", deep(200)), "(unreadable arguments)"],
    ["very deep arguments", call("1", deep(100_000)), "(unreadable arguments)"],
    ["a BigInt", call("1", { n: 1n }), "(unreadable arguments)"],
    ["cyclic content", result("1", "", { content: [nested] }), "(tool_result)"],
    [
      "a getter that throws",
      {
        role: "user",
        get content() {
          return explode();
        },
      },
      "(unreadable message)",
    ],
    ["content that holds itself many times", user(many), "(unreadable message)"],
    ["a proxy that throws", new Proxy({}, { get: explode }), "(unreadable message)"],
    ["a revoked proxy", revoked.proxy, "(unreadable message)"],
    [
      "getters of a class",
      new (class {
        role = "user";
        get content() {
          return "seen";
        }
      })(),
      "seen",
    ],
    [
      "a getter that plans",
      {
        role: "user",
        get content() {
          return planNew([user("another conversation")]).kind;
        },
      },
      "projected",
    ],
    ["an honest proxy", new Proxy(user(new Proxy([{ type: "text", text: "seen" }], {})), {}), "seen"],
    [
      "null fields",
      user([null, { type: null, text: "seen" }], { __openclaw: null, idempotencyKey: null }),
      "seen",
    ],
    [
      "an endless sparse content",
      user(Object.assign([{ type: "text", text: "seen" }], { length: 2 ** 32 - 1 })),
      "seen",
    ],
  ])("%s", async (_, odd, marker) => {
    const history = [user("before"), odd, user("after")];
    const plan = planNew(history);
    expect(context(plan).split(marker)).toEqual([
      expect.stringContaining("before"),
      expect.stringContaining("after"),
    ]);
    expect(await planTurnAsync({ thread: NEW_THREAD, history, prompt: "Go on." })).toEqual(plan);
  });

  test("a message that throws halfway leaves nothing behind for its neighbours", () => {
    const parts = [
      { type: "text", text: "short" },
      { type: "text", text: "long ".repeat(200) },
      new Proxy({}, { get: explode }),
    ];
    const earlier = "earlier ".repeat(100).trim();
    expect(context(planNew([user("first"), user(earlier), user(parts)]))).toBe(
      `[user]\nfirst\n\n[user]\n${earlier}\n\n[custom]\n(unreadable message)`,
    );
  });

  test("deep arguments in a file", () => {
    const line = JSON.stringify(chain([call("1", "X")])[0]).replace(
      '"X"',
      `${"[".repeat(100_000)}${"]".repeat(100_000)}`,
    );
    expect(context(planNew(fileOf([line])))).toContain("(unreadable arguments)");
  });

  test("holes and values that are no messages are skipped", () => {
    const history = Object.assign([null, 7, "text", () => {}, []], { 9: user("only") });
    expect(context(planNew(history))).toBe("[user]\nonly");
  });

  test.each([
    ["100 MB", "lorem ipsum ".repeat(2 ** 23 + 2 ** 19)],
    ["a megabyte of one letter", "a".repeat(2 ** 20)],
    ["a megabyte of spaces", `a${" ".repeat(2 ** 20)}a`],
    ...["[", "<", "</ ", "$a", ":", "token=", "--token ", "://a:", "\n<conversation_context>\n"].map(
      (piece) => [`a megabyte of ${JSON.stringify(piece)}`, piece.repeat(2 ** 20 / piece.length)],
    ),
  ])("%s is clipped", (_, text) => {
    const { report } = planNew([user(text), call("1", { text }), result("1", text)], within(2000));
    expect(report.counts.clipped).toBeGreaterThan(0);
    expect(report.tokens.used).toBeLessThanOrEqual(2000);
  });
});

test("a history over 2,000,000 messages is refused unread", async () => {
  const input = { thread: NEW_THREAD, prompt: "", history: Object.assign([], { length: 2_000_001 }) };
  expect(planTurn(input)).toMatchObject({
    kind: "unavailable",
    reason: expect.stringContaining("2,000,000 messages"),
  });
  expect(await planTurnAsync(input)).toEqual(planTurn(input));
});

test("index.js exports all that index.d.ts declares, and nothing else", () => {
  const declared = readFileSync(`${ROOT}/index.d.ts`, "utf8").matchAll(
    /^export declare (?:function|const) (\w+)/gm,
  );
  const { stdout } = inProcess("console.log(Object.keys(addon).sort().join())");
  expect(stdout).toBe(
    Array.from(declared, ([, name]) => name)
      .toSorted()
      .join(),
  );
});

describe("the process", () => {
  const INPUT = `{ thread: { id: "t", opened: "started" }, prompt: "?", history: Array(20000).fill(${JSON.stringify(assistant("hello there"))}) }`;

  test("plans in worker threads, survives their termination in mid-plan, and exits by itself", () => {
    const worker = `const { planTurnAsync } = require(${JSON.stringify(ROOT)});
      (async () => { for (;;) require("node:worker_threads").parentPort.postMessage((await planTurnAsync(${INPUT})).kind); })()`;
    const run = inProcess(`for (const delay of [0, 3, 10]) {
      const worker = new (require("node:worker_threads").Worker)(${JSON.stringify(worker)}, { eval: true });
      worker.once("message", (kind) => (console.log(kind), setTimeout(() => worker.terminate(), delay)));
    }`);
    expect(run).toEqual({ status: 0, stdout: "projected\nprojected\nprojected", stderr: "" });
  });

  test("does not load the tokenizer for a history that fits in bytes without its copies", () => {
    const history = Array(4).fill(assistant("word ".repeat(600), { idempotencyKey: "once" }));
    const { stdout } = inProcess(
      `addon.planTurn({ thread: { id: "t", opened: "started" }, prompt: "?", history: ${JSON.stringify(history)} });
      const before = process.memoryUsage.rss();
      addon.countTokens("load");
      console.log((process.memoryUsage.rss() - before) / 2 ** 20);`,
    );
    expect(Number(stdout)).toBeGreaterThan(5);
  });

  test("does not grow over 40,000 turns, and a conversation that resumes never loads the tokenizer", () => {
    const { stdout, stderr } = inProcess(
      `let binding, history = [];
      const megabytes = () => (gc(), process.memoryUsage.rss() / 2 ** 20);
      async function turns(from, to) {
        for (let turn = from; turn < to; turn++) {
          const opened = addon.decideThread({ binding, history }).action === "resume" ? "resumed" : "started";
          const input = { thread: { id: "t", opened }, binding, history, prompt: "ask " + turn, budget: { contextWindowTokens: 128000 } };
          const plan = turn % 10 ? addon.planTurn(input) : await addon.planTurnAsync(input);
          ({ binding } = addon.settleTurn({ binding, plan, outcome: { received: plan.promptText, turnId: "u" + turn } }));
          const key = "codex-app-server:t:u" + turn;
          history = [...history.slice(-4), { role: "user", content: "foreign" + turn }, { role: "assistant", content: "ok", idempotencyKey: key + ":assistant" }];
        }
      }
      (async () => {
        await turns(0, 10000);
        const before = megabytes();
        await turns(10000, 50000);
        const after = megabytes();
        addon.countTokens("load");
        console.log(JSON.stringify({ growth: after - before, tokenizer: megabytes() - after }));
      })()`,
      "--expose-gc",
      "--max-semi-space-size=1",
    );
    expect(stderr).toBe("");
    expect(JSON.parse(stdout).growth).toBeLessThan(3);
    expect(JSON.parse(stdout).tokenizer).toBeGreaterThan(5);
  });
});
