import { describe, expect, test } from "vitest";
import { read, send, sendResult, toolReply } from "./everyday-rows.ts";
import { Chat } from "./support/chat.ts";
import { assistant, chatter, delivery, user, within } from "./support/messages.ts";

const WORDS = "Ripe.\nPick them.";
const mirrorOf = (toolCallId, text) => ({
  ...delivery(text),
  openclawDeliveryMirror: { kind: "message-tool-source-reply", toolCallId },
});
const addressed = send("1", WORDS, { target: "chat:7" });

describe.each(["full", "local", "results", "names"])(
  "under %s, sent words are the reply, once",
  (toolTraffic) => {
    test.each([
      ["with a mirror", toolReply("1", WORDS)],
      ["without a mirror", [send("1", WORDS), sendResult("1"), assistant("NO_REPLY")]],
      ["with the mirror first", [delivery(WORDS), send("1", WORDS), sendResult("1")]],
      ["with a mirror that names the call", [send("1", WORDS), mirrorOf("1", "*Ripe.*"), sendResult("1")]],
      ["with a result that names no tool", [send("1", WORDS), sendResult("1", { toolName: undefined })]],
      ["addressed to this conversation", [addressed, delivery(WORDS), sendResult("1")]],
      ["addressed, with the mirror first", [delivery(WORDS), addressed, sendResult("1")]],
      ["and repeated as the final answer", [send("1", WORDS), sendResult("1"), assistant(WORDS)]],
      ["as text, after reasoning", [assistant(`<think>Hm.</think><final>${WORDS}</final>`), delivery(WORDS)]],
      [
        "as text, with a tag and a mirror",
        [assistant(`[[reply_to_current]] ${WORDS}`), delivery("Ripe.  \n\nPick them.")],
      ],
    ])("%s", (_, rows) => {
      expect(read([user("Figs?"), ...rows], { toolTraffic })).toEqual([
        "[user] Figs?",
        `[assistant] ${WORDS}`,
      ]);
    });
  },
);

describe("any other send is tool traffic", () => {
  test.each([
    ["to someone else", [addressed, sendResult("1")]],
    ["one that failed", [send("1", WORDS), sendResult("1", { isError: true })]],
    ...[
      '{"status":"error"}',
      '\n{"ok":false}',
      '{"error":"no chat"}',
      '{"deliveryStatus":"suppressed"}',
      "Error: no chat",
    ].map((content) => [`one that says ${content}`, [send("1", WORDS), sendResult("1", { content })]]),
    ["a dry run", [send("1", WORDS, { dryRun: true }), sendResult("1")]],
    ["one without a result", [send("1", WORDS)]],
  ])("%s", (_, rows) => {
    expect(read(rows)[0]).toMatch(/^\[assistant\] tool call: message .*Ripe/);
    expect(read(rows, { toolTraffic: "names" }).join()).not.toContain("Ripe");
  });

  test("also when the final answer has the same words, and a mirror", () => {
    expect(
      read([user("Tell Bo."), addressed, sendResult("1"), assistant(WORDS), delivery(WORDS)], {
        toolTraffic: "names",
      }).slice(1),
    ).toEqual([
      "[assistant] tool call: message (arguments withheld)",
      "[toolResult: message] (output withheld)",
      `[assistant] ${WORDS}`,
    ]);
  });

  test("also when the same words went here too", () => {
    const rows = [user("Figs?"), ...toolReply("0", WORDS), addressed, sendResult("1")];
    expect(read(rows, { toolTraffic: "names" }).slice(1, 3)).toEqual([
      `[assistant] ${WORDS}`,
      "[assistant] tool call: message (arguments withheld)",
    ]);
  });
});

test("a sent reply has the last reply's place", () => {
  const history = [...chatter(200), user("Figs?"), ...toolReply("1", WORDS)];
  expect(read(history, within(200)).at(-1)).toBe(`[assistant] ${WORDS}`);
});

test.each(["2026.5.30", "2026.9.5"])("the thread that sent a reply holds it (%s keys)", (release) => {
  const chat = new Chat([], release);
  const { thread } = chat.turn("Figs?");
  const own = (message, item) => ({
    ...message,
    idempotencyKey: `codex-app-server:${thread.id}:turn-1:${item}`,
    __openclaw: { mirrorIdentity: `turn-1:${item}` },
  });
  const rows = [own(send("1", WORDS), "tool:1:call"), delivery(WORDS), own(sendResult("1"), "tool:1:result")];
  chat.history.splice(-1, 1, ...rows, own(assistant("NO_REPLY"), "assistant"));
  const next = chat.turn("Thanks.");
  expect([next.decision.action, next.text]).toEqual(["resume", "Thanks."]);
});
