import { describe, expect, test } from "vitest";
import { ADA, POLL, from, injected, quiet, read, reminder, stub, toolReply } from "./everyday-rows.ts";
import { Chat } from "./support/chat.ts";
import {
  assistant,
  call,
  chatter,
  context,
  delivery,
  planNew,
  result,
  user,
  within,
} from "./support/messages.ts";

const QUESTION = [user("Plan the week."), assistant("Tuesday or Friday?")];
const QUOTED = ["[user] Plan the week.", "[assistant] Tuesday or Friday?"];
const OLD_POLL = "Read HEARTBEAT.md if it exists (workspace context). Follow it.\nCurrent time: noon";
const FLUSH = user("Pre-compaction memory flush. Store durable memories now.");
const tools = [call("1"), result("1", "empty")];
const report = (notify) => [
  call("2", { notify, summary: "Checked.", notificationText: "The pond froze." }, "heartbeat_respond"),
  result("2", "recorded", { toolName: "heartbeat_respond" }),
];
const reasoning = (item) =>
  assistant("Codex reasoning:\nFigs first.", { __openclaw: { mirrorIdentity: `turn:${item}` } });

describe("noise is not sent, and the report says why", () => {
  test.each([
    ["a quiet heartbeat", quiet(), "heartbeat"],
    [
      "one with tools",
      [user(OLD_POLL), assistant("Looking."), ...tools, assistant("<final>HEARTBEAT_OK</final>")],
      "heartbeat",
    ],
    ...[
      "<b>HEARTBEAT_OK</b>",
      "<think>Calm.</think>HEARTBEAT_OK",
      "NO_REPLY\nNO_REPLY",
      '{ "action": "NO_REPLY" }',
    ].map((answer) => [`one that says ${answer}`, [user(POLL), assistant(answer)], "heartbeat"]),
    [
      "one that answers in two parts",
      [user(POLL), assistant("", { content: ["Calm.", "HEARTBEAT_OK"] })],
      "heartbeat",
    ],
    ["one with a remark", [user(POLL), assistant("All calm. HEARTBEAT_OK")], "heartbeat"],
    [
      "one with its own prompt",
      [user("Pond?", from("internal_system", "heartbeat")), assistant("NO_REPLY")],
      "heartbeat",
    ],
    ["one that reports by tool", [user(POLL), ...report(false), assistant("Done.")], "heartbeat"],
    ["one that failed", [user(POLL), stub()], "heartbeat"],
    ["a quiet wake", [user("[OpenClaw cron wake]"), assistant("NO_REPLY")], "heartbeat"],
    ["a memory flush", [FLUSH, ...tools, assistant("NO_REPLY")], "memoryFlush"],
    ["NO_REPLY", [assistant("NO_REPLY")], "silence"],
    ["an error stub", [stub()], "error"],
    ["reasoning", [reasoning("reasoning")], "reasoning"],
    ["a thought in tags", [assistant("<think>Figs first.</think>")], "reasoning"],
    ["two thoughts", [assistant("<think>Figs.</think>\n<think>Pears.</think>")], "reasoning"],
    ["reasoning that was stopped", [{ ...reasoning("reasoning"), stopReason: "aborted" }], "reasoning"],
    ["a command", [user("/model fig"), injected("Model set to fig.")], "command"],
    [
      "our own command",
      [user("/continuity find the day of the vet", ADA), injected("Continuity report")],
      "command",
    ],
    ["a lone acknowledgement", [delivery("✅ New session started.")], "command"],
  ])("%s", (_, noise, why) => {
    const history = [...QUESTION, ...noise];
    expect(read(history)).toEqual(QUOTED);
    const echoes = planNew(history).report.echoes.filter((echo) => echo.why === why);
    expect(echoes.reduce((sum, echo) => sum + (echo.count ?? 1), 0)).toBe(noise.length);
  });
});

describe("what only looks like noise stays", () => {
  const ALERT = ["[heartbeat] (scheduled check)", "[assistant] The pond froze."];
  test.each([
    ["an alert", [user(POLL), assistant("The pond froze.")], ALERT],
    ["an alert by message", [user(POLL), ...toolReply("1", "The pond froze.")], ALERT],
    ["an alert by report", [user(POLL), ...report(true), assistant("NO_REPLY")], ALERT],
    [
      "an alert before the token",
      [user(POLL), assistant("The pond froze."), assistant("HEARTBEAT_OK")],
      ALERT,
    ],
    [
      "a delivery after a quiet heartbeat",
      [...quiet(), delivery("Figs are due.")],
      ["[assistant] Figs are due."],
    ],
    [
      "talk about the token",
      [user("What do you say when idle? HEARTBEAT_OK?"), assistant("HEARTBEAT_OK")],
      ["[user] What do you say when idle? HEARTBEAT_OK?", "[assistant] HEARTBEAT_OK"],
    ],
    ["a request that got silence", [user("Figs!"), assistant("NO_REPLY")], ["[user] Figs!"]],
    ["a reminder that got silence", [reminder("Figs."), assistant("NO_REPLY")], ["[reminder] Figs."]],
    ["an unfinished flush", [FLUSH], [`[event] ${FLUSH.content}`]],
    ["an answer about reasoning", [reasoning("assistant")], ["[assistant] Codex reasoning:\nFigs first."]],
    [
      "words that start like a command",
      [user("/continuity aside, call Bo"), assistant("I will.")],
      ["[user] /continuity aside, call Bo", "[assistant] I will."],
    ],
    [
      "the same words, taken for a command",
      [user("/continuity aside, call Bo"), injected("Continuity report")],
      ["[user] /continuity aside, call Bo"],
    ],
    [
      "words after /new, which go to the model",
      [user("/new vet on Friday", ADA), delivery("✅ New session started."), assistant("Noted.")],
      ["[user: Ada id 7] /new vet on Friday", "[assistant] Noted."],
    ],
    [
      "a command that the model passed over, before a delivery",
      [user("/stop watering figs"), assistant("NO_REPLY"), delivery("Feed the cat.")],
      ["[user] /stop watering figs", "[assistant] Feed the cat."],
    ],
    [
      "a command on which the model failed, before a delivery",
      [user("/stop watering figs"), stub(), delivery("Feed the cat.")],
      ["[user] /stop watering figs", "[assistant] Feed the cat."],
    ],
    [
      "a command that the model answered",
      [user("/figs"), assistant("Ripe.")],
      ["[user] /figs", "[assistant] Ripe."],
    ],
  ])("%s", (_, history, expected) => {
    expect(read(history)).toEqual(expected);
  });
});

test("a thought beside a tool call is hidden", () => {
  const [{ content }] = tools;
  const thinking = assistant("", {
    content: [{ type: "text", text: "<think>Figs first.</think>" }, ...content],
  });
  expect(read([thinking])).toEqual(read([tools[0]]));
});

test("the question that the user is answering survives any number of quiet heartbeats", () => {
  const heartbeats = Array.from({ length: 3000 }, quiet).flat();
  expect(read([...QUESTION, ...heartbeats], { prompt: "Friday", ...within(200) })).toEqual(QUOTED);
});

test("quiet heartbeats elsewhere are no news to a thread", () => {
  const chat = new Chat();
  chat.turn("one");
  chat.history.push(...quiet(), ...quiet());
  expect(chat.turn("two").text).toBe("two");
});

describe("repeats", () => {
  const ask = (more) => user("Book the ferry for Friday.", more);
  const firing = (words = "Time for the figs.") => [reminder("Water the figs."), assistant(words)];

  test("the tries of a request become one, with a count", () => {
    expect(read([ask(), stub(), ask(), ...quiet(), ask(), assistant("Booked.")])).toEqual([
      "[user (3 times)] Book the ferry for Friday.",
      "[assistant] Booked.",
    ]);
    expect(read([user("yes"), stub(), user("yes")])).toEqual(["[user (2 times)] yes"]);
  });

  test("a request that was answered, or that someone else made, is no try", () => {
    expect(read([ask(), assistant("Full."), ask()])).toHaveLength(3);
    expect(read([ask(), assistant("NO_REPLY"), ask()])).toHaveLength(2);
    expect(read([ask(ADA), stub(), ask({ senderName: "Bo" })])).toHaveLength(2);
  });

  test("the same words on another day are no try", () => {
    const onDay = (day) => user("I took my pill today.", { timestamp: Date.UTC(2026, 2, day, 8) });
    expect(context(planNew([onDay(9), onDay(10), onDay(12)])).match(/my pill/g)).toHaveLength(3);
  });

  test("what a person wrote after a firing still follows that firing's words", () => {
    const alert = [user(POLL), assistant("The pump is dead. Order a new one?")];
    const text = read([...QUESTION, ...alert, user("Yes"), assistant("Done."), ...alert]).join(" ");
    expect(text).toContain("Order a new one? [user] Yes");
  });

  test("the current request is known with a time before it", () => {
    const history = [...QUESTION, user("[Mon 2026-03-09 07:28 UTC] Friday")];
    expect(read(history, { prompt: "Friday" })).toEqual(QUOTED);
  });

  test("the current request's failed tries and late media belong to it", () => {
    const late = user("", { idempotencyKey: "k:late-media", __openclaw: { media: [{ kind: "image" }] } });
    const history = [...QUESTION, ask({ idempotencyKey: "j" }), stub(), ask({ idempotencyKey: "k" }), late];
    expect(read(history, { prompt: ask().content, request: { idempotencyKey: "k" } })).toEqual(QUOTED);
  });

  test("the firings of a reminder become one, and a reply that differs stays", () => {
    expect(read([...firing(), ...firing("The can leaks."), ...QUESTION, ...firing()])).toEqual([
      "[assistant] The can leaks.",
      ...QUOTED,
      "[reminder (3 times)] Water the figs.",
      "[assistant (2 times)] Time for the figs.",
    ]);
  });

  test("firings that nobody answered are counted too", () => {
    const figs = reminder("Water the old fig tree.");
    expect(read([figs, figs, ...QUESTION, figs]).at(-1)).toBe("[reminder (3 times)] Water the old fig tree.");
  });

  test("recall does not bring a firing like one that the thread holds", () => {
    const ask = (...later) => {
      const chat = new Chat([...chatter(30), ...firing(), ...chatter(60)]);
      chat.turn("one", within(400));
      chat.history.push(...later);
      chat.turn("two");
      return chat.turn("When do I water the figs?").text;
    };
    expect(ask()).toContain("Water the figs.");
    expect(ask(...firing())).not.toContain("Water the figs.");
  });

  test("a new firing is news to a thread that holds an earlier one", () => {
    const chat = new Chat(firing());
    chat.turn("one");
    chat.history.push(...firing());
    expect(context(chat.turn("two").plan)).toBe(
      "[reminder]\nWater the figs.\n\n[assistant]\nTime for the figs.",
    );
  });
});
