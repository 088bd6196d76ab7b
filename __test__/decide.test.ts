import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { decideThread, planTurn, settleTurn } from "../index.js";
import { RELEASES, Chat, bootstrap } from "./support/chat.ts";
import { assistant, chatter, mirrored, planNew, summary, thrownBy, user } from "./support/messages.ts";

const NONE_HASHED = `sha256:${createHash("sha256").update("[]").digest("hex")}`;

test("a missing binding starts a thread, unless the turn is restricted", () => {
  expect(decideThread({})).toMatchObject({ action: "start", code: "no_binding" });
  expect(decideThread({ binding: null, nativeToolSurface: false })).toMatchObject({
    action: "transient",
    code: "restricted",
  });
  expect(decideThread({ binding: { threadId: "t" } })).toEqual({ action: "resume", threadId: "t" });
});

test.each([
  ["a", "a", 1, "resume"],
  ["a", "b", 1, "start"],
  ["a", "[]", 0, "transient"],
  ["[]", "a", 1, "start"],
  ["[]", NONE_HASHED, 0, "resume"],
  [NONE_HASHED, "[]", 0, "resume"],
  [undefined, "a", 1, "resume"],
])("tools %s, then %s (%i): %s", (dynamicToolsFingerprint, fingerprint, count, action) => {
  expect(
    decideThread({
      binding: { threadId: "t", dynamicToolsFingerprint },
      dynamicTools: { fingerprint, count },
    }).action,
  ).toBe(action);
});

test("settings are compared as JSON, and the reason shows no value", () => {
  const binding = { threadId: "t", policy: { a: 1, b: [2] }, profile: "hunter2" };
  expect(decideThread({ binding, settings: { policy: { b: [2], a: 1 }, absent: null } }).action).toBe(
    "resume",
  );
  expect(decideThread({ binding, settings: { profile: undefined, model: "x" } }).reason).toBe(
    "a pinned setting changed: profile, model",
  );
});

test("the name of a setting may hold a NUL", () => {
  const settings = { "a\0b": 1 };
  expect(decideThread({ binding: { threadId: "t", ...settings }, settings }).action).toBe("resume");
});

describe("an engine", () => {
  const engine = { ...bootstrap([summary("so far")]), policyFingerprint: "p1" };
  const chat = new Chat();
  chat.turn("one", { engine });

  test.each([
    [undefined, /"lossless-claw" was removed/],
    [{ ...engine, id: "other" }, /from "lossless-claw" to "other"/],
    [{ ...engine, policyFingerprint: "p2" }, /policyFingerprint/],
    [bootstrap([], "epoch-2"), /epoch from "epoch-1" to "epoch-2"/],
    [{ ...engine, projection: { ...engine.projection, fingerprint: "f" } }, /projection fingerprint/],
    [{ ...engine, projection: { mode: "per_turn" } }, /left thread_bootstrap/],
  ])("that changes starts a thread: %#", (changed, reason) => {
    expect(chat.decide({ engine: changed })).toMatchObject({
      action: "start",
      reason: expect.stringMatching(reason),
    });
  });

  test("that is unchanged, or failed to assemble, resumes", () => {
    expect([engine, { id: engine.id }].map((engine) => chat.decide({ engine }).action)).toEqual([
      "resume",
      "resume",
    ]);
  });

  test("that is new, or whose epoch has no receipt, starts a thread", () => {
    expect(decideThread({ binding: { threadId: "t" }, engine }).reason).toMatch(/was added/);
    expect(chat.decide({ binding: { ...chat.binding, coverage: undefined }, engine }).reason).toMatch(
      /no receipt/,
    );
  });

  test("cannot replace a thread that must be kept: that is a named failure", () => {
    expect(thrownBy(() => chat.decide({ replaceable: false }))).toMatchObject({
      code: "THREAD_NOT_REPLACEABLE",
      message: expect.stringContaining("was removed"),
    });
    expect(chat.decide({ engine, replaceable: false }).action).toBe("resume");
  });
});

describe.each(RELEASES)("a transcript of %s", (release) => {
  const chat = new Chat([summary("first"), ...chatter(2)], release);
  ["one", "two", "three"].forEach((prompt) => chat.turn(prompt));
  const all = chat.history;

  test.each([
    ["the last turn", all.slice(0, -2)],
    ["the last two turns", all.slice(0, -4)],
    ["every turn of the thread", all.slice(0, 3)],
    ["the last turn, with another in its place", [...all.slice(0, -2), ...chatter(1, 3)]],
    ["two turns, read in part", { messages: all.slice(-6, -4), partial: true }],
    ["everything", []],
    ["everything, and went on", [user("a new topic")]],
  ])("that took back %s starts a thread", (_, history) => {
    expect(chat.decide({ history })).toMatchObject({ action: "start", code: "rewound" });
  });

  test.each([
    ["was compacted before the anchor", [summary("second"), ...all.slice(-3)]],
    ["was compacted through the anchor", [summary("second"), ...all.slice(-2)]],
    ["was compacted wholly", [summary("second"), user("and went on")]],
    ["is read in part", { messages: all.slice(-1), partial: true }],
    ["is unreadable", { unavailable: "busy" }],
    ["is missing", { sessionFile: "/no/such/session.jsonl" }],
  ])("that %s resumes", (_, history) => {
    expect(chat.decide({ history }).action).toBe("resume");
  });

  test("that carried the last turn over a reset starts a thread", () => {
    const carried = all
      .slice(-4)
      .map((message) => ({ ...message, [Symbol.for("openclaw.sessionHistoryPrelude")]: true }));
    expect(chat.decide({ history: carried }).code).toBe("rewound");
  });
});

test("an answer that is taken back alone is a rewind, if the host said that there was one", () => {
  const plan = planNew([], { prompt: "ask" });
  const { binding } = settleTurn({ plan, outcome: { received: "ask", turnId: "1", answered: true } });
  const history = [user("ask"), assistant("answer")].map((message) => mirrored(message, "new", "1"));
  expect([history, history.slice(0, 1)].map((history) => decideThread({ binding, history }).action)).toEqual([
    "resume",
    "start",
  ]);
  expect(
    planTurn({ thread: { id: "new", opened: "resumed" }, binding, history: [], prompt: "?" }).report.reason,
  ).toMatch(/rewound/);
});
