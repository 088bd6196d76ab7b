// Stands between OpenClaw and the real `codex app-server`, to cause faults that a model cannot.
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { jsonLines, writeLine } from "./lines.mjs";

const [backend, binary, ...args] = process.argv.slice(2);
const codex = spawn(binary, args, { stdio: ["pipe", "pipe", "inherit"] });
codex.on("exit", (code) => process.exit(code ?? 1));
process.on("SIGTERM", () => codex.kill("SIGKILL"));

async function faultFor({ method }) {
  if (!["initialize", "thread/resume", "turn/start", "turn/steer"].includes(method)) return {};
  const body = JSON.stringify({ method, pid: process.pid });
  return (await fetch(`${backend}/relay`, { method: "POST", body })).json();
}

async function relayRequests() {
  for await (const message of jsonLines(process.stdin)) {
    const { reject, crash } = await faultFor(message);
    if (reject) {
      writeLine(process.stdout, { id: message.id, error: { code: -32603, message: reject } });
    } else if (crash) {
      // Codex accepts a turn before it stores the input. Accepting for it makes that gap certain.
      const turn = { id: crypto.randomUUID(), items: [], status: "inProgress", error: null };
      writeLine(process.stdout, { id: message.id, result: { turn } });
      await sleep(500);
      codex.kill("SIGKILL");
    } else {
      writeLine(codex.stdin, message);
    }
  }
  codex.stdin.end();
}

async function relayReplies() {
  for await (const message of jsonLines(codex.stdout)) writeLine(process.stdout, message);
}

await Promise.all([relayRequests(), relayReplies()]);
