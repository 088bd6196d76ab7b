// What a context engine's assembly replaces of the history, and what it does not.
import { describe, expect, test } from "vitest";
import { checkBinding, decideThread, describeThread } from "../index.js";
import { Chat, bootstrap, quoted } from "./support/chat.ts";
import {
  assistant,
  call,
  chatter,
  context,
  planNew,
  result,
  summary,
  user,
  within,
} from "./support/messages.ts";

const rebuilt = (messages) =>
  messages.map(({ role, content, toolCallId }) => ({ role, content, toolCallId }));
const sentTo = (history, engine) => quoted(planNew(history, { engine }), history, engine.messages);

describe("an assembly that is behind", () => {
  const again = [user("continue"), assistant("Done.")];

  test("does not hide what came before the same words", () => {
    const history = [user("start"), ...again, user("Never restart db-1."), ...again];
    expect(sentTo(history, bootstrap([summary("so far"), ...again]))).toEqual([
      "so far",
      "continue",
      "Done.",
      "Never restart db-1.",
      "continue",
      "Done.",
    ]);
  });

  test("is placed by its timestamps, where it has kept them", () => {
    const history = [...again, user("old"), ...again].map((message, minute) => ({
      ...message,
      timestamp: minute * 60_000,
    }));
    expect(sentTo(history, bootstrap([summary("so far"), ...history.slice(-2)]))).toEqual([
      "so far",
      "continue",
      "Done.",
    ]);
  });

  test("and is only a summary goes with the newest exchanges, and the report has the rest", () => {
    const history = chatter(30, 1);
    const plan = planNew(history, { engine: bootstrap([summary("stale")]) });
    expect(quoted(plan, history, [summary("stale")]).map((text) => text.split(".")[0])).toEqual([
      "stale",
      ...[22, 23, 24, 25, 26, 27, 28, 29].flatMap((number) => [`Q${number}`, `A${number}`]),
    ]);
    expect(plan.report.replaced).toEqual([{ source: "history", age: 59, count: 44 }]);
  });
});

describe("an authoritative engine", () => {
  const history = [user("kept"), assistant("seen"), user("left out on purpose")];

  test("gives a new thread its assembly and nothing else", () => {
    expect(sentTo(history, { ...bootstrap(history.slice(0, 2)), authoritative: true })).toEqual([
      "kept",
      "seen",
    ]);
    expect(sentTo(history, { ...bootstrap([]), authoritative: true })).toEqual([]);
  });

  test("gives a resumed thread only those new messages that it has assembled", () => {
    const chat = new Chat();
    const engine = (messages) => ({ engine: { id: "filter", authoritative: true, messages } });
    chat.turn("one", engine([]));
    chat.history.push(user("private"), user("public"));
    expect(context(chat.turn("two", engine([user("public")])).plan)).toBe("[user]\npublic");
  });
});

test("rebuilt messages take their times, speakers and marks from the history", () => {
  const history = [
    user("See you tomorrow.", { timestamp: Date.UTC(2026, 2, 9, 8), __openclaw: { senderName: "Ada" } }),
    call("1", {}, "lookup"),
    result("1", "a page from outside", {
      toolName: "lookup",
      __openclaw: { resultContentSource: "network" },
    }),
  ];
  const { promptText, report } = planNew(history, { engine: bootstrap(rebuilt(history)) });
  expect(report.kept.map(({ source }) => source)).toEqual(["engine", "engine", "engine"]);
  expect(promptText).toMatch(/2026-03-09[^]*\[user: Ada\]/);
  expect(promptText).not.toContain("a page from outside");
});

test("tool output that the engine has shortened is sent as the engine has it", () => {
  const history = [call("1"), result("1", "long ".repeat(200))];
  expect(context(planNew(history, { engine: bootstrap([call("1"), result("1", "(pruned)")]) }))).toMatch(
    /\n\(pruned\)$/,
  );
});

test("an old message that a per-turn engine brings back is sent, once", () => {
  const chat = new Chat([user("The safe code is 4417."), ...chatter(3)]);
  const assemble = (...older) => ({ engine: { id: "rag", messages: [...older, ...chat.history.slice(-2)] } });
  expect(chat.turn("ok", assemble()).text).not.toContain("4417");
  expect(context(chat.turn("ok", assemble(chat.history[0])).plan)).toBe("[user]\nThe safe code is 4417.");
  expect(chat.turn("ok", assemble(chat.history[0])).text).toBe("ok");
});

test("recall draws on the assembly alone", () => {
  const [kept, dropped] = [
    assistant("The boiler password is in the blue folder."),
    assistant("The boiler key is under the mat."),
  ];
  const chat = new Chat([...chatter(20), dropped, ...chatter(21).slice(-2), kept, ...chatter(80).slice(42)]);
  const engine = () => bootstrap(chat.history.filter((message) => message !== dropped));
  expect(chat.turn("ok", { engine: engine(), ...within(300) }).text).not.toContain("boiler");
  expect(chat.turn("And the boiler?", { engine: { id: "lossless-claw" } }).text).toBe("And the boiler?");
  const { text } = chat.turn("Where is the boiler folder or key?", { engine: engine() });
  expect([text.includes("blue folder"), text.includes("under the mat")]).toEqual([true, false]);
});

test("a thread that holds the whole assembly has nothing left out", () => {
  const chat = new Chat(chatter(20));
  const { plan } = chat.turn("ok", { engine: bootstrap([summary("so far"), ...chat.history.slice(-4)]) });
  expect(plan.report.counts.omitted).toBe(0);
  expect(describeThread({ binding: chat.binding, history: chat.history }).counts).toMatchObject({
    held: 6,
    leftOut: 0,
    replaced: 36,
  });
});

test("after a compaction the epoch is claimed again only with the restoration's receipt", () => {
  const chat = new Chat(chatter(2));
  const engine = () => bootstrap([summary("assembled"), ...chat.history.slice(2)]);
  chat.turn("one", { engine: engine(), endings: [{ compacted: true }] });
  expect([chat.binding.contextEngine.projection, checkBinding(chat.binding)]).toEqual([undefined, []]);
  chat.turn("two", { engine: engine(), endings: [{ received: undefined, error: "killed" }] });
  expect(chat.binding.contextEngine.projection).toBeUndefined();

  const restored = chat.turn("three", { engine: engine() });
  expect([restored.thread, restored.binding.contextEngine.projection.epoch]).toEqual([
    { id: "thread-1", opened: "resumed" },
    "epoch-1",
  ]);
  expect(restored.text).toContain("assembled");
  expect(restored.text).not.toContain("Q0.");
});

test("a bootstrapped binding without coverage is replaced when its engine turns per-turn", () => {
  const projection = { mode: "thread_bootstrap", epoch: "1" };
  const binding = { threadId: "t", contextEngine: { engineId: "e", projection } };
  expect(decideThread({ binding, engine: { id: "e", messages: [] } }).code).toBe("epoch_changed");
});
