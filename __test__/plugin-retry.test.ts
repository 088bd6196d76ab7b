import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { OVERFLOW, gate } from "./plugin/codex.ts";
import { FakeOpenClaw, begunChat, count, eventually } from "./plugin/openclaw.ts";

const methodsOf = (messages) => messages.map(({ method }) => method);
const turnIdsIn = (heard) => new Set(heard.map(({ params }) => params.turn?.id ?? params.turnId));

describe("an overflow", () => {
  test("is retried on the emptied thread, and the host sees one turn that went well", async () => {
    const { chat, codex } = await begunChat();
    codex.scripts.push({ error: OVERFLOW }, { text: "Agnes." });
    const { answer, error, heard, turnId, model } = await chat.say("What is its name?");
    expect([answer, error]).toEqual(["Agnes.", null]);
    expect([count(model, "The heron"), count(model, "What is its name?")]).toEqual([1, 1]);
    expect(heard.map(({ method, params }) => params.item?.type ?? method)).toEqual([
      "turn/started",
      "userMessage",
      "userMessage",
      "agentMessage",
      "agentMessage",
      "turn/completed",
    ]);
    expect(turnIdsIn(heard)).toEqual(new Set([turnId]));

    await chat.say("Thanks!");
    expect(codex.requests("turn/start").at(-1).input[0].text).toBe("Thanks!");
  });

  test("that rejects turn/start is retried under the host's request", async () => {
    const { chat, codex } = await begunChat();
    codex.scripts.push({ reject: OVERFLOW.message });
    const { answer, model } = await chat.say("What is its name?");
    expect([answer, count(model, "The heron")]).toEqual(["Done.", 1]);
  });

  test("can be retried again at a later turn, and after a restart", async () => {
    const { openclaw, chat } = await begunChat();
    for (const request of ["Second?", "Third?"]) {
      openclaw.load();
      openclaw.codex.scripts.push({ error: OVERFLOW });
      const { answer, model } = await chat.say(request);
      expect([answer, count(model, "The heron")]).toEqual(["Done.", 1]);
    }
  });

  test("that never ends reaches the host once", async () => {
    const { openclaw, chat, codex } = await begunChat();
    codex.scripts.push(...Array.from({ length: 9 }, () => ({ error: OVERFLOW })));
    const { error, heard } = await chat.say("Again?");
    expect(error).toEqual(OVERFLOW);
    expect(methodsOf(heard).filter((method) => method === "error")).toHaveLength(1);
    expect(openclaw.turnsLogged().at(-1).failure.code).toBe("CONTEXT_OVERFLOW");
  });

  test("after an action is not retried, and the user learns of the action", async () => {
    const { chat, codex } = await begunChat();
    codex.scripts.push({ error: OVERFLOW, during: ({ item }) => item({ type: "commandExecution" }) });
    const { error } = await chat.say("Delete it.");
    expect(error.message).toMatch(/action had already run/);
    expect(codex.requests("thread/revert")).toEqual([]);
  });

  test("is the only failure that is retried", async () => {
    const { chat, codex } = await begunChat();
    const error = { message: "Rate limit reached", codexErrorInfo: "other" };
    codex.scripts.push({ error });
    const failed = await chat.say("Again?");
    expect(failed.error).toEqual(error);
    expect(methodsOf(failed.heard).slice(-3)).toEqual(["thread/status/changed", "error", "turn/completed"]);
    expect(codex.requests("thread/revert")).toEqual([]);
  });

  test("rolls back where Codex cannot revert, and injects the host's policy again", async () => {
    const { openclaw, chat, codex } = await begunChat();
    const policy = { threadId: chat.threadId, items: [{ role: "developer" }] };
    await openclaw.request("thread/inject_items", policy);
    codex.before["thread/revert"] = () => ({ code: -32600, message: "unknown variant `thread/revert`" });
    codex.scripts.push({ error: OVERFLOW });
    expect(count((await chat.say("Again?")).model, "The heron")).toBe(1);
    expect(codex.requests("thread/inject_items")).toEqual([policy, policy]);
  });

  test("stands if Codex refuses to empty the thread, which then gets nothing twice", async () => {
    const { chat, codex } = await begunChat();
    codex.before["thread/revert"] = () => ({ code: -32600, message: "legacy threads cannot revert" });
    codex.scripts.push({ error: OVERFLOW });
    expect((await chat.say("Again?")).error).toEqual(OVERFLOW);
    expect(codex.requests("thread/rollback")).toEqual([]);
    expect(count((await chat.say("Once more?")).model, "The heron")).toBe(1);
  });

  test("stands if the retry is rejected, and the next turn fills the emptied thread", async () => {
    const { chat, codex } = await begunChat();
    codex.scripts.push({ error: OVERFLOW }, { reject: "no" });
    expect((await chat.say("Again?")).error).toEqual(OVERFLOW);
    expect(count((await chat.say("Once more?")).model, "The heron")).toBe(1);
  });

  test("does not empty a thread whose history cannot be read", async () => {
    const { openclaw, chat, codex } = await begunChat();
    openclaw.beforeRead = () => Promise.reject(new Error("locked"));
    codex.scripts.push({ error: OVERFLOW });
    expect((await chat.say("Again?", { tail: [] })).error).toEqual(OVERFLOW);
    expect(codex.requests("thread/revert")).toEqual([]);
  });

  test("does not empty a thread when only the tail could be read", async () => {
    const { openclaw, chat, codex } = await begunChat();
    openclaw.beforeRead = () => Promise.reject(new Error("locked"));
    codex.scripts.push({ error: OVERFLOW });
    expect((await chat.say("Again?", { tail: chat.transcript.slice(-1) })).error).toEqual(OVERFLOW);
    expect(codex.requests("thread/revert")).toEqual([]);
  });

  test.each(["", '{"type":"session","version":3,"id":"s"}\n'])(
    "does not empty a thread whose session file is %j",
    async (text) => {
      const { openclaw, chat, codex } = await begunChat();
      fs.writeFileSync(`${openclaw.folder}/session.jsonl`, text);
      chat.transcript.length = 0;
      codex.scripts.push({ error: OVERFLOW });
      expect((await chat.say("Again?")).error).toEqual(OVERFLOW);
      expect(codex.requests("thread/revert")).toEqual([]);
    },
  );

  test("is still retried after the host has moved the transcript, or has ended an older one late", async () => {
    const { openclaw, chat, codex } = await begunChat();
    const old = { ...chat.session };
    await openclaw.hooks.session_end({ reason: "compaction", nextSessionId: "next" }, old);
    await openclaw.hooks.session_end({ reason: "daily" }, old);
    openclaw.transcripts.set((chat.session.sessionId = "next"), chat.transcript);
    await chat.say("Aside.", { thread: await openclaw.startThread(), context: { trigger: "heartbeat" } });
    codex.scripts.push({ error: OVERFLOW });
    expect((await chat.say("Again?")).answer).toBe("Done.");
  });

  const NOT_OURS = {
    "was there before the plugin": async (openclaw) => (openclaw.rollouts.set("old", []), "old"),
    "the host has seeded": async (openclaw) => {
      const threadId = await openclaw.startThread();
      await openclaw.request("thread/inject_items", { threadId, items: [{ role: "user" }] });
      return threadId;
    },
    "is locked to the user's own Codex": (openclaw) => {
      openclaw.sessionEntry = { modelSelectionLocked: true };
      return openclaw.startThread();
    },
    "comes from another conversation": async (openclaw) => {
      const other = openclaw.chat("other");
      await other.say("Elsewhere.");
      return other.threadId;
    },
  };

  test.each(Object.keys(NOT_OURS))("does not empty a thread that %s", async (name) => {
    const openclaw = new FakeOpenClaw();
    const chat = openclaw.chat();
    chat.threadId = await NOT_OURS[name](openclaw);
    await chat.say("Hello.");
    openclaw.codex.scripts.push({ error: OVERFLOW });
    expect((await chat.say("Again?")).error).toEqual(OVERFLOW);
    expect(openclaw.codex.requests("thread/revert")).toEqual([]);
  });
});

/** Each holds the turn at one point, and says when it has got there. */
const MOMENTS = {
  "a plan": ({ openclaw }, stop) => {
    // A tail that has not been seen before makes the plugin read the store.
    openclaw.beforeRead = stop.wait;
  },
  "a retry": ({ codex }, stop) => {
    codex.scripts.unshift({ error: OVERFLOW });
    codex.before["thread/revert"] = async () => void (await stop.wait());
  },
};

async function pausedTurn(moment, script = {}) {
  const begun = await begunChat();
  const stop = gate();
  begun.codex.scripts.push(script);
  MOMENTS[moment](begun, stop);
  const turn = begun.chat.say("What is its name?");
  await stop.reached;
  const turnId = begun.openclaw.heard.findLast(({ result }) => result?.turn).result.turn.id;
  return { ...begun, turn, goOn: stop.open, threadId: begun.chat.threadId, turnId };
}

describe("during a plan", () => {
  test.each(["turn/interrupt", "turn/steer"])(
    "%s waits for its turn, and other threads do not",
    async (method) => {
      const { openclaw, codex, turn, goOn, threadId } = await pausedTurn("a plan");
      const reply = openclaw.request(method, { threadId });
      await openclaw.request("thread/read", { threadId: "another" });
      goOn();
      await Promise.all([turn, reply]);
      expect(methodsOf(codex.heard).slice(-3)).toEqual(["thread/read", "turn/start", method]);
    },
  );
});

describe("during a retry", () => {
  test("an interrupt ends it, and the next turn fills the emptied thread", async () => {
    const { openclaw, chat, codex, turn, goOn, threadId, turnId } = await pausedTurn("a retry");
    const reply = openclaw.request("turn/interrupt", { threadId, turnId });
    goOn();
    await Promise.all([turn, reply]);
    expect(codex.requests("turn/start")).toHaveLength(2);
    expect(count((await chat.say("Once more?")).model, "The heron")).toBe(1);
  });

  test("steering goes to the new turn", async () => {
    let retryId;
    const during = async ({ turnId }) => {
      retryId = turnId;
      await eventually(() => expect(codex.requests("turn/steer")).toHaveLength(1));
    };
    const { openclaw, codex, turn, goOn, threadId, turnId } = await pausedTurn("a retry", { during });
    const reply = openclaw.request("turn/steer", { threadId, expectedTurnId: turnId });
    goOn();
    expect((await turn).answer).toBe("Done.");
    expect((await reply).result.turnId).toBe(turnId);
    expect(codex.requests("turn/steer")).toEqual([{ threadId, expectedTurnId: retryId }]);
  });

  test("the new turn can be interrupted by the id that the host knows", async () => {
    const running = gate();
    let retryId;
    const during = async ({ turnId }) => ((retryId = turnId), await running.wait(), "interrupted");
    const { openclaw, codex, turn, goOn, threadId, turnId } = await pausedTurn("a retry", { during });
    goOn();
    await running.reached;
    await openclaw.request("turn/interrupt", { threadId, turnId });
    running.open();
    expect((await turn).heard.at(-1).params.turn).toMatchObject({ id: turnId, status: "interrupted" });
    expect(codex.requests("turn/interrupt")).toEqual([{ threadId, turnId: retryId }]);
  });

  test("the new turn asks for approval under the id that the host knows", async () => {
    async function during({ threadId, turnId }) {
      codex.send({ id: 7, method: "item/commandExecution/requestApproval", params: { threadId, turnId } });
      await codex.next(7);
    }
    const { openclaw, codex, turn, goOn, turnId } = await pausedTurn("a retry", { during });
    const asked = openclaw.next(({ method }) => method?.endsWith("requestApproval"));
    goOn();
    expect((await asked).params.turnId).toBe(turnId);
    openclaw.write({ id: 7, result: { decision: "accept" } });
    expect((await turn).answer).toBe("Done.");
  });
});

test("a turn that was steered is not run again", async () => {
  const { openclaw, chat, codex } = await begunChat();
  const during = async ({ threadId }) => void (await openclaw.request("turn/steer", { threadId }));
  codex.scripts.push({ error: OVERFLOW, during });
  expect((await chat.say("Again?")).error).toEqual(OVERFLOW);
  expect(codex.requests("thread/revert")).toEqual([]);
});

describe.each(Object.keys(MOMENTS))("during %s", (moment) => {
  test("an approval and its answer pass at once", async () => {
    const { openclaw, codex, turn, goOn, threadId } = await pausedTurn(moment);
    const asked = openclaw.next(({ method }) => method?.endsWith("requestApproval"));
    const answered = codex.next(1);
    codex.send({ id: 1, method: "item/fileChange/requestApproval", params: { threadId } });
    await asked;
    openclaw.write({ id: 1, result: { decision: "accept" } });
    expect((await answered).result).toEqual({ decision: "accept" });
    goOn();
    expect((await turn).answer).toBe("Done.");
  });

  test("Codex's death ends the turn, and the next one has each message once", async () => {
    const { openclaw, chat, codex, turn, goOn } = await pausedTurn(moment);
    await codex.kill();
    goOn();
    expect((await turn).answer).toBeUndefined();
    openclaw.startCodex();
    expect(count((await chat.say("Once more?")).model, "The heron")).toBe(1);
  });
});

test("Codex's death just after it emptied a thread leaves no hole", async () => {
  const { openclaw, chat, codex } = await begunChat();
  codex.scripts.push({ error: OVERFLOW });
  codex.before["thread/revert"] = async ({ threadId }) => {
    await codex.kill();
    openclaw.rollouts.get(threadId).length = 0;
  };
  await chat.say("Again?");
  openclaw.load();
  expect(count((await chat.say("Once more?")).model, "The heron")).toBe(1);
});
