// The May host, with the real Codex of its time.
import { fork } from "node:child_process";
import { on, once } from "node:events";
import fs from "node:fs";
import { startBackend } from "./backend.mjs";
import { codexBinary, folderOf } from "./install.mjs";
import { MOCK_ACCOUNT, offlineEnv } from "./offline.mjs";
import { RUN, deleteRollouts, loggedTurns, readJsonLines, scratchFolder } from "./scratch.mjs";

export const MAY_DIST = `${folderOf("may")}/node_modules/openclaw/dist`;
export const REGISTER = ["--import", "codex-continuity/register"];

/** `execArgv` is how the addon gets in. Pass an earlier host's `folder` to carry on from its state. */
export async function startMay({ execArgv = [], folder = scratchFolder("may") } = {}) {
  const backend = await startBackend();
  const env = { ...offlineEnv(folder), ...MOCK_ACCOUNT };
  const logging = { file: `${folder}/openclaw.log`, consoleLevel: "error" };
  fs.writeFileSync(`${env.OPENCLAW_STATE_DIR}/openclaw.json`, JSON.stringify({ logging }));
  const bridge = fs.globSync(`${MAY_DIST}/run-attempt-*.js`);
  const child = fork(new URL("may-process.mjs", import.meta.url), bridge, {
    cwd: RUN,
    env,
    execArgv,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const sessionFile = (chat) => `${env.OPENCLAW_STATE_DIR}/${chat}.jsonl`;
  const appServer = backend.appServer(codexBinary("may"));

  return {
    backend,
    folder,
    sessionFile,
    coverageFolder: `${env.OPENCLAW_STATE_DIR}/agents/main/agent/codex-continuity`,
    stderr: () => stderr,
    logged: (chat) => loggedTurns(logging.file).filter((line) => line.sessionId === chat),
    transcript: (chat) => readJsonLines(sessionFile(chat)).flatMap((entry) => entry.message ?? []),
    binding: (chat) => JSON.parse(fs.readFileSync(`${sessionFile(chat)}.codex-app-server.json`)),

    /** Adds messages to a transcript behind Codex's back, as another runtime would. */
    append(chat, messages) {
      let parentId = readJsonLines(sessionFile(chat)).at(-1).id;
      const lines = messages.map((message) => {
        const entry = { type: "message", id: crypto.randomUUID(), parentId, message };
        parentId = entry.id;
        return `${JSON.stringify(entry)}\n`;
      });
      fs.appendFileSync(sessionFile(chat), lines.join(""));
    },

    async turn(chat, prompt, { withoutTool, ...options }) {
      const id = crypto.randomUUID();
      const params = {
        prompt,
        runId: id,
        sessionId: chat,
        sessionFile: sessionFile(chat),
        workspaceDir: `${folder}/workspace`,
        provider: "codex",
        modelId: "gpt-5.5",
        model: {},
        timeoutMs: 60_000,
        pluginConfig: { appServer, codexDynamicToolsExclude: withoutTool && [withoutTool] },
        ...options,
      };
      child.send({ id, params });
      for await (const [message] of on(child, "message", { close: ["exit"] })) {
        if (message.id === id) return message.result;
      }
      throw new Error(`the May host exited: ${stderr}`);
    },

    async loseThreads() {
      await backend.stopCodex();
      deleteRollouts(folder);
    },

    async stop() {
      await backend.stopCodex();
      if (child.kill("SIGKILL")) await once(child, "exit");
      backend.close();
    },
  };
}
