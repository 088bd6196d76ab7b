import assert from "node:assert/strict";
import fs from "node:fs";
import { after, afterEach, before, describe, test } from "node:test";
import { MODEL_OVERFLOW, markersIn } from "./rig/backend.mjs";
import { openChat } from "./rig/chat.mjs";
import { REGISTER, startMay } from "./rig/may.mjs";
import { ENGINE, RESTRICTED } from "./scenarios.mjs";

let host;
before(async () => (host = await startMay({ execArgv: REGISTER })));
after(() => host.stop());
afterEach(() => assert.deepEqual(host.backend.takeUnused(), []));

const REFUSED = { code: "invalid_prompt", message: "The model refused." };

const lifecycleOf = ({ events }) => events.filter((e) => e.stream === "lifecycle").map((e) => e.data.phase);
const coverageFile = (chat) => `${host.coverageFolder}/${host.binding(chat.id).threadId}.json`;

async function chatAfter(...turns) {
  const chat = openChat(host);
  for (const options of turns) await chat.say(options);
  return chat;
}

describe("what the host sends", () => {
  test("a resumed thread gets the prompt alone, byte for byte", async () => {
    for (const options of [{}, ENGINE, { engine: {} }]) {
      const chat = await chatAfter(options);
      const { sent, marker } = await chat.say({ ...options, text: " and a blank line\n\n" });
      assert.equal(sent, `${marker} and a blank line\n\n`);
    }
  });

  test("workspace context, inbound context and an engine's addition all arrive", async () => {
    const workspaceDir = `${host.folder}/furnished`;
    fs.mkdirSync(workspaceDir);
    fs.writeFileSync(`${workspaceDir}/BOOTSTRAP.md`, "WORKSPACE_TEXT");
    const options = { workspaceDir, engine: { epoch: "one", systemPromptAddition: "ENGINE_ADDITION" } };
    const chat = await chatAfter(options);
    const { sent, requests } = await chat.say({
      ...options,
      ...RESTRICTED,
      currentInboundContext: { text: "INBOUND_TEXT" },
    });
    assert.match(
      sent,
      /WORKSPACE_TEXT[^]*<conversation_context>[^]*Current user request:\nINBOUND_TEXT\n\nU2/,
    );
    assert.equal(sent.split("Current user request:").length, 2);
    assert.match(JSON.stringify(requests), /ENGINE_ADDITION/);
    assert.deepEqual(chat.faults, []);
  });

  test("a delivery hint keeps its section, and the turn its receipt", async () => {
    const hint = "Delivery: to send a message, use the `message` tool.";
    const options = { currentInboundContext: { text: `${hint}\n\nINBOUND_TEXT` } };
    const chat = await chatAfter(options);
    host.backend.answerNext({ error: REFUSED });
    await chat.say({ ...options, mayFail: true });
    const native = await chat.say(options);
    const projected = await chat.say({ ...options, ...RESTRICTED });
    assert.deepEqual(chat.faults, []);
    for (const { sent, marker } of [native, projected]) {
      const [before, ...after] = sent.split(hint);
      assert.match(before, /^OpenClaw delivery metadata:/);
      assert.equal(after.length, 1);
      assert.ok(sent.endsWith(`Current user request:\nINBOUND_TEXT\n\n${marker}`));
    }
  });

  test("speakers keep their labels", async () => {
    const chat = await chatAfter({ senderId: "7", senderName: "sender-seven" });
    assert.match((await chat.say(RESTRICTED)).sent, /^\[user.*sender-seven.*\]\nU1/m);
  });

  test("the user's redaction patterns mask tool output", async () => {
    const chat = await chatAfter({});
    const content = [{ type: "text", text: "found TICKET-4711 and door=1234 in room 12" }];
    host.append(chat.id, [
      { role: "assistant", content: [{ type: "toolCall", id: "call", name: "read", arguments: {} }] },
      { role: "toolResult", toolCallId: "call", toolName: "read", content },
    ]);
    const redactPatterns = ["ticket-\\d+", "/(?<=door=)\\d+/", "(unclosed"];
    const { sent } = await chat.say({ config: { logging: { redactPatterns } } });
    assert.match(sent, /found .* and door=.* in room 12/);
    assert.doesNotMatch(sent, /4711|1234/);
  });

  test("maxContextTokens bounds the context", async () => {
    const chat = await chatAfter({ text: " lorem ipsum".repeat(2000) });
    await chat.say({ ...RESTRICTED, env: { CODEX_CONTINUITY_MAX_CONTEXT_TOKENS: "500" } });
    const { tokens, counts } = host.logged(chat.id).at(-1);
    assert.equal(tokens.budget, 500);
    assert.equal(counts.clipped, 1);
  });

  test("a window with a fraction is rounded", async () => {
    const options = { contextTokenBudget: 64_000.5 };
    assert.deepEqual((await chatAfter(options, { ...options, ...RESTRICTED })).faults, []);
  });

  test("a catch-up is held to the room that its thread has left", async () => {
    // The second thread holds more than OpenClaw's budget, and Codex's window still has room.
    for (const [tokens, contextTokenBudget] of [
      [200_000, 272_000],
      [100_000, 64_000],
    ]) {
      host.backend.answerNext({ tokens });
      const chat = await chatAfter({}, RESTRICTED, { contextTokenBudget });
      const line = host.logged(chat.id).at(-1);
      assert.equal(line.opened, "resumed");
      assert.ok(line.tokens.budget < 36_000, `${line.tokens.budget}`);
      assert.deepEqual(chat.faults, []);
    }
  });
});

describe("a run that the host repeats", () => {
  async function rerun(promptOf) {
    const chat = await chatAfter({});
    const options = { runId: chat.id, currentInboundContext: { text: "INBOUND_TEXT" } };
    host.backend.answerNext({ error: REFUSED }, { error: REFUSED });
    const { marker } = await chat.say({ ...options, mayFail: true });
    const again = { ...options, ...RESTRICTED, suppressNextUserMessagePersistence: true };
    for (let run = 0; run < 2; run++) await host.turn(chat.id, promptOf(marker), again);
    const requests = host.backend.requestsFor(marker).slice(1);
    return requests.map(({ input }) => markersIn(input).join(" ").replaceAll(`#${chat.id}`, ""));
  }

  test("a rerun does not quote its own request", async () => {
    assert.deepEqual(await rerun((marker) => marker), ["U1 A1 U2", "U1 A1 U2"]);
  });

  test("a rerun with another prompt still gets the first", async () => {
    assert.deepEqual(await rerun(() => "Carry on."), ["U1 A1 U2", "U1 A1 U2"]);
  });
});

describe("the binding", () => {
  test("a restricted turn stays off the bound thread", async () => {
    const chat = await chatAfter({});
    const { threadId } = host.binding(chat.id);
    await chat.say(RESTRICTED);
    await chat.say();
    const threads = host.logged(chat.id).map((line) => [line.opened, line.threadId === threadId]);
    assert.deepEqual(threads, [
      ["started", true],
      ["transient", false],
      ["resumed", true],
    ]);
  });

  test("an epoch stays only with a receipt", async () => {
    const chat = await chatAfter(ENGINE);
    assert.equal(host.binding(chat.id).contextEngine.projection.epoch, "one");
    await host.loseThreads();
    host.backend.failNext("turn/start", { reject: "turn refused" });
    await chat.say({ ...ENGINE, mayFail: true });
    assert.equal(host.binding(chat.id).contextEngine.projection, undefined);
  });

  test("a turn that was taken back is forgotten", async () => {
    const chat = await chatAfter({});
    const beforeSecondTurn = fs.readFileSync(host.sessionFile(chat.id));
    await chat.say();
    fs.writeFileSync(host.sessionFile(chat.id), beforeSecondTurn);
    await chat.say();
    assert.deepEqual(chat.faults, ["turn 3 lacks U2 A2"]);
  });

  test("damaged coverage costs a duplicate, never a hole", async () => {
    const chat = await chatAfter({}, RESTRICTED, {}, RESTRICTED);
    fs.writeFileSync(coverageFile(chat), '{"version');
    await chat.say();
    assert.deepEqual(chat.faults, ["turn 5 repeats U2 A2"]);
  });

  test("an epoch whose coverage is lost is bootstrapped again", async () => {
    const chat = await chatAfter(ENGINE);
    fs.rmSync(coverageFile(chat));
    await chat.say(ENGINE);
    assert.equal(host.logged(chat.id).at(-1).opened, "started");
    assert.deepEqual(chat.faults, []);
  });

  test("old coverage is pruned, and a store that cannot be written costs no answer", async () => {
    const agentDir = `${host.folder}/other-agent`;
    const store = `${agentDir}/codex-continuity`;
    fs.mkdirSync(store, { recursive: true });
    for (const name of ["old", "recent"]) fs.writeFileSync(`${store}/${name}.json`, "{}");
    fs.utimesSync(`${store}/old.json`, 0, 0);
    const chat = await chatAfter({ agentDir });
    assert.deepEqual(fs.readdirSync(store), [`${host.binding(chat.id).threadId}.json`, "recent.json"]);

    fs.rmSync(store, { recursive: true });
    fs.writeFileSync(store, "a file in the folder's place");
    await chat.say({ agentDir });
    host.backend.answerNext({ error: MODEL_OVERFLOW });
    await chat.say({ agentDir });
    assert.deepEqual(chat.faults, []);
  });

  test("stock OpenClaw carries on after the addon is gone", async () => {
    const first = await startMay({ execArgv: REGISTER });
    await first.turn("chat0", "U1#chat0", ENGINE);
    const { threadId } = first.binding("chat0");
    await first.stop();

    const stock = await startMay({ folder: first.folder });
    await stock.turn("chat0", "U2#chat0", ENGINE);
    await stock.stop();
    assert.equal(stock.binding("chat0").threadId, threadId);
    assert.deepEqual(markersIn(stock.backend.requestsFor("U2#chat0")), ["U1#chat0", "A1#chat0", "U2#chat0"]);
  });
});

describe("overflow", () => {
  test("a retry shows no error, and the request is sent and stored once", async () => {
    const chat = await chatAfter({});
    host.backend.answerNext({ error: MODEL_OVERFLOW });
    const turn = await chat.say({ currentInboundContext: { text: "INBOUND_TEXT" } });
    assert.deepEqual(lifecycleOf(turn), ["start", "start", "end"]);
    assert.deepEqual(
      markersIn(host.transcript(chat.id)),
      ["U1", "A1", "U2", "A2"].map((m) => `${m}#${chat.id}`),
    );
    assert.deepEqual(
      host.logged(chat.id).map((line) => line.retries),
      [0, 1],
    );
    assert.deepEqual(chat.faults, []);
  });

  test("retries shrink, and end in one named failure", async () => {
    const chat = await chatAfter({ text: " lorem ipsum".repeat(2000) });
    host.backend.answerNext(...Array.from({ length: 20 }, () => ({ error: MODEL_OVERFLOW })));
    const turn = await chat.say({ mayFail: true });
    host.backend.takeUnused();
    const sizes = turn.requests.slice(1).map((request) => JSON.stringify(request.input).length);
    assert.ok(sizes.length >= 2 && sizes.every((size, i) => i === 0 || size < sizes[i - 1]), `${sizes}`);
    assert.deepEqual(
      lifecycleOf(turn).filter((phase) => phase !== "start"),
      ["error"],
    );
    assert.equal(host.logged(chat.id).at(-1).failure.code, "CONTEXT_OVERFLOW");
  });

  test("a retry that Codex refuses still ends the run", async () => {
    const chat = await chatAfter({});
    const refuseRetry = () => host.backend.failNext("turn/start", { reject: "turn refused" });
    host.backend.answerNext({ error: MODEL_OVERFLOW, after: refuseRetry });
    assert.deepEqual(lifecycleOf(await chat.say({ mayFail: true })), ["start", "error"]);
    await chat.say();
    assert.deepEqual(chat.faults, []);
  });

  test("a turn that has already spoken is not run again", async () => {
    const chat = await chatAfter({});
    host.backend.answerNext({ before: "On it.", error: MODEL_OVERFLOW });
    assert.equal((await chat.say({ mayFail: true })).requests.length, 1);
    assert.equal(host.logged(chat.id).at(-1).failure.code, "OVERFLOW_AFTER_ACTION");
    await chat.say();
    assert.deepEqual(chat.faults, []);
  });
});

describe("history that cannot be read", () => {
  async function damagedChat() {
    const chat = await chatAfter({});
    fs.writeFileSync(host.sessionFile(chat.id), '{"type":"not a session header"}\n');
    return chat;
  }

  test("the model and the user are both told", async () => {
    const { sent, reply, events } = await (await damagedChat()).say(RESTRICTED);
    assert.match(sent, /^.*earlier[^]*U2/i);
    assert.match(reply, /^Note: the earlier conversation was unavailable.*\nA2/);
    assert.equal(events.filter((event) => event.stream === "notice").length, 1);
  });

  test("a silent answer stays silent", async () => {
    const chat = await damagedChat();
    host.backend.answerNext({ text: "NO_REPLY" });
    assert.equal((await chat.say(RESTRICTED)).reply, "NO_REPLY");
  });

  test("a setting fails the turn instead", async () => {
    const env = { CODEX_CONTINUITY_ON_UNAVAILABLE: "fail" };
    const { error, requests } = await (await damagedChat()).say({ ...RESTRICTED, env, mayFail: true });
    assert.match(error, /earlier conversation is unavailable/);
    assert.deepEqual(requests, []);
  });
});

test("each turn logs one line, which says why and quotes nothing", async () => {
  const chat = await chatAfter({}, {}, { withoutTool: "web_fetch" });
  const lines = host.logged(chat.id);
  assert.deepEqual(
    lines.map((line) => line.plan),
    ["native", "native", "projected"],
  );
  assert.match(lines[2].decision, /^start: .*tool/);
  assert.equal(lines[2].counts.kept, 4);
  assert.deepEqual(markersIn(lines), []);
});

test("a request that is too large fails, is logged, and earns no epoch", async () => {
  const chat = openChat(host);
  const { error } = await chat.say({ ...ENGINE, text: " lorem ipsum".repeat(90_000), mayFail: true });
  assert.match(error, /over Codex's limit/);
  assert.deepEqual(
    host.logged(chat.id).map((line) => [line.opened, line.received, line.failure.code]),
    [["started", false, "PROMPT_TOO_LARGE"]],
  );
  assert.equal(host.binding(chat.id).contextEngine.projection, undefined);
});
