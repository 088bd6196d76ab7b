import { describe, expect, test } from "vitest";
import { checkBinding, decideThread, planTurn, settleTurn } from "../index.js";
import { RELEASES, Chat, OVERFLOW, bootstrap } from "./support/chat.ts";
import { chain, fileOf } from "./support/files.ts";
import { assistant, occurrences, summary, user } from "./support/messages.ts";

const EARLIER = [user("Deploy to eu-west only."), assistant("Understood.")];

describe("a fresh or transient thread keeps the conversation", () => {
  test("a restricted turn with a session file, a binding and no engine gets the earlier messages", () => {
    const [history, binding] = [fileOf(chain(EARLIER)), { threadId: "thread-existing" }];
    expect(decideThread({ binding, history, nativeToolSurface: false }).action).toBe("transient");
    const plan = planTurn({
      thread: { id: "other", opened: "transient" },
      binding,
      history,
      prompt: "Deploy.",
    });
    expect(plan.promptText).toMatch(
      /^OpenClaw assembled context for this turn:\n.*reference.*\n\n<conversation_context>\n/,
    );
    expect(plan.promptText.split("<conversation_context>\n")[1]).toBe(
      "[user]\nDeploy to eu-west only.\n\n[assistant]\nUnderstood.\n\n</conversation_context>\n\nCurrent user request:\nDeploy.",
    );
    expect(settleTurn({ binding, plan, outcome: { received: plan.promptText } }).binding).toBe(binding);
  });

  describe.each(RELEASES)("with the messages of %s", (release) => {
    test.each([
      ["a sandboxed turn, or a native surface disabled by policy", { nativeToolSurface: false }, "transient"],
      ["dynamic tools that are unavailable", { dynamicTools: { fingerprint: "[]", count: 0 } }, "transient"],
      ["an incompatible binding", { dynamicTools: { fingerprint: "tools-2", count: 4 } }, "started"],
      ["an invalid binding", { resumeFails: true }, "started"],
    ])("%s", (_, circumstances, opened) => {
      const chat = new Chat([], release);
      chat.turn("Deploy to eu-west only.");
      const { thread, text } = chat.turn("Deploy.", circumstances);
      expect(thread.opened).toBe(opened);
      expect([occurrences(text, "Deploy to eu-west only."), occurrences(text, "answer-1.")]).toEqual([1, 1]);
    });

    test("a restricted turn between two normal ones reaches the bound thread exactly once", () => {
      const chat = new Chat(EARLIER, release);
      chat.turn("first.");
      chat.turn("restricted.", { nativeToolSurface: false });
      expect(chat.turn("third.").thread).toEqual({ id: "thread-1", opened: "resumed" });
      expect(chat.turn("  fourth.\n").text).toBe("  fourth.\n");
      for (const said of ["eu-west", "first.", "answer-1.", "restricted.", "answer-2.", "third."]) {
        expect(occurrences(chat.held, said), said).toBe(1);
      }
    });
  });
});

describe("an overflow retry claims only what it received", () => {
  const engine = bootstrap([summary("pre-compaction context")], "epoch-before");
  const rejected = {
    received: undefined,
    turnId: undefined,
    error: new Error("Codex ran out of room in the model's context window"),
  };

  test("from a binding that OpenClaw wrote, the fresh thread gets the context, and then the epoch", () => {
    const old = {
      threadId: "thread-old",
      contextEngine: { engineId: engine.id, projection: engine.projection },
    };
    const input = { history: [assistant("pre-compaction context")], prompt: "hello", engine };
    const first = planTurn({ ...input, binding: old, thread: { id: "thread-old", opened: "resumed" } });
    const { binding, retry } = settleTurn({ binding: old, plan: first, outcome: rejected });
    expect(binding).toBeNull();

    const plan = planTurn({ ...input, binding, retry, thread: { id: "thread-fresh", opened: "started" } });
    expect(plan.promptText).toContain("pre-compaction context");
    const saved = settleTurn({ binding, plan, outcome: { received: plan.promptText } }).binding;
    expect(saved).toMatchObject({
      threadId: "thread-fresh",
      contextEngine: { projection: { epoch: "epoch-before" } },
    });
    expect(checkBinding(saved)).toEqual([]);
  });

  test("a retry that got only the bare prompt leaves no epoch, and the next run projects again", () => {
    const chat = new Chat(EARLIER);
    chat.turn("start", { engine });
    chat.turn("hello", { engine, endings: [rejected, { received: "hello" }] });
    expect(chat.binding).toEqual({
      threadId: "thread-2",
      dynamicToolsFingerprint: "tools-1",
      contextEngine: { engineId: engine.id },
    });
    expect(chat.turn("again", { engine }).text).toContain("pre-compaction context");
  });

  test("after a retry that got the context, later runs rightly skip it", () => {
    const chat = new Chat(EARLIER);
    chat.turn("start", { engine });
    chat.turn("hello", { engine, endings: [{ error: OVERFLOW }] });
    expect(chat.turn("again", { engine }).text).toBe("again");
    expect([occurrences(chat.held, "pre-compaction context"), occurrences(chat.held, "hello")]).toEqual([
      1, 1,
    ]);
  });
});
