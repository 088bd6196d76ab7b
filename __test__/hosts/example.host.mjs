import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { MODEL_OVERFLOW } from "./rig/backend.mjs";
import { openChat } from "./rig/chat.mjs";
import { startExample } from "./rig/example.mjs";
import { WITHOUT_ENGINE, WITH_ENGINE, faultsOf } from "./scenarios.mjs";

let host;
before(async () => (host = await startExample()));
after(() => host.stop());

describe("the example bridge on the newest Codex: the model gets every message once", () => {
  // The example mirrors only requests and answers, and has no Gateway to reset a session.
  const needsGateway = new Set(["a new thread after a tool ran", "a reset"]);
  for (const [name, scenario] of Object.entries({ ...WITHOUT_ENGINE, ...WITH_ENGINE })) {
    if (!needsGateway.has(name)) test(name, async () => assert.deepEqual(await faultsOf(scenario, host), []));
  }
});

describe("settleTurn on the newest Codex's errors", () => {
  async function secondTurn(answer, options) {
    const chat = openChat(host);
    await chat.say();
    const { threadId } = host.binding(chat.id);
    if (answer) host.backend.answerNext(answer);
    const turn = await chat.say({ ...options, mayFail: true });
    assert.deepEqual(chat.faults, []);
    return { ...turn, threadKept: host.binding(chat.id)?.threadId === threadId };
  }

  const overflows = {
    "a failed response": { error: MODEL_OVERFLOW },
    "HTTP 400": { status: 400, error: MODEL_OVERFLOW },
  };
  for (const [name, answer] of Object.entries(overflows)) {
    test(`overflow as ${name} is retried on a new thread`, async () => {
      const { error, requests, threadKept } = await secondTurn(answer);
      assert.deepEqual([error, requests.length, threadKept], [undefined, 2, false]);
    });
  }

  const others = {
    400: "Unknown parameter.",
    401: "Bad key.",
    429: "Too many tokens per minute.",
    500: "Oops.",
  };
  for (const [status, message] of Object.entries(others)) {
    test(`HTTP ${status} is not retried, and keeps the thread`, async () => {
      const { error, requests, threadKept } = await secondTurn({
        status: Number(status),
        error: { message },
      });
      assert.ok(error.cause.codexErrorInfo);
      assert.deepEqual([requests.length, threadKept], [1, true]);
    });
  }

  test("overflow after output is a failure, and retires the thread", async () => {
    const { error, requests, threadKept } = await secondTurn({ before: "On it.", error: MODEL_OVERFLOW });
    assert.equal(error.cause.codexErrorInfo, "contextWindowExceeded");
    assert.deepEqual([requests.length, threadKept], [1, false]);
  });

  test("a request over Codex's input limit is refused before it is sent", async () => {
    const { error, requests, threadKept } = await secondTurn(undefined, { text: " x".repeat(1 << 19) });
    assert.deepEqual([error.code, requests.length, threadKept], ["PROMPT_TOO_LARGE", 0, true]);
  });
});
