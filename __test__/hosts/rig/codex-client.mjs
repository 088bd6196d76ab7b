// A JSON-RPC client for `codex app-server`, with the methods of OpenClaw's.
import { spawn } from "node:child_process";
import { jsonLines, writeLine } from "./lines.mjs";

export async function connectCodex({ command, args }, env) {
  const child = spawn(command, args, { cwd: env.HOME, env, stdio: ["pipe", "pipe", "ignore"] });
  const pending = new Map();
  const onNotification = new Set();
  const onClose = new Set();
  const addTo = (handlers) => (handler) => {
    handlers.add(handler);
    return () => handlers.delete(handler);
  };

  const client = {
    closed: false,
    addNotificationHandler: addTo(onNotification),
    addCloseHandler: addTo(onClose),
    request(method, params) {
      const id = crypto.randomUUID();
      pending.set(id, Promise.withResolvers());
      writeLine(child.stdin, { id, method, params });
      return pending.get(id).promise;
    },
  };

  async function dispatch() {
    for await (const message of jsonLines(child.stdout)) {
      if (message.method) onNotification.forEach((handler) => handler(message));
      else if (message.error) pending.get(message.id).reject(message.error);
      else pending.get(message.id).resolve(message.result);
    }
    client.closed = true;
    pending.forEach(({ reject }) => reject(new Error("Codex exited")));
    onClose.forEach((handler) => handler());
  }

  void dispatch();
  const clientInfo = { name: "codex-continuity-tests", version: "0" };
  await client.request("initialize", { clientInfo, capabilities: { experimentalApi: true } });
  writeLine(child.stdin, { method: "initialized" });
  return client;
}
