// How long the plugin holds the Gateway's event loop, by a CPU profile of that thread.
import { Session } from "node:inspector/promises";

const isOwn = (url) => /\/codex-continuity\/(dist|lib|index)/.test(url);

/** A frame of Node or of the addon belongs to whoever called it. */
function ownersOf(nodes) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const owners = new Map();
  const pending = [[nodes[0], false]];
  for (const [{ id, callFrame, children = [] }, inherited] of pending) {
    const { url } = callFrame;
    const owned = url === "" || url.startsWith("node:") ? inherited : isOwn(url);
    owners.set(id, callFrame.functionName === "(garbage collector)" ? undefined : owned);
    pending.push(...children.map((child) => [byId.get(child), owned]));
  }
  return owners;
}

/** The result stops it, and gives the plugin's longest unbroken stretch and its total, in milliseconds. */
export async function startProfile() {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.setSamplingInterval", { interval: 500 });
  await session.post("Profiler.start");
  return async () => {
    const { nodes, samples, timeDeltas } = (await session.post("Profiler.stop")).profile;
    session.disconnect();
    const owners = ownersOf(nodes);
    const names = new Map(nodes.map(({ id, callFrame }) => [id, callFrame.functionName]));
    const held = { longest: 0, total: 0 };
    let stretch = 0;
    for (const [index, sample] of samples.entries()) {
      // A collection belongs to whoever it interrupts.
      const owned = owners.get(sample) ?? stretch > 0;
      const milliseconds = owned ? timeDeltas[index] / 1000 : 0;
      stretch = owned ? stretch + milliseconds : 0;
      held.total += milliseconds;
      if (stretch > held.longest) Object.assign(held, { longest: stretch, endsIn: names.get(sample) });
    }
    return held;
  };
}
