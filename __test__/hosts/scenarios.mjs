// What can happen to a conversation. With the plugin, none of it costs the model a message.
import assert from "node:assert/strict";
import { MODEL_OVERFLOW, answerTo, markersIn } from "./rig/backend.mjs";
import { openChat } from "./rig/chat.mjs";
import { summaryOf } from "./rig/fixture-plugin/engine.mjs";

export const RESTRICTED = { run: { toolsAllow: ["read"] } };
export const REJECTED_FOR_SIZE = { reject: "Codex ran out of room in the model's context window." };

const ENGINE = { engine: { epoch: "one" } };
const NEXT_EPOCH = { engine: { epoch: "two" } };
const PER_TURN = { engine: {} };
const FEWER_TOOLS = { run: { deny: ["web_fetch"] } };
const MAY_FAIL = { mayFail: true };

const turns =
  (...options) =>
  async (chat) => {
    for (const each of options) await chat.say(each);
  };

/** Three turns, with `event` just before the second. */
const around = (event, options, secondTurn) => async (chat, host) => {
  await chat.say(options);
  await event(host);
  await chat.say({ ...options, ...secondTurn });
  await chat.say(options);
};

/** The engine's summary must be in every request too. */
const summarised = (scenario) => (chat, host) => {
  chat.expect(summaryOf(chat.id));
  return scenario(chat, host);
};

const deleteRollout = (host) => host.loseThreads();
const rejectForSize = (host) => host.backend.failNext("turn/start", REJECTED_FOR_SIZE);
const overflowModel = (host) => host.backend.answerNext({ error: MODEL_OVERFLOW });
const rejectTurn = (host) => host.backend.failNext("turn/start", { reject: "turn refused" });
const crash = (host) => host.backend.failNext("turn/start", { crash: true });

async function rejectResume(host) {
  await host.stopCodex();
  host.backend.failNext("thread/resume", { reject: "resume refused" });
}

const onNewThread = (event) => async (host) => {
  await host.loseThreads();
  event(host);
};

/** Runs a turn after which the model must have forgotten `markers`. */
async function forgets(chat, markers) {
  for (const marker of markers) chat.forget(marker);
  const { requests } = await chat.say();
  const remembered = markersIn(requests).filter((marker) => markers.includes(marker));
  if (remembered.length > 0) chat.faults.push("the model remembers what was taken back");
}

export const toolCall = (name, input) => ({
  item: { type: "function_call", call_id: crypto.randomUUID(), name, arguments: JSON.stringify(input) },
});

/** OpenClaw keeps those of its tools that the model must search for in a namespace. */
export const hostToolCall = (name, input) => ({
  itemFor({ tools }) {
    const namespace = tools.some((tool) => tool.name === name) ? undefined : "openclaw";
    return { ...toolCall(name, input).item, namespace };
  },
});

export const WITHOUT_ENGINE = {
  "plain turns": turns({}, {}, {}),
  "a restricted turn": turns({}, RESTRICTED, {}, {}),
  "several restricted turns in a row": turns({}, RESTRICTED, RESTRICTED, {}),
  "a turn with no tools": turns({}, { run: { disableTools: true } }, {}),
  "changed tools": turns({}, FEWER_TOOLS, FEWER_TOOLS),
  "a deleted rollout": around(deleteRollout),
  "a failed resume": around(rejectResume),
  "overflow as a turn/start error": around(rejectForSize),
  "overflow as a failed turn": around(overflowModel),
  "a new thread whose first turn/start fails": around(onNewThread(rejectTurn), {}, MAY_FAIL),
  "Codex killed before its receipt": around(crash, {}, MAY_FAIL),

  async "a new thread after a tool ran"(chat, host) {
    // The output is a marker that the command itself does not contain.
    host.backend.answerNext(toolCall("exec_command", { cmd: `printf 'A%s#${chat.id}' 0` }));
    await chat.say();
    chat.expect(`A0#${chat.id}`);
    await host.loseThreads();
    await chat.say();
  },

  async "a rewind"(chat, host) {
    await chat.say();
    const { marker } = await chat.say();
    await host.rewind(chat.id, marker);
    await forgets(chat, [marker, answerTo(marker)]);
    await chat.say();
  },

  async "a reset"(chat, host) {
    const { marker } = await chat.say();
    await host.call("sessions.reset", { key: host.sessionKeyOf(chat.id) });
    await forgets(chat, [marker, answerTo(marker)]);
    await chat.say(RESTRICTED);
  },

  async "two conversations at once"(chat, host) {
    const other = openChat(host);
    for (const options of [{}, RESTRICTED, {}]) {
      // The model answers neither until it has both requests.
      const { promise: both, resolve } = Promise.withResolvers();
      host.backend.answerNext({ after: () => both }, { after: resolve });
      await Promise.all([chat.say(options), other.say(options)]);
    }
    chat.faults.push(...other.faults.map((fault) => `the other's ${fault}`));
  },
};

export const WITH_ENGINE = {
  "plain turns, with an engine": summarised(turns(ENGINE, ENGINE, ENGINE)),
  "a restricted turn, with an engine": summarised(turns(ENGINE, { ...ENGINE, ...RESTRICTED }, ENGINE)),
  "a deleted rollout, with an engine": summarised(around(deleteRollout, ENGINE)),
  "a failed resume, with an engine": summarised(around(rejectResume, ENGINE)),
  "overflow as a turn/start error, with an engine": summarised(around(rejectForSize, ENGINE)),
  "overflow as a failed turn, with an engine": summarised(around(overflowModel, ENGINE)),
  "a new thread whose first turn/start fails, with an engine": summarised(
    around(onNewThread(rejectTurn), ENGINE, MAY_FAIL),
  ),
  "a per-turn engine": summarised(turns(PER_TURN, PER_TURN, PER_TURN)),
  "an engine that changes epoch": summarised(turns(ENGINE, NEXT_EPOCH, NEXT_EPOCH)),
  "an engine that throws": turns(ENGINE, { engine: { throws: true } }, ENGINE),
};

/** Plays a scenario in a new conversation, and returns what the model missed or got twice. */
export async function faultsOf(scenario, host) {
  const chat = openChat(host);
  let unused;
  try {
    await scenario(chat, host);
  } finally {
    unused = host.backend.takeUnused();
  }
  assert.deepEqual(unused, [], "a scripted fault never happened");
  return chat.faults;
}
