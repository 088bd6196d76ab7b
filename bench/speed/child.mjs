// Costs that only show in a process of their own: node child.mjs TASK [SESSION.jsonl]
import { readFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";

const [task, sessionFile] = process.argv.slice(2);
const load = () => createRequire(import.meta.url)("codex-continuity");
const megabytes = () => process.memoryUsage.rss() / 2 ** 20;

const plan = (history) =>
  load().planTurnAsync({
    thread: { id: "new", opened: "started" },
    history,
    prompt: "What did we decide about the release?",
    budget: { maxContextTokens: 64_000 },
  });

function messages() {
  const [, ...entries] = readFileSync(sessionFile, "utf8").trimEnd().split("\n");
  return entries.map((entry) => JSON.parse(entry).message);
}

function measure(work) {
  const [before, start] = [megabytes(), performance.now()];
  work();
  return { ms: performance.now() - start, mb: megabytes() - before };
}

/** Also finds the longest time between two ticks of a timer of one millisecond. */
async function watch(work) {
  load().countTokens("load");
  // The garbage of the preparation is collected meanwhile.
  await sleep(300);
  const [before, start] = [megabytes(), performance.now()];
  let [last, pause, peak] = [start, 0, before];
  const tick = () => {
    pause = Math.max(pause, performance.now() - last);
    peak = Math.max(peak, megabytes());
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await work();
  tick();
  clearInterval(timer);
  return { ms: performance.now() - start, pause, mb: peak - before };
}

const tasks = {
  require: () => measure(load),

  tokenizer() {
    const { countTokens } = load();
    return measure(() => countTokens("load"));
  },

  file: () => watch(() => plan({ sessionFile })),

  array() {
    const history = messages();
    return watch(() => plan(history));
  },

  /** Its time is that of the slowest `stat`. */
  async crowd() {
    const history = messages();
    const finished = [];
    let slowest = 0;
    const watched = await watch(async () => {
      for (let index = 0; index < 200; index++)
        void plan(index % 2 ? history : { sessionFile }).then(({ kind }) => finished.push(kind));
      while (finished.length < 200) {
        const start = performance.now();
        await stat(".");
        slowest = Math.max(slowest, performance.now() - start);
        await sleep(5);
      }
    });
    return { ...watched, ms: slowest };
  },
};
console.log(JSON.stringify(await tasks[task]()));
