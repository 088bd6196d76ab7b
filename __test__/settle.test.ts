import { describe, expect, test } from "vitest";
import { planTurn, settleTurn } from "../index.js";
import { RELEASES, Chat, OVERFLOW, bootstrap } from "./support/chat.ts";
import { chatter, occurrences, planNew, summary, tokens, user } from "./support/messages.ts";

describe("a receipt", () => {
  const plan = planNew([user("history")], {
    prompt: " request \n",
    engine: bootstrap([summary("assembled")]),
  });
  const stamped = {
    threadId: "new",
    contextEngine: {
      schemaVersion: 1,
      engineId: "lossless-claw",
      projection: { mode: "thread_bootstrap", epoch: "epoch-1" },
    },
  };

  test.each([
    undefined,
    "",
    "request",
    plan.promptText.replace("assembled\n", "\n"),
    plan.promptText.replace(" request \n", ""),
  ])("without the planned text earns nothing, and the host's stamp goes: %#", (received) => {
    expect(settleTurn({ binding: stamped, plan, outcome: { received } }).binding).toEqual({
      threadId: "new",
      contextEngine: { schemaVersion: 1, engineId: "lossless-claw" },
    });
  });

  test("may have the host's text around it, and a trimmed request", () => {
    const { binding } = settleTurn({
      binding: stamped,
      plan: structuredClone(plan),
      outcome: { received: `From Ada\n${plan.promptText.trim()}\nHook.` },
    });
    expect(binding).toEqual({ ...stamped, coverage: expect.objectContaining({ version: 2 }) });
    expect(stamped).not.toHaveProperty("coverage");
  });
});

test("the host's fields pass through untouched, but not those of another thread", () => {
  const fields = { createdAt: new Date(0), nested: { a: [1] } };
  const settle = (binding) => {
    const plan = planNew([], { binding });
    return settleTurn({ binding, plan, outcome: { received: plan.promptText } }).binding;
  };
  expect(settle({ threadId: "new", ...fields }).nested).toBe(fields.nested);
  expect(settle({ threadId: "new", ...fields }).createdAt).toBe(fields.createdAt);
  expect(Object.keys(settle({ threadId: "old", ...fields }))).toEqual(["threadId", "coverage"]);
});

test("a slow attempt on the same thread does not undo what a newer one recorded", () => {
  const chat = new Chat();
  chat.turn("one");
  const slow = planTurn({
    thread: { id: "thread-1", opened: "resumed" },
    binding: chat.binding,
    history: chat.history,
    prompt: "slow",
  });
  chat.history.push(user("foreign"));
  chat.turn("two");
  chat.binding = settleTurn({
    binding: chat.binding,
    plan: slow,
    outcome: { received: "slow", error: "interrupted" },
  }).binding;
  expect(chat.turn("three").text).toBe("three");
});

describe("overflow", () => {
  const recovers = (error) => {
    const chat = new Chat();
    chat.turn("one");
    return chat.turn("two", { endings: [{ error }] }).attempts.length === 2;
  };
  const cycle = new Error("loop");
  cycle.cause = cycle;

  test.each([
    { message: "", codexErrorInfo: "contextWindowExceeded" },
    { codexErrorInfo: { contextWindowExceeded: {} } },
    { message: '{"error":{"code":"context_length_exceeded"}}', codexErrorInfo: "other" },
    { message: `Error running remote compact task: ${OVERFLOW.message}` },
    { code: -32602, data: { input_error_code: "input_too_large" } },
    { error: OVERFLOW, willRetry: false },
    { turn: { status: "failed", error: OVERFLOW } },
    new Error("turn/start failed", { cause: OVERFLOW }),
    OVERFLOW.message,
    { message: `{"error":{"message":"This model's maximum context length is 131072 tokens."}}` },
    { message: "unexpected status 400 Bad Request: too many tokens", codexErrorInfo: "other" },
    new Error("prompt is too long: 210000 tokens > 200000 maximum"),
  ])("is recognised in %o", (error) => {
    expect(recovers(error)).toBe(true);
  });

  test.each([
    { codexErrorInfo: { responseTooManyFailedAttempts: { httpStatusCode: 429 } } },
    new Error("no rollout found"),
    { status: 429, message: "Too many tokens" },
    { message: "Too many tokens", codexErrorInfo: { httpConnectionFailed: { httpStatusCode: 429 } } },
    { message: "Rate limit reached: too many tokens per min" },
    cycle,
    500,
  ])("is not seen in %o", (error) => {
    expect(recovers(error)).toBe(false);
  });

  const always = Array.from({ length: 20 }, () => ({ error: OVERFLOW }));
  const added = ({ attempts }) => attempts.map(({ text }) => tokens(text) - tokens("two"));

  test("is retried with the full budget, then with half each time, and ends in a named failure", () => {
    const chat = new Chat(chatter(1000));
    chat.turn("one");
    const turn = chat.turn("two", { endings: always, budget: { maxContextTokens: 32_000 } });
    expect(added(turn).map((sent) => Math.round(sent / 1000))).toEqual([0, 32, 16, 8, 4]);
    expect(turn).toMatchObject({ binding: null, failure: { code: "CONTEXT_OVERFLOW" } });
    expect(turn.attempts.map(({ text }) => occurrences(text, "two"))).toEqual([1, 1, 1, 1, 1]);
  });

  test("halves what was sent, not what was allowed, and stops at 1,000 tokens", () => {
    const [first, ...rest] = added(
      new Chat(chatter(15)).turn("two", { endings: always, budget: { maxContextTokens: 100_000 } }),
    );
    expect(first).toBeGreaterThan(2000);
    expect(rest).toHaveLength(2);
    expect(rest[0]).toBeLessThanOrEqual(first / 2);
    expect(rest[1]).toSatisfy((sent) => sent > 900 && sent <= 1000);
  });

  test("is never retried once the turn has acted", () => {
    const turn = new Chat(chatter(100)).turn("two", { endings: [{ error: OVERFLOW, acted: true }] });
    expect([turn.attempts.length, turn.failure.code]).toEqual([1, "OVERFLOW_AFTER_ACTION"]);
  });

  test("of a transient turn is retried as transient, whatever the host calls the new thread", () => {
    const [binding, history] = [{ threadId: "bound" }, chatter(100)];
    const first = planNew(history, { binding, thread: { id: "a", opened: "transient" } });
    const settled = settleTurn({ binding, plan: first, outcome: { error: OVERFLOW } });
    const plan = planNew(history, { binding, retry: settled.retry });
    expect(settled.binding).toBe(binding);
    expect(settleTurn({ binding, plan, outcome: { received: plan.promptText } }).binding).toBe(binding);
  });

  test("never clears or retries a thread that must be kept", () => {
    const binding = { threadId: "bound" };
    const plan = planNew([], { binding, thread: { id: "bound", opened: "resumed" } });
    expect(settleTurn({ binding, plan, outcome: { error: OVERFLOW }, replaceable: false })).toEqual({
      binding,
      failure: { code: "THREAD_NOT_REPLACEABLE", message: expect.any(String) },
    });
  });

  test.each(RELEASES)("leaves a stored request of %s that the retry's receipt covers", (release) => {
    const chat = new Chat([], release);
    chat.turn("one");
    chat.turn("second request", { endings: [{ error: OVERFLOW }] });
    expect(chat.turn("three").text).toBe("three");
    expect(occurrences(chat.held, "second request")).toBe(1);
  });
});
