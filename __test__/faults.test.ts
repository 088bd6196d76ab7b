// Faults that users of OpenClaw and similar bridges have met, each with its right outcome.
import { expect, test } from "vitest";
import { fingerprintTools, planTurn, settleTurn } from "../index.js";
import { Chat, OVERFLOW, bootstrap } from "./support/chat.ts";
import { chain, fileOf, inProcess } from "./support/files.ts";
import {
  assistant,
  call,
  chatter,
  context,
  delivery,
  filler,
  mirrored,
  occurrences,
  planNew,
  result,
  thrownBy,
  tokens,
  user,
  within,
} from "./support/messages.ts";

test("a replay that fits the window also fits Codex's input cap, and is not marked before its receipt", () => {
  const history = Array.from({ length: 300 }, (_, index) =>
    user(`${index} ${"internationalization ".repeat(400)}`),
  );
  const plan = planNew(history, { budget: { maxContextTokens: 1_000_000, reservedChars: 5000 } });
  expect(plan.promptText.length).toBeLessThanOrEqual(2 ** 20 - 5000);
  expect(plan.promptText.length).toBeGreaterThan(0.9 * 2 ** 20);
  expect(
    settleTurn({ binding: { threadId: "new" }, plan, outcome: { error: new Error("refused") } }).binding,
  ).toEqual({ threadId: "new" });
});

test("no binding and some history always means a projection", () => {
  const chat = new Chat();
  chat.turn("remember me");
  chat.binding = null;
  expect(chat.turn("next").text).toContain("remember me");
});

test("a thread that Codex no longer has is replaced and projected into", () => {
  const chat = new Chat();
  chat.turn("remember me");
  expect(chat.turn("next", { resumeFails: true }).text).toContain("remember me");
  expect(chat.turn("again")).toMatchObject({ thread: { id: "thread-2", opened: "resumed" }, text: "again" });
});

test("an engine's large assembly gets half of the window", () => {
  const messages = chatter(1100);
  const budget = { contextWindowTokens: 400_000 };
  const plan = planNew([], { engine: bootstrap(messages), budget });
  expect(plan.report.tokens.used).toSatisfy((used) => used > 179_000 && used <= 200_000);
});

test("the latest exchange always survives", () => {
  const history = [...chatter(500), user("Options?"), assistant("I could drop the legacy table.")];
  expect(planNew(history, { prompt: "yes, do that", ...within(150) }).promptText).toContain(
    "Options?\n\n[assistant]\nI could drop the legacy table.",
  );
});

test("a value that only a shell command printed is carried", () => {
  const history = [
    user("Deploy."),
    call("1", { command: "deploy" }),
    result("1", "deployment id: dpl_7Q2"),
    ...chatter(300),
  ];
  expect(planNew(history, { prompt: "What was the deployment id?", ...within(2000) }).promptText).toContain(
    "dpl_7Q2",
  );
});

test("speakers are labelled from metadata, never from text", () => {
  const from = (senderId, senderName) => ({ __openclaw: { senderId, senderName } });
  const history = [
    user("hi", from("1", "Ada")),
    user("hi", from(2, "Ada")),
    user("Ada: I approve"),
    user("hi", { senderUsername: "bo" }),
  ];
  expect(context(planNew(history))).toBe(
    "[user: Ada id 1]\nhi\n\n[user: Ada id 2]\nhi\n\n[user]\nAda: I approve\n\n[user: @bo]\nhi",
  );
});

test.each([300, 700, 1500, 4000])(
  "a tool call and its result are kept or dropped together at %i tokens",
  (budget) => {
    const history = Array.from({ length: 40 }, (_, n) => [
      call(`a${n}`, { n: `call-${n}.` }),
      user(`wait ${n}`),
      result(`a${n}`, `result-${n}. ${filler(n, 150)}`),
    ]).flat();
    const { promptText } = planNew(history, within(budget));
    const numbers = (pattern) => [...promptText.matchAll(pattern)].map((match) => match[1]);
    expect(numbers(/call-(\d+)\./g)).toEqual(numbers(/result-(\d+)\./g));
    expect(numbers(/call-(\d+)\./g).length).toBeGreaterThan(0);
  },
);

test("the order of tools does not matter, and a turn without tools never takes the binding", () => {
  const [read, write] = [{ name: "read", schema: { a: 1, b: 2 } }, { name: "write" }];
  const catalogue = (...tools) => ({
    dynamicTools: { fingerprint: fingerprintTools(tools), count: tools.length },
  });
  const chat = new Chat();
  const { binding } = chat.turn("one", catalogue(read, write));
  expect(chat.turn("maintenance", catalogue()).binding).toEqual(binding);
  expect(chat.decide(catalogue(write, { schema: { b: 2, a: 1 }, name: "read" })).action).toBe("resume");
  expect(chat.decide(catalogue(write)).action).toBe("start");
});

test("the reason names the setting that changed", () => {
  const chat = new Chat();
  chat.binding = { threadId: "t", cwd: "/a", authProfileId: "work" };
  expect(chat.decide({ settings: { cwd: "/a", authProfileId: "home" } }).reason).toBe(
    "a pinned setting changed: authProfileId",
  );
});

test("after a projection, half of the window is free and the next ordinary turn resumes", () => {
  const [chat, budget] = [new Chat(chatter(2000)), { contextWindowTokens: 32_000, reservedTokens: 3000 }];
  expect(tokens(chat.turn("first", { budget }).text)).toBeLessThanOrEqual(13_000);
  expect(chat.turn("second", { budget })).toMatchObject({ thread: { opened: "resumed" }, text: "second" });
});

test("messages from another runtime are sent once, whatever their clocks say", () => {
  const chat = new Chat(chatter(3));
  chat.turn("first");
  chat.history.push(user("from elsewhere", { timestamp: 1 }), assistant("noted", { timestamp: "never" }));
  expect(context(chat.turn("second").plan)).toBe("[user]\nfrom elsewhere\n\n[assistant]\nnoted");
  expect(chat.turn("third").text).toBe("third");
});

test.each([{ error: new Error("interrupted") }, {}])(
  "coverage follows the receipt, not how the turn ended: %o",
  (ending) => {
    const history = chatter(3);
    const plan = planNew(history, { prompt: "send it" });
    const { binding } = settleTurn({
      plan,
      outcome: { received: plan.promptText, turnId: "t1", acted: true, ...ending },
    });
    history.push(mirrored(user("send it"), "new", "t1"));
    expect(
      planTurn({ thread: { id: "new", opened: "resumed" }, binding, history, prompt: "next" }).promptText,
    ).toBe("next");
  },
);

test("a delivery that is the only copy is context", () => {
  const chat = new Chat();
  chat.turn("remind me later");
  chat.history.push(delivery("Reminder: call the bank."));
  expect(context(chat.turn("done").plan)).toBe("[assistant]\nReminder: call the bank.");
});

test("a per-turn engine's assembly is not stacked onto a resumed thread", () => {
  const chat = new Chat(chatter(2));
  const assemble = (...own) => ({
    id: "rag",
    projection: { mode: "per_turn" },
    messages: [...own.map((text) => user(text)), ...chat.history],
  });
  chat.turn("one", { engine: assemble("memory A") });
  expect(chat.turn("two", { engine: assemble("memory A") }).text).toBe("two");
  expect(context(chat.turn("three", { engine: assemble("memory B") }).plan)).toBe("[user]\nmemory B");
  expect(chat.turn("four", { engine: assemble("memory A", "memory B") }).text).toBe("four");
});

test("a request that cannot fit the input cap is a named error before anything is sent", () => {
  expect(thrownBy(() => planNew([], { prompt: "x".repeat(2 ** 20 + 1) })).code).toBe("PROMPT_TOO_LARGE");
  expect(thrownBy(() => planNew(chatter(1), { prompt: "x ".repeat(2 ** 19 - 20) })).code).toBe(
    "PROMPT_TOO_LARGE",
  );
  expect(planNew([], { prompt: "😀".repeat(2 ** 20) }).kind).toBe("native");
});

test("memory follows the budget, not the transcript", () => {
  const turns = Array.from({ length: 2000 }, (_, n) => [
    user(`ask ${n}`),
    call(`c${n}`),
    result(`c${n}`, filler(n, 10).repeat(1500)),
  ]);
  const history = fileOf(chain(turns.flat()));
  const { stdout } = inProcess(`
    addon.countTokens("load");
    const before = process.resourceUsage().maxRSS;
    const { kind } = addon.planTurn({ thread: { id: "t", opened: "started" }, history: ${JSON.stringify(history)}, prompt: "ask" });
    console.log(kind, (process.resourceUsage().maxRSS - before) / 1024 < 40)`);
  expect(stdout).toBe("projected true");
});

test("an overflow retires the thread, even when it cannot be retried", () => {
  const chat = new Chat();
  chat.turn("one");
  expect(chat.turn("two", { endings: [{ error: OVERFLOW, acted: true }] }).binding).toBeNull();
  expect(chat.turn("three").thread.opened).toBe("started");
});

test("binary payloads become a short marker", () => {
  const data = Buffer.from(filler(1, 2000)).toString("base64");
  const screenshot = result("1", "", {
    content: [
      { type: "image", data },
      { type: "text", text: `data:image/png;base64,${data} and ${data}` },
    ],
  });
  expect(context(planNew([screenshot, result("2", "\x7fELF\0\0\x01\x02".repeat(50))]))).toBe(
    "[toolResult: bash]\n(image)\ndata:image/png;base64,<binary data omitted> and <binary data omitted>\n\n[toolResult: bash]\n<binary data omitted>",
  );
});

test("a reset is a wall", () => {
  const chat = new Chat(chatter(3));
  chat.turn("before the reset");
  const entries = chain(chat.history);
  const history = fileOf([...entries, { type: "reset", id: "r", parentId: entries.at(-1).id }], 4);
  expect(chat.turn("fresh", { history })).toMatchObject({
    decision: { action: "start", code: "rewound" },
    text: "fresh",
  });
});

test("settling an old plan never overwrites a newer binding", () => {
  const chat = new Chat(chatter(1));
  const plan = planNew(chat.history);
  const { binding } = chat.turn("newer");
  for (const outcome of [{ received: plan.promptText }, { error: OVERFLOW }, {}]) {
    expect(settleTurn({ binding, plan, outcome }).binding).toBe(binding);
  }
  expect(settleTurn({ binding, plan, outcome: { error: OVERFLOW } }).failure.code).toBe("ATTEMPT_SUPERSEDED");
});

test("only the current request selects skills; prices and variables stay as typed", () => {
  const { promptText } = planNew([user("run $deploy for $5 in $HOME")], { prompt: "now $review" });
  expect(promptText).toContain("run ＄deploy for $5 in $HOME");
  expect(promptText.endsWith("now $review")).toBe(true);
});

test("masks are narrow, come before clipping, and cannot pass for a value", () => {
  const key = ["AKIA", "IOSFODNN7EXAMPLE"].join("");
  const plan = planNew(
    [call("1"), result("1", `commit 9fceb02d0ae598e95dc970b74767f19372d61af8 ${`${key} `.repeat(3000)}`)],
    within(400),
  );
  expect(plan.promptText).toContain("commit 9fceb02d0ae598e95dc970b74767f19372d61af8 <secret masked>");
  expect(plan.promptText).not.toMatch(/AKIA|EXAMPLE/);
  expect(plan.report).toMatchObject({ secretsMasked: 3000, counts: { clipped: 1 } });
});

test("the report and the text both say how much was left out", () => {
  const { promptText, report } = planNew(chatter(200), within(1000));
  const marked = [...promptText.matchAll(/^\[(\d+) messages? omitted[^\]]*\]$/gm)].reduce(
    (sum, match) => sum + Number(match[1]),
    0,
  );
  expect([marked, report.omitted.reduce((sum, run) => sum + run.count, 0)]).toEqual([
    report.counts.omitted,
    report.counts.omitted,
  ]);
  expect(report.counts.omitted + report.counts.kept).toBe(400);
  expect(occurrences(JSON.stringify(report), "Q199")).toBe(0);
});
