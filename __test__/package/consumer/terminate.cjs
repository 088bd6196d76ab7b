const { Worker, isMainThread, parentPort } = require("node:worker_threads");
const { planTurn } = require("codex-continuity");

if (isMainThread) {
  for (const delay of [0, 10, 20, 30]) {
    const worker = new Worker(__filename);
    worker.once("message", () => setTimeout(() => worker.terminate().then(console.log), delay));
  }
} else {
  const history = Array.from({ length: 20_000 }, (_, index) => ({ role: "user", content: `${index}` }));
  parentPort.postMessage("ready", []);
  for (;;) planTurn({ thread: { id: "new", opened: "started" }, history, prompt: "Go on." });
}
