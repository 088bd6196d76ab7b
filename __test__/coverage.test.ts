import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkBinding, decideThread, mergeBinding, planTurn, settleTurn, splitBinding } from "../index.js";
import { RELEASES, Chat, bootstrap, quoted, resume, stored } from "./support/chat.ts";
import { chain, fileOf } from "./support/files.ts";
import {
  assistant,
  chatter,
  context,
  occurrences,
  planNew,
  result,
  summary,
  user,
  within,
} from "./support/messages.ts";

describe("what a resumed thread lacks", () => {
  test("a message that arrived in the middle of a turn", () => {
    const chat = new Chat(chatter(2));
    chat.turn("one");
    chat.history.splice(-2, 0, user("meanwhile"));
    expect(context(chat.turn("two").plan)).toBe("[user]\nmeanwhile");
  });

  test.each([1, 3, 20])("messages that repeat the %i exchanges before the anchor", (count) => {
    const pings = Array.from({ length: count }, () => [user("ping"), assistant("pong")]).flat();
    for (const position of [-2, Infinity]) {
      const chat = new Chat(pings);
      chat.turn("one");
      chat.history.splice(position, 0, user("unique"), ...pings);
      expect(chat.turn("two").plan.report.counts.kept).toBe(pings.length + 1);
    }
  });

  test("a message that came before a second copy of the anchor", () => {
    const chat = new Chat();
    chat.turn("one", { nativeToolSurface: false });
    chat.turn("two");
    chat.history.splice(-2, 0, user("meanwhile"), chat.history[1]);
    expect(context(chat.turn("three").plan)).toBe("[user]\nmeanwhile");
  });

  test("nothing, when a message before a keyed anchor was edited", () => {
    const chat = new Chat([user("typo"), assistant("ok", { idempotencyKey: "k" })]);
    chat.turn("one");
    chat.history[0] = user("mended");
    expect(chat.turn("two").text).toBe("two");
  });

  test("words that repeat a request which was never stored", () => {
    const chat = new Chat(chatter(1));
    chat.turn("yes", { endings: [{ error: new Error("500") }] });
    chat.history.splice(-1, 1, assistant("Delete?"), user("yes"));
    expect(context(chat.turn("next").plan)).toBe("[assistant]\nDelete?\n\n[user]\nyes");
  });

  test("a prompt that was mirrored but never arrived", () => {
    const chat = new Chat();
    chat.turn("one");
    chat.turn("lost", { endings: [{ received: undefined, error: new Error("killed") }] });
    expect(context(chat.turn("three").plan)).toBe("[user]\nlost");
  });

  test("not a prompt that arrived and got no answer, even when it is sent again", () => {
    const chat = new Chat();
    chat.turn("again", { endings: [{ error: new Error("500") }] });
    expect([chat.turn("again").text, chat.turn("next").text]).toEqual(["again", "next"]);
  });

  test("not a message that was steered into its own turn, but one steered into another's", () => {
    const chat = new Chat([], "2026.9.5");
    const steer = (text) =>
      chat.history.splice(-1, 0, user(text, { __openclaw: { steerTargetRunId: "run" } }));
    chat.turn("one");
    steer("own");
    chat.turn("two", { nativeToolSurface: false });
    steer("other");
    expect(context(chat.turn("three").plan)).toBe("[user]\ntwo\n\n[user]\nother\n\n[assistant]\nanswer-2.");
  });

  test("not what was left out for the budget, unless the request bears on it", () => {
    const chat = new Chat(chatter(100));
    expect(chat.turn("one", within(300)).plan.report.counts.omitted).toBeGreaterThan(100);
    expect(chat.turn("two").text).toBe("two");
  });

  test("the summary that swallowed its anchor, but not one from before it", () => {
    const chat = new Chat(chatter(5));
    chat.turn("one");
    chat.history.splice(0, 9, summary("early"));
    expect(chat.turn("two").text).toBe("two");
    chat.history.splice(0, 4, summary("later"));
    expect(context(chat.turn("three").plan)).toBe("[compactionSummary]\nlater");
  });

  test("the history that a fallback could not carry", () => {
    const chat = new Chat([user("owed")]);
    const { plan } = chat.turn("one", { history: { unavailable: "the database is locked" } });
    expect(plan).toMatchObject({
      kind: "unavailable",
      reason: expect.stringContaining("database is locked"),
    });
    expect(plan).not.toHaveProperty("promptText");
    expect(plan.fallbackPromptText).toMatch(/earlier context .* is missing[^]*\none$/);
    expect(context(chat.turn("two").plan)).toBe("[user]\nowed");
  });

  test("what lay before a partial read, once it can be read", () => {
    const chat = new Chat();
    chat.turn("one");
    chat.history.unshift(user("meanwhile"));
    const { plan } = chat.turn("two", { history: { messages: chat.history.slice(-2), partial: true } });
    expect(plan).toMatchObject({ kind: "native", report: { partial: true } });
    expect(context(chat.turn("three").plan)).toBe("[user]\nmeanwhile");
  });

  test.each([0, 1])("the gap before a tail that it was sent, and not the tail again (%i)", (earlierTurns) => {
    const chat = new Chat();
    if (earlierTurns) chat.turn("one");
    chat.history.push(user("gap"), user("tail"));
    const tail = (length) => ({ history: { messages: chat.history.slice(-length), partial: true } });
    expect(chat.turn("two", tail(1)).text).toContain("tail");
    expect(chat.turn("three", tail(3)).text).toBe("three");
    expect(context(chat.turn("four").plan)).toBe("[user]\ngap");
    expect(chat.turn("five").text).toBe("five");
  });
});

describe.each(RELEASES)("what was taken back, in %s", (release) => {
  test("an answer, or a turn whose request is sent again", () => {
    const chat = new Chat(chatter(1), release);
    chat.turn("a joke");
    chat.history.pop();
    expect(chat.decide().code).toBe("rewound");
    chat.history.splice(-1, 1, user("a joke", { idempotencyKey: "again" }));
    expect(chat.decide().code).toBe("rewound");
  });

  test("not an answer that went through a tool", () => {
    const chat = new Chat(chatter(1), release);
    chat.turn("tell Ada", { endings: [{ acted: true }] });
    chat.history.pop();
    expect(chat.decide().action).toBe("resume");
  });

  test("not what a compaction took from before a failed turn", () => {
    const chat = new Chat(chatter(1), release);
    chat.turn("one", { endings: [{ error: new Error("interrupted") }] });
    chat.history.splice(0, 2, summary("earlier"));
    expect(chat.decide().action).toBe("resume");
  });
});

test("a gap is reported while it is owed, and comes as a summary if one swallows it", () => {
  const chat = new Chat([user("gap"), user("tail")]);
  const tail = (length) => ({ history: { messages: chat.history.slice(-length), partial: true } });
  chat.turn("one", tail(1));
  expect(chat.turn("two", tail(3)).plan).toMatchObject({ kind: "native", report: { partial: true } });
  chat.history.splice(0, 2, summary("both"));
  expect(context(chat.turn("three").plan)).toBe("[compactionSummary]\nboth");
  expect(chat.turn("four").plan).toMatchObject({ kind: "native", report: { partial: false } });
});

test("a forked thread is sent nothing, and holds the history once it has acknowledged a turn", () => {
  const chat = new Chat(chatter(2));
  const plan = planNew(chat.history, { thread: { id: "fork", opened: "forked" } });
  expect(plan.kind).toBe("native");
  expect(planNew({ unavailable: "busy" }, { thread: { id: "fork", opened: "forked" } }).kind).toBe("native");
  chat.binding = settleTurn({ plan, outcome: { received: plan.promptText, answered: false } }).binding;
  chat.history.push(user("later"));
  expect(context(chat.turn("next").plan)).toBe("[user]\nlater");
});

test("a transcript that is not mirrored keeps its thread", () => {
  const chat = new Chat(chatter(1));
  chat.turn("one");
  chat.history.splice(-2, 2, user("one"), assistant("plain"));
  expect(chat.decide().action).toBe("resume");
});

test("a text that was edited after planning earns nothing", () => {
  const plan = planNew([user("history")]);
  const promptText = plan.promptText.replace("history", "erased!");
  expect(settleTurn({ plan: { ...plan, promptText }, outcome: { received: promptText } }).binding).toBeNull();
});

test("a new thread is told that a partial history is partial, and an empty one is unavailable", () => {
  expect(context(planNew({ messages: [user("tail")], partial: true }))).toBe(
    "[some earlier messages could not be read]\n\n[user]\ntail",
  );
  expect(planNew({ messages: [], partial: true }).kind).toBe("unavailable");
});

test("a missing file is an empty conversation, but not under coverage", () => {
  const history = { sessionFile: "/no/such/session.jsonl" };
  const chat = new Chat();
  expect(chat.turn("one", { history }).plan.kind).toBe("native");
  expect(chat.turn("two", { history }).plan).toMatchObject({
    kind: "unavailable",
    reason: expect.stringContaining("missing"),
  });
});

test("coverage stays small, holds no text, and means the same for a file", () => {
  const chat = new Chat(chatter(50));
  for (let turn = 0; turn < 100; turn++)
    chat.turn(`secret ${turn}`, turn > 50 ? { history: { unavailable: "busy" } } : {});
  expect(JSON.stringify(chat.binding.coverage)).toMatch(/^((?!secret).){1,2000}$/);
  expect(chat.turn("last", { history: fileOf(chain(chat.history)) }).text).toBe("last");
});

test("a resume reads as little of a long history as of a short one", () => {
  const reads = [1000, 10_000].map((exchanges) => {
    const chat = new Chat(chatter(exchanges, 2));
    chat.turn("one", within(1_000_000));
    let count = 0;
    const history = new Proxy(chat.history, { get: (array, key) => (count++, array[key]) });
    expect(chat.turn("Where is Q5?", { history }).text).toBe("Where is Q5?");
    return count;
  });
  expect(reads[1]).toBe(reads[0]);
});

describe("with an engine", () => {
  const engine = bootstrap([summary("assembled")]);

  test("a new thread gets the assembly in place of the history, and what the engine has not seen yet", () => {
    const history = [user("old"), assistant("seen"), user("unseen")];
    expect(context(planNew(history, { engine: bootstrap([summary("assembled"), user("unseen")]) }))).toBe(
      "[compactionSummary]\nassembled\n\n[user]\nunseen",
    );
    expect(
      context(planNew(history, { engine: bootstrap([summary("assembled"), assistant("seen")]) })),
    ).toMatch(/assembled\n\n.*\nseen\n\n.*\nunseen$/);
    expect(planNew(history, { engine: bootstrap([]) }).report.counts.kept).toBe(3);
    expect(context(planNew({ unavailable: "busy" }, { engine }))).toContain("assembled");
  });

  test("an assembly that is behind is placed by more than its last words", () => {
    const history = [user("first"), assistant("Done."), user("Spare db-1."), assistant("Done.")];
    const messages = [...history.slice(0, 2), { role: "custom", content: "a note" }];
    expect(context(planNew(history, { engine: bootstrap(messages) }))).toMatch(/a note\n\n.*\nSpare db-1/);
  });

  test("a per-turn engine's long output is new if its text is", () => {
    const chat = new Chat();
    const recall = (word) => ({ id: "recall", messages: [result(undefined, `${word} `.repeat(200))] });
    const kinds = ["old", "old", "new"].map((word) => chat.turn("?", { engine: recall(word) }).plan.kind);
    expect(kinds).toEqual(["projected", "native", "projected"]);
  });

  test("a resumed thread gets what it lacks from the history", () => {
    const chat = new Chat();
    chat.turn("one", { engine });
    chat.turn("restricted", { engine, nativeToolSurface: false });
    expect(context(chat.turn("three", { engine }).plan)).toBe("[user]\nrestricted\n\n[assistant]\nanswer-2.");
    expect(occurrences(chat.held, "assembled\n")).toBe(1);
  });

  test("a failed assembly falls back to the history, earns no epoch and erases none", () => {
    const [chat, failed] = [new Chat([user("history")]), { id: engine.id, projection: engine.projection }];
    expect(chat.turn("one", { engine: failed }).text).toContain("history");
    expect(chat.binding.contextEngine.projection).toBeUndefined();
    chat.turn("two", { engine });
    expect(chat.turn("three", { engine: { id: engine.id } })).toMatchObject({
      text: "three",
      binding: { contextEngine: { projection: { epoch: "epoch-1" } } },
    });
    expect(checkBinding(chat.binding)).toEqual([]);
  });
});

describe("storage", () => {
  const chat = new Chat([user("old")]);
  const { binding } = chat.turn("one", { engine: bootstrap(chat.history.slice()) });
  const { host, coverage } = stored(splitBinding(binding));

  test("a split binding merges to what it was", () => {
    expect(host).not.toHaveProperty("coverage");
    expect(mergeBinding(host, coverage)).toEqual(binding);
  });

  test.each([
    [undefined, []],
    ["garbage", ["coverage_unreadable"]],
    [{ version: 1, turns: 7 }, ["coverage_unreadable"]],
    [{ ...coverage, version: 3 }, ["coverage_unreadable"]],
    [{ ...coverage, thread: "abc" }, ["coverage_of_another_thread"]],
  ])("coverage that is lost, corrupt or foreign costs a duplicate and the epoch: %#", (bad, faults) => {
    const broken = { ...host, coverage: bad };
    expect(checkBinding(broken).map(({ code }) => code)).toEqual([...faults, "epoch_without_receipt"]);
    expect(mergeBinding(host, bad)).toEqual({ ...host, contextEngine: { engineId: "lossless-claw" } });
    const plan = planTurn({
      thread: { id: host.threadId, opened: "resumed" },
      binding: broken,
      history: chat.history,
      prompt: "?",
    });
    expect(quoted(plan, chat.history)).toEqual(["old"]);
    expect(
      checkBinding(settleTurn({ binding: broken, plan, outcome: { received: plan.promptText } }).binding),
    ).toEqual([]);
  });

  test("coverage of version 1 still means what it meant", () => {
    const cases = JSON.parse(readFileSync(new URL("stored/coverage-1.json", import.meta.url), "utf8"));
    for (const { binding, history, engine, owed = [] } of cases) {
      expect(decideThread({ binding, history, engine }).action).toBe("resume");
      const grown = [...history, user("new")];
      const plan = resume(binding, grown, "?", { engine });
      expect(quoted(plan, grown)).toEqual([...owed, "new"]);
      const next = settleTurn({
        binding,
        plan,
        outcome: { received: plan.promptText, answered: false },
      }).binding;
      expect([next.coverage.version, resume(next, grown, "?", { engine }).kind]).toEqual([2, "native"]);
    }
  });
});
