import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { MODEL_OVERFLOW, markersIn } from "./rig/backend.mjs";
import { openChat } from "./rig/chat.mjs";
import { RUN } from "./rig/scratch.mjs";
import { createSeptember } from "./rig/september.mjs";
import { REJECTED_FOR_SIZE, RESTRICTED, faultsOf } from "./scenarios.mjs";

/** Scenarios, each with the first thing that goes wrong without the addon. */
const WITH_ENGINE = {
  "a restricted turn, with an engine": "turn 3 lacks U2 A2",
  "a deleted rollout, with an engine": "turn 2 lacks U1 A1",
  "overflow as a turn/start error, with an engine": "turn 2 lacks U1 A1",
  "overflow as a failed turn, with an engine": "turn 2 fails",
  "a new thread whose first turn/start fails, with an engine": "turn 3 lacks U1 A1 U2",
};
const WITHOUT_ENGINE = {
  "plain turns": undefined,
  "a restricted turn between normal ones": "turn 3 lacks U2 A2",
  "a deleted rollout": undefined,
  "overflow as a failed turn": "turn 2 fails",
  "a turn that ran a tool": "turn 3 lacks A0",
  "two conversations at once": "turn 3 lacks U2 A2",
};

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

async function until(probe) {
  for (let tries = 0; tries < 300; tries++, await sleep(200)) {
    const found = await probe();
    if (found) return found;
  }
  assert.fail(`still false: ${probe}`);
}

/** Sends a message as the Control UI does, and waits for a reply that matches. */
async function sendInChat(host, chat, message, reply, { scopes, ...more } = {}) {
  const sessionKey = host.sessionKeyOf(chat.id);
  await host.call(
    "chat.send",
    { sessionKey, message, idempotencyKey: crypto.randomUUID(), ...more },
    { scopes },
  );
  const replies = async () => (await host.transcript(chat.id)).filter(({ role }) => role === "assistant");
  return until(async () =>
    (await replies()).map((each) => each.content[0]?.text).find((text) => reply.test(text)),
  );
}

/** Two turns on a thread, which a reset then frees for `/codex resume`. */
async function freedThread(host) {
  const chat = openChat(host);
  await chat.say();
  const { threadId, requests } = await chat.say();
  await host.call("sessions.reset", { key: host.sessionKeyOf(chat.id) });
  return { threadId, holds: [...markersIn(requests[0].input), `A2#${chat.id}`] };
}

/** The log is written a moment after the reply. */
const loggedFor = (host, threadId, count) =>
  until(() => {
    const lines = host.logged().filter((line) => line.threadId === threadId);
    return lines.length >= count && lines;
  });

/** The same story for both hosts. `expected` turns stock's first fault into this host's. */
function conversations(host, expected, extras) {
  const play = (scenarios) => {
    for (const [name, fault] of Object.entries(scenarios)) {
      test(name, async () => assert.equal((await faultsOf(name, host()))[0], expected(fault)));
    }
  };
  let beganWithEngine;

  describe("on a Gateway with an engine", () => {
    before(async () => {
      await host().startGateway({ engine: true });
      beganWithEngine = openChat(host());
      await beganWithEngine.say();
    });
    play(WITH_ENGINE);
    extras?.withEngine();
  });

  describe("on a Gateway without one", () => {
    before(() => host().startGateway({ engine: false }));
    after(() => host().stopGateway());
    play(WITHOUT_ENGINE);

    test("an engine that is removed", async () => {
      await beganWithEngine.say();
      assert.equal(beganWithEngine.faults[0], expected("turn 2 lacks U1 A1"));
    });

    test("a new thread, when the host's tail is too short", async () => {
      const chat = openChat(host());
      await chat.say();
      for (let turn = 0; turn < 4; turn++) await chat.say({ text: " lorem ipsum".repeat(50_000) });
      await host().loseThreads();
      const { sent } = await chat.say();
      assert.equal(sent.includes(`U1#${chat.id}`) ? undefined : "lacks U1", expected("lacks U1"));
    });

    test("an image and a document survive a new thread", async () => {
      const chat = openChat(host());
      const attachments = [
        { type: "image", mimeType: "image/png", fileName: "pixel.png", content: PIXEL },
        { type: "file", mimeType: "text/plain", fileName: "note.txt", content: btoa("DOCUMENT_TEXT") },
      ];
      await sendInChat(host(), chat, `U0#${chat.id}`, /^A0/, { attachments });
      await host().loseThreads();
      const { input } = await chat.say();
      assert.deepEqual(
        input.content.map((part) => part.type).filter((type) => type === "input_image"),
        ["input_image"],
      );
      const order = input.content.map((part) => part.text ?? "THE_IMAGE").join("");
      assert.match(order, /U0#[^]*DOCUMENT_TEXT[^]*THE_IMAGE[^]*A0#[^]*U1#/);
    });

    extras?.withoutEngine();
  });
}

describe("September as it is", () => {
  let host;
  before(async () => (host = await createSeptember()));
  after(() => host.stop());
  conversations(
    () => host,
    (fault) => fault,
  );

  test("--import brings the addon in without the plugin", async () => {
    const { error } = await openChat(host).say({
      local: { nodeOptions: "--import=codex-continuity/register" },
    });
    assert.equal(error, undefined);
    assert.deepEqual(
      host.logged().map((line) => line.received),
      [true],
    );
  });
});

describe("September with the plugin", () => {
  let host, nativeThreadId;
  before(async () => {
    host = await createSeptember();
    nativeThreadId = await host.nativeThread("U1#chat0");
    await host.cli(["plugins", "install", `npm-pack:${RUN}/package.tgz`, "--force", "--accept-capabilities"]);
  });
  after(() => host.stop());
  let chatToContinue;

  function withEngine() {
    test("hook text and the engine's addition to the system prompt arrive", async () => {
      const chat = openChat(host);
      await chat.say();
      const { sent, requests } = await chat.say(RESTRICTED);
      assert.match(
        sent,
        /^HOOK_BEFORE\n\nOpenClaw assembled[^]*Current user request:\nU2#\w+\n\nHOOK_AFTER$/,
      );
      assert.match(JSON.stringify(requests), /ENGINE_ADDITION/);
    });

    test("the host's refusal of an attached thread stands", async () => {
      const { threadId } = await freedThread(host);
      const chat = openChat(host);
      await sendInChat(host, chat, `/codex resume ${threadId}`, /^Attached/);
      const { error, requests } = await chat.say({ mayFail: true });
      assert.match(String(error), /Cannot configure resumed Codex thread/);
      assert.deepEqual(requests, []);
    });
  }

  function withoutEngine() {
    test("a retry leaves the request in the transcript once, and no error", async () => {
      const chat = (chatToContinue = openChat(host));
      await chat.say();
      host.backend.answerNext({ error: MODEL_OVERFLOW });
      const retried = await chat.say();
      assert.equal(retried.requests.length, 2);
      const rows = (await host.transcript(chat.id)).map((row) => markersIn(row.content)[0] ?? row);
      assert.deepEqual(
        rows,
        ["U1", "A1", "U2", "A2"].map((marker) => `${marker}#${chat.id}`),
      );
      assert.equal((await chat.say()).threadId, retried.threadId);
      assert.deepEqual(chat.faults, []);
    });

    test("/continuity explains the last turn, and the model never sees that exchange", async () => {
      const chat = openChat(host);
      await chat.say();
      await chat.say(RESTRICTED);
      const report = await sendInChat(host, chat, "/continuity", /^Continuity report/);
      assert.match(report, /transient[^]*2 kept/);
      assert.equal(await sendInChat(host, chat, "/continuity why", /^Continuity report/), report);
      for (const options of [RESTRICTED, {}]) {
        assert.doesNotMatch((await chat.say(options)).sent, /continuity/i);
      }
      assert.deepEqual(chat.faults, []);
    });

    test("a thread that the host must keep is neither retried nor cleared", async () => {
      const chat = openChat(host);
      const { threadId } = await chat.say();
      await host.pinThread(chat.id, threadId);
      host.backend.failNext("turn/start", REJECTED_FOR_SIZE);
      assert.match((await chat.say({ mayFail: true })).error, /ran out of room/);
      await until(() => host.logged().some((line) => line.failure?.code === "THREAD_NOT_REPLACEABLE"));
      assert.equal((await chat.say()).threadId, threadId);
      assert.deepEqual(chat.faults, []);
    });

    test("/continuity is refused to a client that is not an admin", async () => {
      const chat = openChat(host);
      const reply = await sendInChat(host, chat, "/continuity", /./, { scopes: ["operator.write"] });
      assert.match(reply, /requires.*operator\.admin/);
    });

    test("a thread attached with /codex resume is kept, also at the turn after", async () => {
      const { threadId, holds } = await freedThread(host);
      const chat = openChat(host);
      await sendInChat(host, chat, `/codex resume ${threadId}`, /^Attached/);
      const turns = [await chat.say(), await chat.say()];
      assert.deepEqual(
        turns.map((turn) => turn.threadId),
        [threadId, threadId],
      );
      const own = ["U1", "A1", "U2"].map((marker) => `${marker}#${chat.id}`);
      assert.deepEqual(markersIn(turns[1].requests[0].input), [...holds, ...own]);
      assert.doesNotMatch(turns[1].sent, /<conversation_context>/);
    });

    test("a supervised thread gets its history once, and no retry", async () => {
      const chat = await host.supervise(nativeThreadId);
      const say = async (marker) => ({
        ...(await host.turn(chat, marker, {})),
        requests: host.backend.requestsFor(marker),
      });
      await say("U2#chat0");
      const [{ input, prompt_cache_key: threadId }] = (await say("U3#chat0")).requests;
      assert.equal(markersIn(input).join(" ").replaceAll("#chat0", ""), "U1 A1 U2 A2 U3");

      host.backend.answerNext({ error: MODEL_OVERFLOW });
      assert.equal((await say("U4#chat0")).requests.length, 1);
      const lines = await loggedFor(host, threadId, 3);
      assert.deepEqual(
        lines.map((line) => [line.decision, line.opened, line.plan, line.failure?.code]),
        [
          ["resume", "forked", "native", undefined],
          ["resume", "resumed", "native", undefined],
          ["resume", "resumed", "native", "THREAD_NOT_REPLACEABLE"],
        ],
      );
    });

    test("an incognito conversation keeps its coverage off the disk", async () => {
      const { key } = await host.call("sessions.create", { agentId: "main", incognito: true });
      const name = key.replace(host.sessionKeyOf(""), "");
      const chat = openChat({ ...host, turn: (_, ...rest) => host.turn(name, ...rest) });
      const { threadId } = await chat.say();
      // Without coverage, turn 4 would be told of the restricted turn again.
      for (const options of [RESTRICTED, {}]) await chat.say(options);
      assert.equal((await chat.say()).threadId, threadId);
      assert.deepEqual(chat.faults, []);
      assert.ok(!host.coverageFiles().includes(`${threadId}.json`));
    });

    test("a catch-up is held to the room that its thread has left", async () => {
      const chat = openChat(host);
      host.backend.answerNext({ tokens: 200_000 });
      const { threadId } = await chat.say();
      await chat.say(RESTRICTED);
      await chat.say();
      const { tokens } = (await loggedFor(host, threadId, 2))[1];
      assert.ok(tokens.budget < 36_000, `${tokens.budget}`);
      assert.deepEqual(chat.faults, []);
    });

    test("a request that is too large fails, and is logged", async () => {
      const { error } = await openChat(host).say({ text: " lorem ipsum".repeat(90_000), mayFail: true });
      assert.match(error, /PROMPT_TOO_LARGE/);
      await until(() => host.logged().some((line) => line.failure?.code === "PROMPT_TOO_LARGE"));
    });

    test("the user is told when context is unavailable", async (t) => {
      const limit = (tokens) => host.call("test.setEnv", { CODEX_CONTINUITY_MAX_CONTEXT_TOKENS: tokens });
      const chat = openChat(host);
      await chat.say();
      await limit("1");
      t.after(() => limit(""));
      const { reply, sent } = await chat.say(RESTRICTED);
      assert.match(sent, /earlier[^]*U2/i);
      assert.match(reply, /^Note: the earlier conversation was unavailable.*\nA2/);
    });

    for (const queueMode of ["steer", "followup"]) {
      test(`a message sent during a turn, as ${queueMode}, arrives once`, async () => {
        const chat = openChat(host);
        const send = (n, more) => sendInChat(host, chat, `U${n}#${chat.id}`, RegExp(`^A[${n}-9]`), more);
        await send(1);
        let during;
        host.backend.answerNext({
          after() {
            during = send(3, { queueMode });
            return sleep(3000);
          },
        });
        await send(2);
        await during;
        await send(4);
        const [{ input }] = host.backend.requestsFor(`U4#${chat.id}`);
        assert.equal(markersIn(input).join(" ").replaceAll(`#${chat.id}`, ""), "U1 A1 U2 A2 U3 A3 U4");
      });
    }

    test("a reset is a wall", async () => {
      const chat = openChat(host);
      await chat.say();
      await host.call("sessions.reset", { key: host.sessionKeyOf(chat.id) });
      const { requests, marker } = await chat.say();
      assert.deepEqual(markersIn(requests), [marker]);
    });
  }

  conversations(
    () => host,
    () => undefined,
    { withEngine, withoutEngine },
  );

  test("agent --local runs it too, with the plugin's settings", async () => {
    host.configure(
      (config) => (config.plugins.entries["codex-continuity"].config = { maxContextTokens: 4321 }),
    );
    await host.loseThreads();
    await chatToContinue.say({ local: {} });
    assert.deepEqual(chatToContinue.faults, []);
    assert.equal(host.logged().at(-1).tokens.budget, 4321);
  });

  test("after uninstalling, stock OpenClaw resumes the thread", async () => {
    await host.cli(["plugins", "uninstall", "codex-continuity", "--force"]);
    const linesBefore = host.logged().length;
    const { sent } = await chatToContinue.say({ local: {} });
    assert.doesNotMatch(sent, /<conversation_context>/);
    assert.deepEqual(chatToContinue.faults, []);
    assert.equal(host.logged().length, linesBefore);
  });
});

// Not through the host, where storing that much would take minutes.
test("a history near the host's limit on bytes counts as partial", async () => {
  const { mayBeCut } = await import(
    `${RUN}/node_modules/codex-continuity/dist/openclaw/swap/september-history.mjs`
  );
  const mebibytes = (length) =>
    Array.from({ length }, () => ({ role: "user", content: "é".repeat(2 ** 19) }));
  assert.deepEqual([mayBeCut(mebibytes(8)), mayBeCut(mebibytes(63))], [false, true]);
});
