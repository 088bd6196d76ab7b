// What the plugin costs in a real Gateway, beside stock. The model is a mock that answers at once.
import { launch } from "../__test__/hosts/rig/launch.mjs";

const MESSAGES = 5000;
const TURNS = 30;
const WARM_UP_TURNS = 4;
const CHAT = "main"; // The session that heartbeats run in.
const REQUESTS = [
  "ok, go on",
  "Thanks!",
  "What did we agree on in message 1200?",
  "And what about the budget?",
];

function longPast() {
  const sentence = "We went through the release notes again and agreed on what is left to do. ";
  return Array.from({ length: MESSAGES }, (_, index) => ({
    role: index % 2 === 0 ? "user" : "assistant",
    content: [{ type: "text", text: `Message ${index}. ${sentence.repeat(5)}` }],
    timestamp: Date.now() - (MESSAGES - index) * 60_000,
  }));
}

const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

async function timeTurn(host, request) {
  const start = performance.now();
  const { error } = await host.turn(CHAT, request);
  if (error) throw new Error(error);
  return performance.now() - start;
}

/** The hosts take turns, so that a busy machine slows both alike. */
async function timeResumedTurns(hosts) {
  const times = hosts.map(() => []);
  for (let turn = 0; turn < WARM_UP_TURNS + TURNS; turn++) {
    const request = REQUESTS[turn % REQUESTS.length];
    for (const [index, host] of hosts.entries()) times[index].push(await timeTurn(host, request));
  }
  return times.map((each) => median(each.slice(WARM_UP_TURNS)));
}

/** Profiling slows a Gateway, so it has turns of its own. */
async function profile(host, turns) {
  await host.call("test.startProfile");
  for (let turn = 0; turn < turns; turn++) await timeTurn(host, REQUESTS[turn % REQUESTS.length]);
  const { longest, endsIn, total } = await host.call("test.stopProfile");
  return `${longest.toFixed(1)} ms at the longest (in ${endsIn}), ${(total / turns).toFixed(1)} ms a turn in all`;
}

/** The tokens of the whole model requests of a heartbeat and of the chat turn after it. */
async function heartbeatTokens(host, { countTokens }, until) {
  const before = host.backend.allRequests().length;
  host.backend.answerNext({ text: "HEARTBEAT_OK" });
  await host.call("wake", { mode: "now", text: "Time for a check." });
  await until(() => host.backend.allRequests().length > before);
  await timeTurn(host, "ok, go on");
  const requests = host.backend.allRequests().slice(before);
  return requests.map(({ instructions, tools, input }) =>
    countTokens(JSON.stringify([instructions, tools, input])),
  );
}

async function measure(release) {
  const { OpenClaw } = await import("../__test__/hosts/rig/gateway.mjs");
  const { NEWEST } = await import("../__test__/hosts/rig/releases.mjs");
  const { until } = await import("../__test__/hosts/rig/scratch.mjs");
  const addon = await import("../index.js");
  const hosts = [await OpenClaw.create(release ?? NEWEST), await OpenClaw.create(release ?? NEWEST)];
  const [, withPlugin] = hosts;
  await withPlugin.installPlugin();
  for (const host of hosts) {
    host.configure(({ agents }) => (agents.defaults.heartbeat = { every: "24h" }));
    await host.start({ cron: true });
    await timeTurn(host, "Hello.");
    await host.call("test.append", { sessionKey: host.sessionKeyOf(CHAT), messages: longPast() });
    await host.loseThreads();
  }

  console.log(`OpenClaw ${withPlugin.release}, ${MESSAGES} messages`);
  console.log(`The plugin holds the loop, on a new thread: ${await profile(withPlugin, 1)}`);
  const [stock, plugin] = await timeResumedTurns(hosts);
  console.log(`A resumed turn, median of ${TURNS}: stock ${stock} ms, with the plugin ${plugin} ms`);
  console.log(`The plugin holds the loop, on resumed turns: ${await profile(withPlugin, 8)}`);
  for (const host of hosts) {
    const tokens = await heartbeatTokens(host, addon, until);
    console.log(
      `A heartbeat and the next turn, ${host === withPlugin ? "with the plugin" : "stock"}: ${tokens.join(" + ")} tokens`,
    );
  }
  for (const host of hosts) await host.remove();
}

await (process.env.CONTINUITY_RUN ? measure(process.argv[2]) : launch(process.argv.slice(1)));
