// The September host: the `openclaw` command, its Gateway, and the Codex plugin with its own Codex.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { startBackend } from "./backend.mjs";
import { connectCodex } from "./codex-client.mjs";
import { OPENCLAW_CLI, codexBinary, folderOf } from "./install.mjs";
import { MOCK_ACCOUNT, OFFLINE_CONFIG, offlineEnv } from "./offline.mjs";
import { RUN, deleteRollouts, loggedTurns, scratchFolder } from "./scratch.mjs";

const PORT = 18789; // Free, since the tests have a network of their own.
const TOKEN = "test-token";
const sessionKeyOf = (chat) => `agent:main:${chat}`;

function baseConfig(folder, appServer) {
  return {
    ...OFFLINE_CONFIG,
    logging: { file: `${folder}/openclaw.log` },
    gateway: {
      mode: "local",
      bind: "loopback",
      port: PORT,
      auth: { mode: "token", token: TOKEN },
      controlUi: { enabled: false },
      reload: { mode: "off" },
    },
    agents: {
      defaults: {
        workspace: `${folder}/workspace`,
        skipBootstrap: true,
        heartbeat: { every: "0m" },
        utilityModel: "", // Otherwise the Gateway asks OpenAI for a recap of each session.
        model: "openai/gpt-5.5",
        models: { "openai/gpt-5.5": { agentRuntime: { id: "codex" } } },
      },
    },
    plugins: {
      allow: ["codex", "openai", "test-engine"],
      load: { paths: [`${folder}/fixture-plugin`] },
      slots: { memory: "none" },
      entries: {
        codex: {
          enabled: true,
          config: { appServer, discovery: { enabled: false }, sessionCatalog: { enabled: false } },
        },
        "test-engine": { enabled: true, hooks: { allowConversationAccess: true } },
      },
    },
  };
}

export async function createSeptember() {
  const folder = scratchFolder("september");
  const backend = await startBackend();
  const env = {
    ...offlineEnv(folder),
    ...MOCK_ACCOUNT,
    NODE_COMPILE_CACHE: `${RUN}/compile-cache`,
    NODE_OPTIONS: `--import=${new URL("no-lookups.mjs", import.meta.url)}`,
    npm_config_offline: "true",
  };
  const state = env.OPENCLAW_STATE_DIR;
  const configFile = `${state}/openclaw.json`;
  // This database records where the Codex plugin is installed.
  fs.cpSync(`${folderOf("codexPlugin")}/state/state`, `${state}/state`, { recursive: true });
  fs.cpSync(new URL("fixture-plugin", import.meta.url), `${folder}/fixture-plugin`, { recursive: true });
  fs.writeFileSync(
    configFile,
    JSON.stringify(baseConfig(folder, backend.appServer(codexBinary("codexPlugin")))),
  );

  // The Gateway's client runs in this process, and keeps its identity in a state folder too.
  Object.assign(process.env, offlineEnv(scratchFolder("client")));
  const sdk = `${folderOf("september")}/node_modules/openclaw/dist/plugin-sdk`;
  const { callGatewayFromCli } = await import(`${sdk}/gateway-runtime.js`);
  let gateway;

  /** Each OpenClaw process leaves about 1 GB of plugin copies behind. */
  function emptyTmp() {
    fs.rmSync(env.TMPDIR, { recursive: true, maxRetries: 5 });
    fs.mkdirSync(env.TMPDIR);
  }

  const call = (method, params, { expectFinal = false, scopes = ["operator.admin"] } = {}) =>
    callGatewayFromCli(method, { url: `ws://127.0.0.1:${PORT}`, token: TOKEN, json: true }, params, {
      expectFinal,
      timeoutMs: 120_000,
      scopes,
    });

  async function stopGateway() {
    if (gateway?.kill()) await once(gateway, "exit");
    await backend.stopCodex();
    emptyTmp();
  }

  return {
    backend,
    folder,
    call,
    sessionKeyOf,
    stopGateway,
    logged: () => loggedTurns(`${folder}/openclaw.log`),

    configure(change) {
      const config = JSON.parse(fs.readFileSync(configFile));
      change(config);
      fs.writeFileSync(configFile, JSON.stringify(config));
    },

    /** Runs `openclaw` while no Gateway is running. */
    async cli(args, nodeOptions = "") {
      const options = { cwd: RUN, env: { ...env, NODE_OPTIONS: `${env.NODE_OPTIONS} ${nodeOptions}` } };
      return promisify(execFile)(process.execPath, [OPENCLAW_CLI, ...args], options).finally(emptyTmp);
    },

    async startGateway({ engine }) {
      await stopGateway();
      this.configure((config) => (config.plugins.slots.contextEngine = engine ? "test-engine" : undefined));
      const log = fs.openSync(`${folder}/gateway.log`, "w");
      gateway = spawn(process.execPath, [OPENCLAW_CLI, "gateway", "run"], {
        cwd: RUN,
        env,
        stdio: ["ignore", log, log],
      });
      const ready = () =>
        fetch(`http://127.0.0.1:${PORT}/readyz`).then(
          ({ ok }) => ok,
          () => false,
        );
      while (!(await ready())) {
        if (gateway.exitCode !== null) throw new Error(fs.readFileSync(`${folder}/gateway.log`, "utf8"));
        await sleep(250);
      }
    },

    /** The engine is the Gateway's, whatever the options say. */
    async turn(chat, message, { toolsAllow, attachments, local }) {
      const sessionKey = sessionKeyOf(chat);
      try {
        if (local) {
          const args = ["agent", "--local", "--session-key", sessionKey, "--message", message];
          return { reply: (await this.cli(args, local.nodeOptions)).stdout };
        }
        const { result } = toolsAllow
          ? await call("test.restrictedTurn", { sessionKey, message, toolsAllow })
          : await call(
              "agent",
              { sessionKey, message, attachments, idempotencyKey: crypto.randomUUID() },
              { expectFinal: true },
            );
        const reply = result.payloads.map((payload) => payload.text).join("\n");
        return result.payloads.some((payload) => payload.isError) ? { error: reply } : { reply };
      } catch (error) {
        return { error: error.message };
      }
    },

    transcript: async (chat) => (await call("chat.history", { sessionKey: sessionKeyOf(chat) })).messages,

    /** Marks a conversation's thread as natively owned, which OpenClaw must never replace. */
    async pinThread(chat, threadId) {
      const patch = { modelSelectionLocked: true, agentHarnessId: "codex" };
      await call("test.patchSession", { sessionKey: sessionKeyOf(chat), patch });
      const database = new DatabaseSync(`${state}/state/openclaw.sqlite`, { timeout: 5000 });
      const pinned = { binding: { preserveNativeModel: true, modelProvider: "openai" } };
      database
        .prepare(
          `update plugin_state_entries set value_json = json_patch(value_json, ?)
           where namespace = 'app-server-thread-bindings' and value_json ->> '$.binding.threadId' = ?`,
        )
        .run(JSON.stringify(pinned), threadId);
      database.close();
    },

    /** Runs a turn in the user's own Codex, and lets the next Gateway supervise such threads. */
    async nativeThread(text) {
      const cwd = `${folder}/workspace`;
      fs.mkdirSync(cwd, { recursive: true });
      fs.writeFileSync(`${env.CODEX_HOME}/auth.json`, JSON.stringify({ OPENAI_API_KEY: env.OPENAI_API_KEY }));
      fs.writeFileSync(`${env.CODEX_HOME}/config.toml`, 'model = "gpt-5.5"\n');
      const client = await connectCodex(backend.appServer(codexBinary("codexPlugin")), offlineEnv(folder));
      const { thread } = await client.request("thread/start", { cwd });
      const { promise: completed, resolve } = Promise.withResolvers();
      client.addNotificationHandler(({ method }) => method === "turn/completed" && resolve());
      await client.request("turn/start", { threadId: thread.id, input: [{ type: "text", text }] });
      await completed;
      await sleep(1000); // Codex stores the turn after announcing it.
      await backend.stopCodex();
      const enabled = { sessionCatalog: { enabled: true }, supervision: { enabled: true } };
      this.configure((config) => Object.assign(config.plugins.entries.codex.config, enabled));
      return thread.id;
    },

    /** Continues a native thread as a supervised conversation, and returns that conversation's name. */
    async supervise(threadId) {
      const { catalogs } = await call("sessions.catalog.list", { catalogId: "codex" });
      const [{ hostId, sessions }] = catalogs[0].hosts;
      const { sourceHomeId } = sessions.find((session) => session.threadId === threadId);
      const source = { catalogId: "codex", hostId, threadId, sourceHomeId };
      return (await call("sessions.catalog.continue", source)).sessionKey.replace(sessionKeyOf(""), "");
    },

    coverageFiles: () => fs.readdirSync(`${state}/agents/main/agent/codex-continuity`),

    async loseThreads() {
      await backend.stopCodex();
      deleteRollouts(state);
    },

    async stop() {
      await stopGateway();
      backend.close();
      fs.rmSync(folder, { recursive: true });
    },
  };
}
