// Costs that only show in a process of their own: node process.mjs require | async FILE | abort FILE
import { createRequire } from "node:module";

const [task, sessionFile] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const megabytes = () => process.memoryUsage.rss() / 2 ** 20;
const input = {
  thread: { id: "new", opened: "started" },
  history: { sessionFile },
  prompt: "What did we decide about the release?",
  budget: { maxContextTokens: 64_000 },
};

function measure(work) {
  const [before, start] = [megabytes(), performance.now()];
  work();
  return { ms: performance.now() - start, mb: megabytes() - before };
}

const tasks = {
  require: () => measure(() => require("../index.js")),

  tokenizer() {
    const { countTokens } = require("../index.js");
    return measure(() => countTokens("load"));
  },

  async async() {
    const { countTokens, planTurnAsync } = require("../index.js");
    countTokens("load");
    const before = megabytes();
    let [last, stall, peak] = [performance.now(), 0, before];
    const tick = () => {
      stall = Math.max(stall, performance.now() - last);
      peak = Math.max(peak, megabytes());
      last = performance.now();
    };
    const [start, timer] = [last, setInterval(tick, 1)];
    await planTurnAsync(input);
    tick();
    clearInterval(timer);
    return { ms: performance.now() - start, stall, mb: peak - before };
  },

  async abort() {
    const controller = new AbortController();
    const planning = require("../index.js").planTurnAsync(input, controller.signal);
    await new Promise((resolve) => setTimeout(resolve, 100));
    const start = performance.now();
    controller.abort();
    await planning.catch(() => {});
    return { ms: performance.now() - start };
  },
};
console.log(JSON.stringify(await tasks[task]()));
