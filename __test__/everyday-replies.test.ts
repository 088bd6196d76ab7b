import { describe, expect, test } from "vitest";
import { read, send, sendResult, toolReply } from "./everyday-rows.ts";
import { Chat } from "./support/chat.ts";
import { assistant, call, chatter, delivery, filler, result, user, within } from "./support/messages.ts";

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

describe("a mirror is a twin of what the gateway made of the reply", () => {
  const files = "\nMEDIA:/tmp/fig.png\nMEDIA: `https://example.com/old%20fig.png?size=2`";
  const names = "fig.png, old fig.png";
  const mirrors = [WORDS, names, `${WORDS}\n${names}`];
  const mediaUrls = ["C:\\tmp\\fig.png", "https://example.com/old%20fig.png#top"];

  test.each(mirrors)("of a reply with files: %j", (mirror) => {
    expect(read([assistant(WORDS + files), delivery(mirror)])).toEqual([`[assistant] ${WORDS}${files}`]);
  });

  test.each(mirrors)("of an addressed send with files: %j", (mirror) => {
    const rows = [send("1", WORDS, { mediaUrls, target: "chat:7" }), delivery(mirror), sendResult("1")];
    expect(read(rows, { toolTraffic: "names" })).toEqual([`[assistant] ${WORDS}\n(file)`]);
  });

  test("but a file's name does not show which of two sends arrived here", () => {
    const withFile = (id, words, target) => [
      send(id, words, { media: "/tmp/fig.png", target }),
      sendResult(id),
    ];
    const rows = [
      ...withFile("1", "For you.", "chat:7"),
      delivery("fig.png"),
      ...withFile("2", "For Bo.", "bo"),
    ];
    expect(read(rows, { toolTraffic: "names" }).join()).not.toContain("For Bo.");
  });

  test("of a send with a file and no words", () => {
    const rows = [send("1", "", { media: "/tmp/fig.png" }), delivery("fig.png"), sendResult("1")];
    expect(read(rows)).toEqual(["[assistant] fig.png\n(file)"]);
  });

  test.each([
    ["an escaped line break", [send("1", "Ripe.\\nPick them."), sendResult("1")]],
    ["a tag in the middle", [assistant("Ripe. [[reply_to_current]] Pick them.")]],
    ["a space that does not break", [assistant("Ripe. Pick\u00a0them.")]],
  ])("with %s", (_, rows) => {
    expect(read([...rows, delivery(WORDS)])).toHaveLength(1);
  });

  test.each(["pear.png", `${WORDS}\npear.png`, "Ripe."])("but %j is another delivery", (mirror) => {
    expect(read([assistant(WORDS + files), delivery(mirror)])).toHaveLength(2);
  });
});

describe("any other send is tool traffic", () => {
  test.each([
    ["on a channel that it names", [send("1", WORDS, { channel: "slack" }), sendResult("1")]],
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

describe("the answer keeps that place", () => {
  const words = filler(1, 45);
  const sent = (text) => toolReply("1", text).slice(0, 3);
  const rules = Array.from({ length: 40 }, (_, n) => [user(`Never pick tree ${n}.`), assistant("I won't.")]);

  test.each([
    ["before the model's last remark", [...sent(words), assistant("Sent.")], 300],
    ["before a later reminder", [...sent(words), assistant("NO_REPLY"), delivery("Water the pears.")], 300],
    ["after a note on progress", [...sent("On it."), call("2"), result("2", "ok"), assistant(words)], 200],
  ])("%s", (_, rows, budget) => {
    expect(read([...rules.flat(), user("Figs?"), ...rows], within(budget)).join()).toContain(words);
  });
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
