// What the swap adds to a turn in the real May host, with real Codex and a mock model that answers at once.
import { launch } from "../__test__/hosts/rig/launch.mjs";

const TURNS = 15;
const WARM_UP_TURNS = 3;
const TRANSCRIPT_MESSAGES = [20, 5000];
const KINDS = { resumed: {}, restricted: { toolsAllow: ["read"] } };

function transcriptOf(length) {
  const sentence = "We went through the release notes again and agreed on what is left to do. ";
  return Array.from({ length }, (_, index) => ({
    role: index % 2 === 0 ? "user" : "assistant",
    content: [{ type: "text", text: `Message ${index}. ${sentence.repeat(5)}` }],
  }));
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timeTurn(host, chat, options) {
  const { error, milliseconds } = await host.turn(chat, "What is next?", {
    contextTokenBudget: 272_000,
    ...options,
  });
  if (error) throw new Error(error);
  return milliseconds;
}

/** The two hosts take turns, so that a busy machine slows both alike. */
async function compare(hosts, messages, kind) {
  const chat = `${kind}-${messages}`;
  for (const host of hosts) {
    await timeTurn(host, chat);
    host.append(chat, transcriptOf(messages));
    // A small catch-up, or the addon's thread would be far larger than stock's, and Codex slower on it.
    await timeTurn(host, chat, { env: { CODEX_CONTINUITY_MAX_CONTEXT_TOKENS: "500" } });
  }
  const times = hosts.map(() => []);
  for (let turn = 0; turn < WARM_UP_TURNS + TURNS; turn++) {
    for (const [index, host] of hosts.entries()) times[index].push(await timeTurn(host, chat, KINDS[kind]));
  }
  const [stock, addon] = times.map((each) => Math.round(median(each.slice(WARM_UP_TURNS))));
  const carried = hosts[1].logged(chat).at(-1).counts.kept;
  return { turn: kind, messages, "stock ms": stock, "addon ms": addon, "messages carried": carried };
}

async function measure() {
  const { REGISTER, startMay } = await import("../__test__/hosts/rig/may.mjs");
  const hosts = [await startMay(), await startMay({ execArgv: REGISTER })];
  const rows = [];
  for (const messages of TRANSCRIPT_MESSAGES) {
    for (const kind of Object.keys(KINDS)) rows.push(await compare(hosts, messages, kind));
  }
  for (const host of hosts) await host.stop();
  console.log(`Median of ${TURNS} turns. Stock carries no messages.`);
  console.table(rows);
}

await (process.env.CONTINUITY_RUN ? measure() : launch([import.meta.filename]));
