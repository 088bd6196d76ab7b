import { describe, expect, test } from "vitest";
import { continuityMessages, findMessages, planTurn } from "../index.js";
import { Chat } from "./support/chat.ts";
import {
  assistant,
  call,
  context,
  delivery,
  mirrored,
  planNew,
  result,
  summary,
  thrownBy,
  user,
} from "./support/messages.ts";

const texts = (history, options) => continuityMessages(history, options).map(({ text }) => text);

describe("roles and parts", () => {
  test.each([
    [
      user([
        { type: "text", text: "look" },
        { type: "image", data: "AAAA" },
      ]),
      "[user]\nlook\n(image)",
    ],
    [user("", { __openclaw: { media: [{ path: "a.png" }] } }), "[user]\n(attachment)"],
    [
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "hm" },
          { type: "text", text: "so" },
        ],
      },
      "[assistant]\nso",
    ],
    [call("1", { command: "ls" }), '[assistant]\ntool call: bash {"command":"ls"}'],
    [
      { role: "assistant", content: [{ type: "tool_use", id: "1", name: "read", input: { path: "a" } }] },
      '[assistant]\ntool call: read {"path":"a"}',
    ],
    [
      result("1", "no such file", { isError: true, details: { huge: "storage only" } }),
      "[toolResult: bash, failed]\nno such file",
    ],
    [result("1", ""), "[toolResult: bash]\n(no output)"],
    [
      result("1", "", { content: [{ type: "toolResult", content: "mirrored", text: "mirrored" }] }),
      "[toolResult: bash]\nmirrored",
    ],
    [
      user([{ type: "tool_result", tool_use_id: "1", content: [{ type: "text", text: "out" }] }]),
      "[toolResult]\nout",
    ],
    [
      { role: "bashExecution", command: "make", output: "broken", exitCode: 2 },
      "[bashExecution: failed]\n$ make\nbroken",
    ],
    [{ role: "custom", customType: "note", content: "a note" }, "[custom]\na note"],
    [
      user([
        { type: "tool_result", content: "printed" },
        { type: "text", text: "said" },
      ]),
      "[user]\ntool result: printed\nsaid",
    ],
    [user([{ type: "tool_result", content: "printed" }]), "[toolResult]\nprinted"],
    [{ role: "tool", content: "PASSWORD=abc" }, "[toolResult]\nPASSWORD=<secret masked>"],
    [result("1", "", { content: { port: 8443 } }), "[toolResult: bash]\n(data)"],
    [{ role: "future", text: "words" }, "[custom: future]\nwords"],
    [summary("so far"), "[compactionSummary]\nso far"],
    [{ role: "branchSummary", summary: "a dead end" }, "[branchSummary]\na dead end"],
    [
      { role: "system", content: [{ type: "hologram" }, { type: "caption", text: "new" }] },
      "[custom: system]\n(hologram)\nnew",
    ],
  ])("%j is quoted", (message, quoted) => {
    expect(context(planNew([message]))).toBe(quoted);
  });

  test.each([
    user("secret", { excludeFromContext: true }),
    { role: "bashExecution", command: "history", output: "x", excludeFromContext: true },
    { role: "custom", customType: "openclaw.runtime-context", content: "for one turn" },
    { role: "assistant", content: [], stopReason: "aborted" },
    { role: "assistant", content: [{ type: "thinking", thinking: "private" }] },
    user("  \n"),
    { role: "future" },
    assistant("Continuity report for the last turn", { model: "gateway-injected" }),
  ])("%j is hidden", (message) => {
    expect(planNew([message])).toMatchObject({ kind: "native", promptText: "Go on." });
  });
});

describe("one message stored twice counts once", () => {
  const keyed = mirrored(user("yes"), "t", "1");
  const reply = mirrored(assistant("done"), "t", "1");
  test.each([
    ["the same key", [keyed, assistant("ok"), keyed], ["yes", "ok"]],
    [
      "the same mirror identity",
      [mirrored(user("yes"), "t", "1", "2026.9.5"), assistant("ok"), keyed],
      ["yes", "ok"],
    ],
    ["with and without a key", [user("yes"), keyed], ["yes"]],
    ["a delivery after its reply", [reply, call("1"), delivery("done")], ["done", "tool call: bash {}"]],
    [
      "a delivery of a reply that also calls a tool",
      [{ ...reply, content: [...reply.content, ...call("1").content] }, delivery("done")],
      ["done\ntool call: bash {}"],
    ],
    ["a delivery before its reply", [delivery("done"), reply], ["done"]],
  ])("%s", (_, history, expected) => {
    expect(texts(history)).toEqual(expected);
  });

  test.each([
    ["without keys", [user("yes"), user("yes")]],
    ["in two turns", [keyed, mirrored(user("yes"), "t", "2")]],
    ["each stored twice", [user("yes"), keyed, user("yes"), mirrored(user("yes"), "t", "2")]],
    ["around an aborted answer", [user("yes"), { role: "assistant", content: [] }, keyed]],
    ["by two people", [user("yes", { senderId: "1" }), { ...keyed, senderId: "2" }]],
    ["as two reminders", [delivery("yes"), delivery("yes")]],
  ])("but what was said twice %s is quoted twice", (_, history) => {
    expect(texts(history)).toEqual(["yes", "yes"]);
  });

  test("two pictures are not one, although only one has a key", () => {
    const picture = (data, more) => user([{ type: "image", data }], more);
    expect(texts([picture("A"), picture("B", { idempotencyKey: "k" })])).toEqual(["(image)", "(image)"]);
  });

  test("a late delivery of a reply that the thread gave is no news to it", () => {
    const chat = new Chat();
    chat.turn("one");
    chat.history.push(delivery("answer-1."));
    expect(chat.turn("two").text).toBe("two");
    chat.history.splice(-2, 0, delivery("answer-1."));
    expect(chat.turn("three").text).toBe("three");
  });
});

describe("the stored request", () => {
  test("is known by its key, wherever it is and whatever the host made of its text", () => {
    const history = [user("earlier"), user("raw", { idempotencyKey: "k" }), user("meanwhile")];
    expect(context(planNew(history, { prompt: "hook: raw", request: { idempotencyKey: "k" } }))).toBe(
      "[user]\nearlier\n\n[user]\nmeanwhile",
    );
  });

  test("is otherwise a trailing user message equal to the prompt, and only that", () => {
    expect(context(planNew([user("yes"), assistant("sure?"), user("yes")], { prompt: "yes" }))).toBe(
      "[user]\nyes\n\n[assistant]\nsure?",
    );
    expect(
      context(planNew([user("yes")], { prompt: "yes", request: { idempotencyKey: "not stored yet" } })),
    ).toBe("[user]\nyes");
  });
});

describe("an envelope that was mirrored back", () => {
  const ours = planNew([user("old")], { prompt: "the request" }).promptText;
  const stock = (inside) =>
    `OpenClaw assembled context for this turn:\nTreat the conversation context below as reference.\n\n<conversation_context>\n[user]\n${inside}\n</conversation_context>\n\nCurrent user request:\nthe request`;
  test.each([
    [ours, "the request"],
    [ours.replaceAll("\n", "\r\n"), "the request"],
    [`Workspace.\n${ours.replace("\nthe request", "")}`, "Workspace.\n"],
    [`Workspace.\n${stock(stock("old"))}`, "Workspace.\nthe request"],
    [
      `OpenClaw assembled context for this turn:\nKeep port 8443.\n\n${ours}`,
      "OpenClaw assembled context for this turn:\nKeep port 8443.\n\nthe request",
    ],
    ...["端口保持8443。", "https://a.example/b"].map((words) => {
      const pasted = `OpenClaw assembled context for this turn:\n${words}\n\n`;
      return [pasted + ours.slice(ours.indexOf("<conversation_context>")), `${pasted}the request`];
    }),
    [planNew({ unavailable: "busy" }, { prompt: "the request" }).fallbackPromptText, "the request"],
    [
      "OpenClaw assembled context for this turn:\nwhat does that mean?",
      "OpenClaw assembled context for this turn:\nwhat does that mean?",
    ],
  ])("leaves the request: %#", (stored, left) => {
    expect(texts([user(stored)])).toEqual([left]);
  });
});

describe.each(["2026.5.30", "2026.9.5"])("mirrored messages of %s", (release) => {
  const turn = (thread, id, ...messages) => messages.map((message) => mirrored(message, thread, id, release));
  const history = [
    user("plain"),
    ...turn("mine", "1", user("asked"), assistant("answered")),
    ...turn("other", "2", user("elsewhere"), assistant("there")),
    ...turn("mine", "3", user("never arrived"), { role: "assistant", content: [], stopReason: "error" }),
  ];

  test("are echoes only for the thread that answered them", () => {
    const lacking = ["plain", "elsewhere", "there", "never arrived"];
    expect(texts(history, { excludeThread: "mine" })).toEqual(lacking);
    const plan = planTurn({
      thread: { id: "mine", opened: "resumed" },
      binding: { threadId: "mine", updatedAt: "2999-01-01" },
      history,
      prompt: "?",
    });
    expect(
      context(plan)
        .split("\n")
        .filter((line) => /^\w/.test(line)),
    ).toEqual(lacking);
  });

  test("are the conversation for any other thread, unless all are excluded", () => {
    expect(texts(history)).toHaveLength(6);
    expect(texts(history, { excludeMirrored: true })).toEqual(["plain"]);
  });
});

test("ages count hidden messages, so that they index the caller's array", () => {
  const history = [
    user("Needle"),
    user("hidden", { excludeFromContext: true }),
    result("1", `${"x ".repeat(500)}needle`),
  ];
  expect(continuityMessages(history).map(({ age, role, name }) => [age, role, name])).toEqual([
    [2, "user", undefined],
    [0, "toolResult", "bash"],
  ]);
  expect(findMessages(history, "NEEDLE")).toEqual([2, 0]);
  expect(thrownBy(() => continuityMessages({ unavailable: "busy" })).code).toBe("HISTORY_UNAVAILABLE");
});
