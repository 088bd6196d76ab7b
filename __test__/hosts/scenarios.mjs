// What can happen to a conversation. With the addon, none of it costs the model a message.
import assert from "node:assert/strict";
import { MODEL_OVERFLOW } from "./rig/backend.mjs";
import { openChat } from "./rig/chat.mjs";

export const RESTRICTED = { toolsAllow: ["read"] };
export const ENGINE = { engine: { epoch: "one" } };
export const REJECTED_FOR_SIZE = { reject: "Codex ran out of room in the model's context window." };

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

const deleteRollout = (host) => host.loseThreads();
const rejectResume = (host) => host.backend.failNext("thread/resume", { reject: "resume refused" });
const rejectForSize = (host) => host.backend.failNext("turn/start", REJECTED_FOR_SIZE);
const overflowModel = (host) => host.backend.answerNext({ error: MODEL_OVERFLOW });
const crash = (host) => host.backend.failNext("turn/start", { crash: true });
const onNewThread = (event) => async (host) => {
  await host.loseThreads();
  event(host);
};
const rejectTurn = (host) => host.backend.failNext("turn/start", { reject: "turn refused" });
const MAY_FAIL = { mayFail: true };

export const SCENARIOS = {
  "plain turns": turns({}, {}, {}),
  "a restricted turn between normal ones": turns({}, RESTRICTED, {}, {}),
  "several restricted turns in a row": turns({}, RESTRICTED, RESTRICTED, RESTRICTED, {}),
  "a restricted first turn": turns(RESTRICTED, RESTRICTED, {}),
  "a turn with no tools": turns({}, { disableTools: true }, {}),
  "changed tools": turns({}, { withoutTool: "web_fetch" }, { withoutTool: "web_fetch" }),
  "a deleted rollout": around(deleteRollout),
  "a deleted rollout, with an engine": around(deleteRollout, ENGINE),
  "a failed resume": around(rejectResume),
  "a failed resume, with an engine": around(rejectResume, ENGINE),
  "a restricted turn, with an engine": turns(ENGINE, { ...ENGINE, ...RESTRICTED }, ENGINE),
  "a per-turn engine": turns({ engine: {} }, { engine: {} }, { engine: {} }),
  "an engine that is removed": turns(ENGINE, {}, {}),
  "an engine that changes epoch": turns(ENGINE, { engine: { epoch: "two" } }, { engine: { epoch: "two" } }),
  "an engine that throws": turns(ENGINE, { engine: { throws: true } }, ENGINE),
  "overflow as a turn/start error": around(rejectForSize),
  "overflow as a turn/start error, with an engine": around(rejectForSize, ENGINE),
  "overflow as a failed turn": around(overflowModel),
  "overflow as a failed turn, with an engine": around(overflowModel, ENGINE),
  "a new thread whose first turn/start fails": around(onNewThread(rejectTurn), {}, MAY_FAIL),
  "a new thread whose first turn/start fails, with an engine": around(
    onNewThread(rejectTurn),
    ENGINE,
    MAY_FAIL,
  ),
  "Codex killed before its receipt": around(crash, {}, MAY_FAIL),
  "Codex killed before a new thread's receipt, with an engine": around(onNewThread(crash), ENGINE, MAY_FAIL),

  async "a turn that ran a tool"(chat, host) {
    // The output is a marker that the command itself does not contain.
    const cmd = `printf 'A%s#${chat.id}' 0`;
    const item = {
      type: "function_call",
      call_id: chat.id,
      name: "exec_command",
      arguments: JSON.stringify({ cmd }),
    };
    host.backend.answerNext({ item });
    await chat.say();
    chat.expect(`A0#${chat.id}`);
    await chat.say();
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

/** Plays a scenario in a new conversation, and returns what the model missed or got twice. */
export async function faultsOf(name, host) {
  const chat = openChat(host);
  await SCENARIOS[name](chat, host);
  assert.deepEqual(host.backend.takeUnused(), [], "a scripted fault never happened");
  return chat.faults;
}
