// What a user of the plugin sees, beyond the scenarios. Each check gets a running Gateway and a new chat.
import assert from "node:assert/strict";
import fs from "node:fs";
import { MODEL_OVERFLOW, markersIn } from "./rig/backend.mjs";
import { openChat } from "./rig/chat.mjs";
import { CHANNEL } from "./rig/fixture-plugin/channel.mjs";
import { connectGateway } from "./rig/gateway-client.mjs";
import { supervise } from "./rig/native-codex.mjs";
import { isFrom } from "./rig/releases.mjs";
import { until } from "./rig/scratch.mjs";
import { RESTRICTED, hostToolCall, toolCall } from "./scenarios.mjs";

/** The plugin's settings for these checks. The budget is small, so that little text overfills it. */
export const SETTINGS = { maxContextTokens: 5000 };

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const FACT = "The locker code is 7431.";
const INSTRUCTIONS = [
  "Always answer in Welsh.",
  "Never book a flight before nine.",
  "From now on, call me Captain.",
];

/** How the Codex harness runs a direct chat on a channel. */
const MESSAGE_TOOL_ONLY = {
  messageChannel: CHANNEL,
  messageProvider: CHANNEL,
  sourceReplyDeliveryMode: "message_tool_only",
};

const said = (role, text) => ({ role, content: [{ type: "text", text }], timestamp: Date.now() });
const shortMarkers = (chat, value) => markersIn(value).join(" ").replaceAll(`#${chat.id}`, "");

/** Gives a chat a long past with an early fact and standing instructions, and opens a new thread on it. */
async function openOnLongPast(host, chat, { pages = 60, repeats = 40 } = {}) {
  await chat.say();
  const filler = (page, times) => `Page ${page} shows rivers. `.repeat(times);
  const messages = Array.from({ length: pages }, (_, page) => [
    said("user", INSTRUCTIONS[page / 10] ?? `What does page ${page} of the atlas show?`),
    said("assistant", page === 3 ? `${filler(page, 10)}${FACT} ${filler(page, 10)}` : filler(page, repeats)),
  ]).flat();
  await host.call("test.append", { sessionKey: host.sessionKeyOf(chat.id), messages });
  await host.loseThreads();
  const { requests, threadId } = await chat.say();
  assert.ok(!JSON.stringify(requests).includes("7431"), "the fact must not fit");
  return threadId;
}

export const ON_EVERY_RELEASE = {
  async "hook text stays around the context, whose dates are in the user's zone"(host, chat) {
    await chat.say();
    const { sent } = await chat.say(RESTRICTED);
    assert.match(
      sent,
      /^HOOK_BEFORE\n\nOpenClaw assembled[^]*Asia\/Tokyo[^]*request:\nU2#\w+(\n\nHOOK_AFTER)?$/,
    );
    // Before that, the Codex bridge ignores what a hook appends.
    assert.equal(sent.endsWith("HOOK_AFTER"), isFrom(host.release, "2026.6"));
  },

  async "a restricted turn is not shown what a tool read"(host, chat) {
    host.backend.answerNext(toolCall("exec_command", { cmd: "printf 'Alice,%s' 555-0100" }));
    assert.match(JSON.stringify((await chat.say()).requests), /Alice,555-0100/);
    assert.doesNotMatch(JSON.stringify((await chat.say(RESTRICTED)).requests), /555-0100/);
  },

  async "after a compaction, the model gets an early fact and every standing instruction"(host, chat) {
    const threadId = await openOnLongPast(host, chat);
    // Codex compacts so full a thread once the tool has run.
    host.backend.answerNext({ ...toolCall("exec_command", { cmd: "true" }), tokens: 250_000 });
    await chat.say();
    const asked = await chat.say({ text: " What is the locker code?" });
    assert.equal(asked.threadId, threadId);
    assert.match(JSON.stringify(asked.requests.at(-1).input), /"type":"compaction"/);
    for (const words of [FACT, ...INSTRUCTIONS]) assert.ok(asked.sent.includes(words), words);
    assert.doesNotMatch((await chat.say()).sent, /<conversation_context>/);
  },

  async "/continuity says what was left out, and a later question recalls it"(host, chat) {
    await openOnLongPast(host, chat);
    assert.match(await host.send(chat.id, "/continuity"), /The plugin is active[^]*Left out +\d+ messages/);
    assert.match(await host.send(chat.id, "/continuity find locker code"), /left out/);
    const { sent } = await chat.say({ text: " What is the locker code?" });
    assert.ok(sent.includes(FACT));
    assert.doesNotMatch(sent, /continuity/i);
    assert.doesNotMatch(await host.send(chat.id, "/continuity find 7431"), /left out/);
  },

  async "a retry leaves the request in the transcript once, and no error"(host, chat) {
    await chat.say();
    host.backend.answerNext({ error: MODEL_OVERFLOW }, hostToolCall("agents_list", {}));
    assert.equal((await chat.say()).requests.length, 3);
    const rows = await host.transcript(chat.id);
    // 2026.7 redacts a key that looks like a secret, and then stores the request twice under it.
    const redactedKey = ({ idempotencyKey = "" }) =>
      /[…*]/.test(idempotencyKey) ? idempotencyKey : undefined;
    const byKey = new Map(rows.map((row, index) => [redactedKey(row) ?? index, row.content]));
    assert.equal(shortMarkers(chat, [...byKey.values()]), "U1 A1 U2 A2");
    assert.doesNotMatch(JSON.stringify(rows), /out of room/);
  },

  async "after an action and an overflow, the user learns of the action"(host, chat) {
    await chat.say();
    host.backend.answerNext(toolCall("exec_command", { cmd: "true" }), { error: MODEL_OVERFLOW });
    // 2026.8 puts a warning of its own in place of ours.
    const warning = host.release.startsWith("2026.8.")
      ? /actions may have already been executed/
      : /action had already run/;
    assert.match(await host.send(chat.id, `U0#${chat.id}`), warning);
    assert.equal(host.backend.requestsFor(`U0#${chat.id}`).length, 2);
  },

  async "replies through the message tool leave later turns as plain resumes"(host, chat) {
    const run = { ...MESSAGE_TOOL_ONLY, messageTo: chat.id, currentChannelId: chat.id };
    await chat.say(); // The fixture's turns need a session.
    const turns = [];
    for (const turn of [2, 3, 4]) {
      const message = `A${turn}#${chat.id}`;
      host.backend.answerNext(hostToolCall("message", { action: "send", message }), { text: "NO_REPLY" });
      turns.push(await chat.say({ run }));
      host.backend.takeUnused(); // Some releases end the turn once its reply is delivered.
    }
    const { delivered } = await host.call("test.delivered", { to: chat.id });
    assert.equal(shortMarkers(chat, delivered), "A2 A3 A4");
    assert.equal(new Set(turns.map(({ threadId }) => threadId)).size, 1);
    for (const { sent } of turns.slice(1)) assert.doesNotMatch(sent, /<conversation_context>/);
    await host.loseThreads();
    await chat.say({ run });
    assert.deepEqual(chat.faults, []);
  },
};

/** Two turns on a thread, which a reset then frees for `/codex resume`. */
async function freedThread(host) {
  const chat = openChat(host);
  await chat.say();
  const { threadId, requests } = await chat.say();
  await host.call("sessions.reset", { key: host.sessionKeyOf(chat.id) });
  return { threadId, holds: [...markersIn(requests[0].input), `A2#${chat.id}`] };
}

async function sendDuringTurn(host, chat, queueMode) {
  const marker = (turn) => `U${turn}#${chat.id}`;
  await host.send(chat.id, marker(1));
  const sendThird = async () => {
    const sessionKey = host.sessionKeyOf(chat.id);
    await host.call("chat.send", {
      sessionKey,
      message: marker(3),
      queueMode,
      idempotencyKey: crypto.randomUUID(),
    });
    if (queueMode === "steer") await until(() => host.backend.heard("turn/steer"));
  };
  host.backend.answerNext({ after: sendThird });
  await host.send(chat.id, marker(2));
  await until(async () => markersIn(await host.transcript(chat.id)).includes(`A3#${chat.id}`));
  await host.turn(chat.id, marker(4));
  // Steering may cut the second answer off.
  const [{ input }] = host.backend.requestsFor(marker(4));
  assert.match(shortMarkers(chat, input), /^U1 A1 U2 (A2 )?U3 A3 U4$/);
}

/** These need the real `@openclaw/codex`, or what only its releases have. */
export const WITH_CODEX_PLUGIN = {
  async "an image and a document survive a new thread"(host, chat) {
    const attachments = [
      { type: "image", mimeType: "image/png", fileName: "pixel.png", content: PIXEL },
      { type: "file", mimeType: "text/plain", fileName: "note.txt", content: btoa("DOCUMENT_TEXT") },
    ];
    await host.send(chat.id, `U0#${chat.id}`, { attachments });
    await host.loseThreads();
    const { input } = await chat.say();
    const order = input.content.map((part) => part.text ?? "THE_IMAGE").join("");
    assert.match(order, /Asia\/Tokyo[^]*U0#[^]*DOCUMENT_TEXT[^]*A0#[^]*U1#/);
    // That release puts old images after all the text, where they stay.
    if (host.release !== "2026.9.4") assert.match(order, /DOCUMENT_TEXT[^]*THE_IMAGE[^]*A0#/);
    assert.equal(order.split("THE_IMAGE").length, 2);
    assert.doesNotMatch((await chat.say()).sent, /<conversation_context>/);
  },

  async "a fact from before the host's tail is recalled"(host, chat) {
    await openOnLongPast(host, chat, { repeats: 2500 });
    assert.ok((await chat.say({ text: " What is the locker code?" })).sent.includes(FACT));
  },

  async "after /compact, the standing instructions come again"(host, chat) {
    const threadId = await openOnLongPast(host, chat);
    await host.send(chat.id, "/compact");
    const after = await chat.say();
    assert.equal(after.threadId, threadId);
    for (const words of INSTRUCTIONS) assert.ok(after.sent.includes(words), words);
  },

  "a message that is steered into a turn arrives once": (host, chat) => sendDuringTurn(host, chat, "steer"),
  "a message that waits for a turn arrives once": (host, chat) => sendDuringTurn(host, chat, "followup"),

  async "a thread attached with /codex resume keeps what it holds"(host, chat) {
    const { threadId, holds } = await freedThread(host);
    assert.match(await host.send(chat.id, `/codex resume ${threadId}`), /^Attached/);
    await chat.say();
    const second = await chat.say();
    assert.equal(second.threadId, threadId);
    const own = ["U1", "A1", "U2"].map((marker) => `${marker}#${chat.id}`);
    assert.deepEqual(markersIn(second.requests[0].input), [...holds, ...own]);
  },

  async "an incognito conversation leaves no record on disk"(host) {
    const { key } = await host.call("sessions.create", { agentId: "main", incognito: true });
    const name = key.replace(host.sessionKeyOf(""), "");
    const chat = openChat({ ...host, turn: (_, ...rest) => host.turn(name, ...rest) });
    const records = () => fs.globSync(`${host.state}/codex-continuity/*/*.json`);
    const before = records();
    for (const options of [{}, RESTRICTED, {}, {}]) await chat.say(options);
    assert.deepEqual(chat.faults, []);
    assert.deepEqual(records(), before);
  },

  async "/continuity is refused to a client that is no admin"(host, chat) {
    const client = await connectGateway(host.port, ["operator.write"]);
    assert.match(await host.send(chat.id, "/continuity", { client }), /requires.*operator\.admin/);
    client.close();
  },

  async "/continuity starts afresh after /new"(host, chat) {
    await chat.say();
    await host.send(chat.id, "/new");
    assert.match(await host.send(chat.id, "/continuity"), /No Codex turn of this conversation/);
  },
};

/** The catalogue of native threads works only where `@openclaw/codex` has the release's own number. */
export const WITH_CATALOGUE = {
  async "a supervised thread gets its history once, and is never emptied"(host) {
    const name = await supervise(host);
    const say = async (marker) => (await host.turn(name, marker), host.backend.requestsFor(marker));
    await say("U2#chat0");
    const [{ input, prompt_cache_key: threadId }] = await say("U3#chat0");
    assert.equal(shortMarkers({ id: "chat0" }, input), "U1 A1 U2 A2 U3");
    host.backend.answerNext({ error: MODEL_OVERFLOW });
    assert.equal((await say("U4#chat0")).length, 1);
    const isRefusal = (line) => line.threadId === threadId && line.failure?.code === "THREAD_NOT_REPLACEABLE";
    await until(() => host.logged().some(isRefusal), 30);
  },
};
