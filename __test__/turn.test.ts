// The turn object, driven as a host drives it, against a Codex that is played by the test.
import { describe, expect, test, vi } from "vitest";
import { ContinuityTurn } from "../dist/openclaw/adapter.mjs";
import { addon } from "../dist/openclaw/adapter/addon.mjs";
import { assistant, chatter, mirrored, occurrences, thrownBy, user } from "./support/messages.ts";
import { OVERFLOW, codexTurn } from "./turn/codex.ts";

const HEADER = "OpenClaw assembled context for this turn:";
const EARLIER = [user("The door code is 4711."), assistant("Noted.")];
const started = (id = "a") => ({ thread: { id, opened: "started" }, binding: { threadId: id, cwd: "/w" } });
const resumed = (binding) => ({ thread: { id: binding.threadId, opened: "resumed" }, binding });
const exchange = (prompt, turnId, threadId = "a") =>
  [user(prompt), assistant("Done.")].map((message) => mirrored(message, threadId, turnId));

/** Runs one answered turn, and gives the text that was sent and the binding and the history after it. */
async function answer(options, opening = started(), { turnId = "1", play = () => {} } = {}) {
  const turn = new ContinuityTurn(options);
  const { text } = await turn.plan(opening);
  const codex = codexTurn(turn, opening.thread.id, turnId);
  codex.take(text);
  play(codex);
  codex.reply("Done.");
  codex.end();
  const history = [...options.history, ...exchange(options.prompt, turnId, opening.thread.id)];
  return { turn, text, history, binding: turn.settle({ binding: opening.binding, history }).binding };
}

async function nextText({ binding, history }, prompt = "Thanks.") {
  const turn = new ContinuityTurn({ prompt, history });
  expect(turn.decide({ binding })).toEqual({ action: "resume", threadId: binding.threadId });
  return (await turn.plan(resumed(binding))).text;
}

describe("the host's text around the request", () => {
  const HINT = "Delivery: to send a message, use the `message` tool.";
  const inputs = {
    "nothing added": ["ok", "ok", "", "ok"],
    "hook text on both sides": ["ok", "ok then\n\nok\n\nis it ok", "ok then\n\n", "ok\n\nis it ok"],
    "its own request header": ["ok", "Files 🙂\n\nCurrent user request:\nok", "Files 🙂\n\n", "ok"],
    "a trimmed request": [" ok\n", "hook\n\nok", "hook\n\n", "ok"],
    "a hint moved out of it": [
      `${HINT}\n\nok`,
      `${HINT}\nRouting.\n\nCurrent user request:\nok`,
      `${HINT}\nRouting.\n\n`,
      "ok",
    ],
  };
  test.each(Object.entries(inputs))("%s", async (_name, [prompt, input, before, after]) => {
    const first = await answer({ prompt, input, history: EARLIER });
    expect(first.text.startsWith(before + HEADER)).toBe(true);
    expect(first.text.endsWith(`</conversation_context>\n\nCurrent user request:\n${after}`)).toBe(true);
    expect(occurrences(first.text, "Current user request:")).toBe(1);
    expect(await nextText(first)).toBe("Thanks.");
  });

  test("a thread that lacks nothing gets the input as it is, but for half surrogate pairs", async () => {
    const turn = new ContinuityTurn({ prompt: "ok", input: `${HINT}\ud83d\n\nok`, history: [] });
    expect((await turn.plan(started())).text).toBe(`${HINT}\ufffd\n\nok`);
  });

  test("a bare request counts as received although its hint was moved", async () => {
    const options = { prompt: `${HINT}\n\nok`, input: `${HINT}\n\nCurrent user request:\nok`, history: [] };
    const first = await answer(options);
    expect(first.binding.coverage).toBeDefined();
    expect(await nextText(first)).toBe("Thanks.");
  });

  test("the plan's ranges count from `start`", async () => {
    const turn = new ContinuityTurn({ prompt: "ok", input: "🙂 hook\n\nok", history: EARLIER });
    const { text, start, plan } = await turn.plan(started());
    const [kept] = plan.report.kept;
    expect(text.slice(start + kept.start, start + kept.end)).toBe(
      plan.promptText.slice(kept.start, kept.end),
    );
  });

  test("instructions, added text and images take their room from the history", async () => {
    const budgetWith = async (more) => {
      const options = {
        prompt: "ok",
        history: chatter(400),
        budget: { contextWindowTokens: 30_000 },
        ...more,
      };
      return (await new ContinuityTurn(options).plan(started())).plan.report.tokens.budget;
    };
    const bare = await budgetWith({});
    for (const more of [
      { instructions: "x".repeat(8000) },
      { input: `${"x".repeat(7999)}\nok` },
      { images: 1 },
    ]) {
      expect(await budgetWith(more)).toBeLessThanOrEqual(bare - 1000);
    }
  });
});

describe("observing", () => {
  test("a review that ends first is not taken for the turn", async () => {
    const turn = new ContinuityTurn({ prompt: "ok", history: EARLIER });
    const { text } = await turn.plan(started());
    const [review, ours] = [codexTurn(turn, "a", "review"), codexTurn(turn, "a", "1")];
    expect([review.take("Look at the changes."), review.reply("Fine."), review.end()]).toEqual(
      Array(3).fill(undefined),
    );
    expect(codexTurn(turn, "b", "2").take(text)).toBeUndefined();
    expect(turn.settle({ binding: started().binding }).binding.coverage).toBeUndefined();

    expect([ours.take(text), ours.end()]).toEqual(["receipt", "end"]);
    expect(turn.settle({ binding: started().binding }).binding).toMatchObject({ cwd: "/w", coverage: {} });
    expect(turn.outcome).toMatchObject({ turnId: "1", acted: false });
  });

  test("a receipt that is settled at once survives a crash", async () => {
    const turn = new ContinuityTurn({ prompt: "ok", history: EARLIER });
    codexTurn(turn, "a", "1").take((await turn.plan(started())).text);
    const { binding } = turn.settle({ binding: started().binding });
    expect(await nextText({ binding, history: EARLIER })).toBe("Thanks.");
  });

  test.each([{}, { idempotencyKey: "gateway-7:user" }])(
    "a steered message %j is not quoted back",
    async (fields) => {
      const turn = new ContinuityTurn({ prompt: "ok", history: EARLIER });
      const codex = codexTurn(turn, "a", "1");
      codex.take((await turn.plan(started())).text);
      codex.take("In blue, please.");
      codex.reply("Done.");
      codex.end();
      const [request, reply] = exchange("ok", "1");
      const history = [...EARLIER, request, user("In blue, please.", fields), reply];
      const { binding } = turn.settle({ binding: started().binding, history });
      expect(await nextText({ binding, history })).toBe("Thanks.");
    },
  );

  test("an answer that a hook kept out of the transcript is no rewind", async () => {
    const { turn } = await answer({ prompt: "ok", history: EARLIER });
    const history = [...EARLIER, exchange("ok", "1")[0]];
    const { binding } = turn.settle({ binding: started().binding, history });
    expect(await nextText({ binding, history })).toBe("Thanks.");
  });

  test("a compaction after the input is made good at the next turn, and one before it lost nothing", async () => {
    const after = await answer({ prompt: "ok", history: EARLIER }, started(), {
      play: (codex) => codex.compact(),
    });
    expect(await nextText(after, "What is the door code?")).toContain("4711");

    const turn = new ContinuityTurn({ prompt: "ok", history: EARLIER });
    const { text } = await turn.plan(started());
    const codex = codexTurn(turn, "a", "1");
    codex.compact();
    codex.take(text);
    const { binding } = turn.settle({ binding: started().binding });
    expect(await nextText({ binding, history: EARLIER }, "What is the door code?")).not.toContain("4711");
  });

  test("Codex's token usage limits what a resumed thread is sent", async () => {
    const first = await answer({ prompt: "ok", history: [] }, started(), {
      play: (codex) => codex.report(96_000, 100_000),
    });
    const { usage } = first.turn;
    expect(usage).toEqual({ threadTokens: 96_000, windowTokens: 100_000 });

    const options = {
      prompt: "Go on.",
      history: [...first.history, ...chatter(400)],
      budget: { contextWindowTokens: 50_000 },
    };
    const told = new ContinuityTurn({ ...options, usage });
    const listening = new ContinuityTurn(options);
    codexTurn(listening, "a", "1").report(96_000, 100_000);
    for (const turn of [told, listening]) {
      const { tokens } = (await turn.plan(resumed(first.binding))).plan.report;
      expect(tokens.used).toBeGreaterThan(1000);
      expect(tokens.used).toBeLessThanOrEqual(2000);
    }
  });

  test.each([
    undefined,
    null,
    5,
    { threadId: 5 },
    { threadId: "a", item: { type: "userMessage", content: 1 } },
  ])("the parameters %j are ignored", async (params) => {
    const turn = new ContinuityTurn({ prompt: "ok", history: [] });
    await turn.plan(started());
    expect(turn.observe({ method: "item/completed", params })).toBeUndefined();
  });
});

describe("deciding", () => {
  const engine = { id: "e", messages: EARLIER };
  const dynamicTools = { fingerprint: "new", count: 1 };
  const actionFor = (binding, options = {}, question = {}) =>
    new ContinuityTurn({ prompt: "ok", history: EARLIER, ...options }).decide({
      binding,
      dynamicTools,
      ...question,
    }).action;

  test("a thread from /codex resume is resumed whatever differs, unless the turn is restricted", () => {
    const used = { threadId: "a", dynamicToolsFingerprint: "old" };
    expect(actionFor({ threadId: "a" }, { engine })).toBe("resume");
    expect(actionFor({ ...used, pendingResumeConfiguration: true }, { engine })).toBe("resume");
    expect(actionFor(used, { engine })).toBe("start");
    expect(actionFor({ threadId: "a" }, { engine }, { nativeToolSurface: false })).toBe("transient");
  });

  test("a heartbeat does not replace the bound thread", () => {
    const binding = { threadId: "a", dynamicToolsFingerprint: "old" };
    expect(actionFor(binding, { request: { background: true } })).toBe("transient");
  });

  test.each([
    [true, "resumed", "a", /resumed/],
    [true, "started", "b", /new/],
    [false, "started", "b", /transient/],
  ])(
    "OpenClaw's own thread is understood: native tools %s, %s",
    async (nativeToolSurface, action, threadId, reason) => {
      const { binding, history } = await answer({ prompt: "ok", history: EARLIER });
      const turn = new ContinuityTurn({ prompt: "Thanks.", history });
      turn.decide({ binding, nativeToolSurface });
      const { text, record } = await turn.plan({
        ...(threadId === "a" && binding),
        threadId,
        lifecycle: { action },
      });
      expect(record.reason).toMatch(reason);
      expect(text.includes("4711")).toBe(action === "started");
    },
  );

  test("the log record has the decision beside the plan", async () => {
    const turn = new ContinuityTurn({ prompt: "ok", history: EARLIER });
    turn.decide({});
    const { record } = await turn.plan(started());
    expect(record).toMatchObject({
      decision: { code: "no_binding" },
      plan: "projected",
      counts: { kept: 2 },
    });
  });
});

describe("estimating", () => {
  test("the estimate includes the catch-up, which is then not planned again", async () => {
    const first = await answer({ prompt: "ok", history: [] });
    const turn = new ContinuityTurn({
      prompt: "Go on.",
      history: [...first.history, ...chatter(20)],
      instructions: "abcd",
    });
    expect(await turn.estimate(undefined)).toBe(3);

    const planning = vi.spyOn(addon(), "planTurnAsync");
    const estimate = await turn.estimate(first.binding);
    const { text } = await turn.plan(resumed({ ...first.binding, updatedAt: "now" }));
    expect(text).toContain("Q19.");
    expect(estimate).toBe(Math.ceil(text.length / 4) + 1);
    expect(planning).toHaveBeenCalledTimes(1);

    // The resume failed after all, so the new thread lacks the first turn too.
    expect((await turn.plan(started("b"))).text).toContain("Done.");
    turn.update({ history: EARLIER });
    expect((await turn.plan(started("b"))).text).toContain("4711");
    planning.mockRestore();
  });
});

describe("retrying", () => {
  test.each(["a", "b"])(
    "an overflow is retried on thread %s, without the stored request as history",
    async (id) => {
      const first = await answer({ prompt: "Hi.", history: EARLIER });
      const turn = new ContinuityTurn({ prompt: "Open the door.", history: first.history });
      const codex = codexTurn(turn, "a", "2");
      codex.take((await turn.plan(resumed(first.binding))).text);
      codex.end(OVERFLOW);
      expect(turn.settle({ binding: first.binding }).binding).toBeNull();
      expect([turn.accepted, turn.nextAttempt(), turn.nextAttempt()]).toEqual([true, true, false]);

      turn.update({ history: [...first.history, mirrored(user("Open the door."), "a", "2")] });
      const { text } = await turn.plan(started(id));
      expect([occurrences(text, "4711"), occurrences(text, "Open the door.")]).toEqual([1, 1]);
      const again = codexTurn(turn, id, "2");
      expect([again.take(text), again.reply("Done."), again.end()]).toEqual(["receipt", undefined, "end"]);
      expect(turn.settle({ binding: started(id).binding }).binding.coverage).toBeDefined();
      expect(turn.nextAttempt()).toBe(false);
    },
  );

  test("rejected starts shrink the history until the turn fails, and store no request", async () => {
    const turn = new ContinuityTurn({ prompt: "ok", history: chatter(400) });
    const sizes = [];
    let settled;
    do {
      const opening = started(`t${sizes.length}`);
      sizes.push((await turn.plan(opening)).text.length);
      settled = turn.settle({ binding: opening.binding, error: new Error(OVERFLOW.message) });
    } while (turn.nextAttempt());
    expect(sizes.length).toBeGreaterThan(2);
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
    expect([settled.failure.code, turn.accepted]).toEqual(["CONTEXT_OVERFLOW", false]);
  });

  test.each([
    ["ran a tool", {}, (codex) => codex.run("commandExecution"), "OVERFLOW_AFTER_ACTION"],
    ["was steered", {}, (codex) => codex.take("Also this."), "OVERFLOW_AFTER_ACTION"],
    ["must keep its thread", { replaceable: false }, () => {}, "THREAD_NOT_REPLACEABLE"],
  ])("a turn that %s is not retried", async (_name, options, play, code) => {
    const turn = new ContinuityTurn({ prompt: "ok", history: chatter(100), ...options });
    const codex = codexTurn(turn, "a", "1");
    codex.take((await turn.plan(started())).text);
    play(codex);
    codex.end(OVERFLOW);
    expect(turn.settle({ binding: started().binding, error: "a host's summary" }).failure.code).toBe(code);
    expect(turn.nextAttempt()).toBe(false);
  });

  test("an attempt that never planned leaves the binding as it is", () => {
    const turn = new ContinuityTurn({ prompt: "ok", history: [] });
    const { binding } = started();
    expect(turn.settle({ binding, error: OVERFLOW }).binding).toBe(binding);
    expect(turn.nextAttempt()).toBe(false);
  });
});

describe("a rerun of the request by the host", () => {
  test("a history that stops short of the last answer is no rewind", async () => {
    const { turn, binding } = await answer({ prompt: "ok", history: EARLIER, runId: "run" });
    const lastRun = JSON.parse(JSON.stringify(turn.lastRun));
    const decide = (more) =>
      new ContinuityTurn({ prompt: "ok", history: EARLIER, ...more }).decide({ binding });
    expect(decide({ runId: "run", lastRun }).action).toBe("resume");
    expect(decide({ runId: "next", lastRun }).code).toBe("rewound");
    expect(decide({ runId: "run", lastRun: "damaged" }).code).toBe("rewound");
  });

  test("its stored request is history only under another prompt", async () => {
    const { turn, history } = await answer({ prompt: "Open the door.", history: EARLIER, runId: "run" });
    const textOf = async (prompt) =>
      (await new ContinuityTurn({ prompt, history, runId: "run", lastRun: turn.lastRun }).plan(started("b")))
        .text;
    expect(occurrences(await textOf("Open the door."), "Open the door.")).toBe(1);
    expect(await textOf("Continue.")).toContain("Open the door.");
    expect(JSON.stringify(turn.lastRun)).not.toContain("door");
  });
});

describe("bad input", () => {
  const planWith = (more) => new ContinuityTurn({ prompt: "ok", history: [], ...more }).plan(started());

  test.each([
    [{ histroy: [] }, "histroy"],
    [{ images: -1 }, "images"],
    [{ budget: { contextWindowTokens: 1.5 } }, "budget"],
    [{ budget: { maxTokens: 1 } }, "maxTokens"],
    [{ prompt: undefined }, "prompt"],
    [{ input: ["ok"] }, "input"],
  ])("%j is refused", async (options, field) => {
    const error = await (async () => planWith(options))().catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "INVALID_ARGUMENT", message: expect.stringContaining(field) });
  });

  test("an unavailable history gives a notice, or fails the turn", async () => {
    const history = { unavailable: "the disk is gone" };
    const { text, notice } = await planWith({ history, input: "hook\n\nok" });
    expect(text).toMatch(/^hook\n\nNote from OpenClaw: .*\nok$/s);
    expect(notice).toMatch(/unavailable/);
    await expect(planWith({ history, onUnavailable: "fail" })).rejects.toMatchObject({
      code: "HISTORY_UNAVAILABLE",
    });
  });

  test("the notice goes before a spoken answer only", async () => {
    const turn = new ContinuityTurn({ prompt: "ok", history: { unavailable: "the disk is gone" } });
    const { notice } = await turn.plan(started());
    expect(turn.withNotice(["Hello."])).toEqual([notice, "Hello."]);
    for (const texts of [[], ["NO_REPLY"], ["HEARTBEAT_OK"]]) expect(turn.withNotice(texts)).toEqual(texts);
    turn.update({ history: [] });
    await turn.plan(started());
    expect(turn.withNotice(["Hello."])).toEqual(["Hello."]);
  });

  test("a thread that must be kept is not given up", () => {
    const turn = new ContinuityTurn({ prompt: "ok", history: [], replaceable: false });
    const question = { binding: { threadId: "a", model: "old" }, settings: { model: "new" } };
    expect(thrownBy(() => turn.decide(question)).code).toBe("THREAD_NOT_REPLACEABLE");
  });
});
