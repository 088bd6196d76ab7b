const { Worker, isMainThread, parentPort, workerData } = require("node:worker_threads");
const { planTurn, planTurnAsync } = require("codex-continuity");

if (isMainThread) {
  for (const delay of [0, 10, 20, 30]) {
    const worker = new Worker(__filename, { workerData: { isAsync: delay % 20 > 0 } });
    worker.once("message", () => setTimeout(() => worker.terminate().then(console.log), delay));
  }
} else {
  const history = Array.from({ length: 20_000 }, (_, index) => ({ role: "user", content: `${index}` }));
  const input = { thread: { id: "new", opened: "started" }, history, prompt: "Go on." };
  const again = () => planTurnAsync(input).then(again);
  parentPort.postMessage("ready", []);
  if (workerData.isAsync) for (let plans = 0; plans < 8; plans++) void again();
  else for (;;) planTurn(input);
}
