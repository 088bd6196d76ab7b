import { getEventListeners } from "node:events";
import { statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { planTurn, planTurnAsync } from "../index.js";
import { Chat, bootstrap } from "./support/chat.ts";
import { chain, fileOf, inProcess } from "./support/files.ts";
import { NEW_THREAD, call, chatter, result, user } from "./support/messages.ts";

const history = [...chatter(2000), call("1", { a: 1 }), result("1", "x ".repeat(900))];
const input = { thread: NEW_THREAD, history, prompt: "Q77?" };
const resuming = ({ binding, history }) => ({
  thread: { id: binding.threadId, opened: "resumed" },
  binding,
  history,
});

/** The same messages, which call `onRead` whenever their role is read. */
const watched = (messages, onRead) =>
  messages.map(({ role, ...rest }) => ({
    ...rest,
    get role() {
      onRead();
      return role;
    },
  }));

describe("it gives the plan of planTurn", () => {
  const afterOneTurn = (earlier) => {
    const chat = new Chat(earlier);
    chat.turn("one");
    return chat;
  };
  const longReset = () => {
    const chat = afterOneTurn([]);
    for (const message of chat.history) message[Symbol.for("openclaw.sessionHistoryPrelude")] = true;
    chat.history.push(...chatter(400, 2));
    return resuming(chat);
  };
  const bulky = Array.from({ length: 600 }, (_, n) => user(`Note ${n}. ${"word ".repeat(4000)}`));

  test.each([
    ["for an array", () => ({})],
    ["for an assembly", () => ({ engine: bootstrap(chatter(900)) })],
    ["for a file", () => ({ history: fileOf(chain(history)) })],
    ["for a resume", () => resuming(afterOneTurn(history))],
    ["when old messages must be read again", () => ({ history: [user("Q77 was first."), ...bulky] })],
    ["after a reset that is 800 messages back", longReset],
  ])("%s", async (_, more) => {
    const both = { ...input, ...more() };
    expect(await planTurnAsync(both)).toEqual(planTurn(both));
  });

  test("of the input as it was at the call, even if the plan has to wait", async () => {
    const others = Array.from({ length: 8 }, () => planTurnAsync(input));
    const changing = { ...input, history: [...history] };
    const planning = planTurnAsync(changing);
    changing.history.length = 0;
    changing.prompt = "Something else";
    expect(await planning).toEqual(planTurn(input));
    await Promise.all(others);
  });

  test("when no thread can be started", () => {
    const inputs = [{ history: chatter(3) }, { history: fileOf(chain(history)) }].map((more) => ({
      ...input,
      ...more,
    }));
    const { stdout, stderr } = inProcess(`
      process.env.RUST_MIN_STACK = 2 ** 50;
      const inputs = ${JSON.stringify(inputs)};
      Promise.all(inputs.map((input) => addon.planTurnAsync(input))).then((plans) => console.log(JSON.stringify(plans)));`);
    expect(stderr).toBe("");
    expect(JSON.parse(stdout)).toEqual(inputs.map((each) => planTurn(each)));
  });
});

test("it rejects wrong arguments", async () => {
  await expect(planTurnAsync({})).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  await expect(planTurnAsync(input, {})).rejects.toThrow("signal must be an AbortSignal");
  await expect(planTurnAsync({ ...input, prompt: "x".repeat(2 ** 21) })).rejects.toMatchObject({
    code: "PROMPT_TOO_LARGE",
  });
});

test("a resume reads only a few messages", async () => {
  const chat = new Chat(history);
  chat.turn("one");
  let reads = 0;
  const messages = watched(chat.history, () => reads++);
  const plan = await planTurnAsync({ ...resuming(chat), history: messages, prompt: "ok" });
  expect(plan.kind).toBe("native");
  expect(reads).toBeLessThan(32);
});

test("a second pass over a long array reads it in batches", async () => {
  let [reads, batches, isNewBatch] = [0, 0, true];
  const onRead = () => {
    reads++;
    if (!isNewBatch) return;
    batches++;
    isNewBatch = false;
    queueMicrotask(() => (isNewBatch = true));
  };
  await planTurnAsync({ ...input, history: watched(chatter(20_000, 80), onRead) });
  expect(batches).toBeLessThan(reads / 20);
});

describe("its signal", () => {
  const ABORTED = { name: "AbortError", code: "ABORT_ERR" };

  test("stops the reading of an array", async () => {
    const controller = new AbortController();
    let reads = 0;
    const messages = watched(chatter(5000, 2), () => ++reads === 100 && controller.abort());
    const planning = planTurnAsync({ ...input, history: messages }, controller.signal);
    await expect(planning).rejects.toMatchObject(ABORTED);
    // A plan that went on would have ended before this longer one.
    await planTurnAsync({ ...input, history: chatter(20_000, 2) });
    expect(reads).toBeLessThan(1000);
  });

  test.runIf(process.platform === "linux")("stops the reading of a file", () => {
    const file = fileOf(chain(Array(100_000).fill(user("word ".repeat(100)))));
    // The process lives until the plan's thread has ended, and then says how much it has read.
    const { stdout } = inProcess(`
      const bytesRead = () => Number(/rchar: (\\d+)/.exec(require("node:fs").readFileSync("/proc/self/io", "utf8"))[1]);
      const [before, controller] = [bytesRead(), new AbortController()];
      addon.planTurnAsync(${JSON.stringify({ ...input, history: file })}, controller.signal).catch((error) => console.log(error.code));
      controller.abort();
      process.on("exit", () => console.log(bytesRead() - before));`);
    const [code, bytes] = stdout.split("\n");
    expect(code).toBe("ABORT_ERR");
    expect(Number(bytes)).toBeLessThan(statSync(file.sessionFile).size / 2);
  });

  test("rejects a plan that is waiting for others at once", async () => {
    let finished = 0;
    const others = Array.from({ length: 12 }, () => planTurnAsync(input).then(() => finished++));
    const controller = new AbortController();
    const planning = planTurnAsync(input, controller.signal);
    controller.abort();
    await expect(planning).rejects.toMatchObject(ABORTED);
    expect(finished).toBe(0);
    await Promise.all(others);
  });

  test("is left without a listener, and counts if it fired before the call", async () => {
    const controller = new AbortController();
    await planTurnAsync(input, controller.signal);
    expect(getEventListeners(controller.signal, "abort")).toEqual([]);
    controller.abort();
    await expect(planTurnAsync(input, controller.signal)).rejects.toMatchObject(ABORTED);
  });
});

describe("many plans at once", () => {
  test("leave Node's thread pool to the host", () => {
    const { stdout } = inProcess(`
      let finished = 0;
      const input = ${JSON.stringify({ ...input, history: fileOf(chain(history)) })};
      for (let plan = 0; plan < 200; plan++) addon.planTurnAsync(input).then(() => finished++);
      require("node:fs").stat(".", () => (console.log(finished), process.exit()));`);
    expect(stdout).toMatch(/^\d\d?$/);
  });

  test("read only a few batches in each turn of the event loop", async () => {
    let [reads, most, isDone] = [0, 0, false];
    const messages = watched(history, () => reads++);
    const plans = Array.from({ length: 20 }, () => planTurnAsync({ ...input, history: messages }));
    void Promise.all(plans).finally(() => (isDone = true));
    for (;;) {
      [most, reads] = [Math.max(most, reads), 0];
      if (isDone) break;
      await nextTurn();
    }
    expect(most).toBeGreaterThan(0);
    expect(most).toBeLessThan(history.length);
  });

  test("do not keep a process from exiting", () => {
    const run = inProcess(`
      const history = Array(50000).fill({ role: "user", content: "hello there" });
      for (let plan = 0; plan < 8; plan++) addon.planTurnAsync({ thread: { id: "t", opened: "started" }, prompt: "?", history });
      setTimeout(() => process.exit(7), 5);`);
    expect(run).toEqual({ status: 7, stdout: "", stderr: "" });
  });
});
