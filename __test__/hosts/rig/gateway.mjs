// One OpenClaw of any release: its command line, its Gateway, the real Codex and a mock model.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { startBackend } from "./backend.mjs";
import { connectGateway } from "./gateway-client.mjs";
import { writeState } from "./gateway-config.mjs";
import { codexBinary, openclawFolder } from "./install.mjs";
import { MOCK_ACCOUNT, offlineEnv } from "./offline.mjs";
import { RELEASES, isFrom } from "./releases.mjs";
import { RUN, deleteRollouts, loggedTurns, scratchFolder, until } from "./scratch.mjs";

export const GRANT = "plugins.entries.codex-continuity.hooks.allowConversationAccess";

const textOf = ({ content }) =>
  typeof content === "string" ? content : content.map((part) => part.text).join("");

/** Any port is free, since the tests have a network of their own. A Gateway takes some above its own too. */
let lastPort = 18_000;

export class OpenClaw {
  port = (lastPort += 200);
  #env;
  #gateway;
  #client;

  static async create(release) {
    return new OpenClaw(release, await startBackend());
  }

  constructor(release, backend) {
    this.release = release;
    this.backend = backend;
    this.folder = scratchFolder(release);
    this.#env = {
      ...offlineEnv(this.folder),
      ...MOCK_ACCOUNT,
      NODE_COMPILE_CACHE: `${RUN}/compile-cache`,
      NODE_OPTIONS: `--import=${new URL("no-lookups.mjs", import.meta.url)}`,
      OPENCLAW_NO_RESPAWN: "1",
      npm_config_offline: "true",
    };
    this.state = this.#env.OPENCLAW_STATE_DIR;
    this.appServer = backend.appServer(codexBinary(RELEASES[release].codex));
    writeState(this);
  }

  /** Runs `openclaw`, and gives its exit code and all that it printed. */
  cli(...args) {
    const { promise, resolve } = Promise.withResolvers();
    const options = { cwd: RUN, env: this.#env };
    execFile(process.execPath, [this.#entry, ...args], options, (error, stdout, stderr) => {
      if (!this.#gateway) this.#emptyTmp();
      resolve({ code: error?.code ?? 0, output: stdout + stderr });
    });
    return promise;
  }

  async mustRun(...args) {
    const { code, output } = await this.cli(...args);
    if (code !== 0) throw new Error(`openclaw ${args.join(" ")} failed:\n${output}`);
  }

  /** The steps of the manual. */
  async installPlugin() {
    const flags = isFrom(this.release, "2026.8") ? ["--force", "--accept-capabilities"] : ["--force"];
    await this.mustRun("plugins", "install", `npm-pack:${RUN}/package.tgz`, ...flags);
    await this.mustRun("plugins", "enable", "codex-continuity");
    await this.mustRun("config", "set", GRANT, "true");
  }

  configure(change) {
    const file = `${this.state}/openclaw.json`;
    const config = JSON.parse(fs.readFileSync(file));
    change(config);
    fs.writeFileSync(file, JSON.stringify(config));
  }

  /** Starts the Gateway, or restarts it. `settings` are the plugin's, and heartbeats need `cron`. */
  async start({ engine = false, settings, cron = false } = {}) {
    await this.stop();
    this.configure(({ plugins }) => {
      plugins.slots.contextEngine = engine ? "test-engine" : undefined;
      const entry = plugins.entries["codex-continuity"];
      if (entry) entry.config = settings;
    });
    const log = fs.openSync(`${this.folder}/gateway.log`, "w");
    const env = cron ? { ...this.#env, OPENCLAW_SKIP_CRON: undefined } : this.#env;
    const options = { cwd: RUN, env, stdio: ["ignore", log, log] };
    const gateway = (this.#gateway = spawn(process.execPath, [this.#entry, "gateway", "run"], options));
    this.#client = await until(async () => {
      if (gateway.exitCode !== null) throw new Error(`The Gateway exited:\n${this.output()}`);
      const response = await fetch(`http://127.0.0.1:${this.port}/readyz`).catch(() => {});
      return response?.ok && connectGateway(this.port).catch(() => {});
    }, 600);
  }

  async stop() {
    const gateway = this.#gateway;
    this.#gateway = undefined;
    this.#client?.close();
    if (gateway?.kill()) await once(gateway, "exit");
    await this.backend.stopCodex();
    this.#emptyTmp();
  }

  async remove() {
    await this.stop();
    this.backend.close();
    fs.rmSync(this.folder, { recursive: true, maxRetries: 5 });
  }

  call = (method, params) => this.#client.call(method, params);
  sessionKeyOf = (chat) => `agent:main:${chat}`;
  output = () => fs.readFileSync(`${this.folder}/gateway.log`, "utf8");
  logged = () => loggedTurns(`${this.folder}/openclaw.log`);

  /** A turn through the `agent` method, or with `run`, through the fixture. Any `engine` is the fixture's. */
  async turn(chat, message, { engine, run, attachments, local } = {}) {
    const sessionKey = this.sessionKeyOf(chat);
    if (local)
      return {
        reply: (await this.cli("agent", "--local", "--session-key", sessionKey, "-m", message)).output,
      };
    if (engine) await this.call("test.setEngine", { sessionKey, engine });
    try {
      const { result } = await (run
        ? this.call("test.run", { sessionKey, prompt: message, ...run })
        : this.call("agent", { sessionKey, message, attachments, idempotencyKey: crypto.randomUUID() }));
      const payloads = result.payloads ?? [];
      const reply = payloads.map((payload) => payload.text).join("\n");
      return payloads.some((payload) => payload.isError) || result.meta?.error ? { error: reply } : { reply };
    } catch (error) {
      return { error: error.message };
    }
  }

  /** Sends a message as the Control UI does, and gives the reply or the error. */
  async send(chat, message, { client = this.#client, ...more } = {}) {
    const idempotencyKey = crypto.randomUUID();
    const isEnd = ({ event, payload }) =>
      event === "chat" &&
      payload.runId === idempotencyKey &&
      ["final", "error", "aborted"].includes(payload.state);
    const [{ payload }] = await Promise.all([
      this.#client.next(isEnd),
      client.call("chat.send", { sessionKey: this.sessionKeyOf(chat), message, idempotencyKey, ...more }),
    ]);
    return payload.message ? textOf(payload.message) : (payload.errorMessage ?? "");
  }

  async transcript(chat) {
    return (await this.call("chat.history", { sessionKey: this.sessionKeyOf(chat) })).messages;
  }

  /** Takes back the request that holds `marker`, and all after it. Releases with files have no method for that. */
  async rewind(chat, marker) {
    const sessionKey = this.sessionKeyOf(chat);
    const { sessionFile } = await this.call("test.session", { sessionKey });
    if (sessionFile) {
      const text = fs.readFileSync(sessionFile, "utf8");
      return fs.writeFileSync(sessionFile, text.slice(0, text.lastIndexOf("\n", text.indexOf(marker)) + 1));
    }
    const request = (await this.transcript(chat)).find((row) => textOf(row).includes(marker));
    await this.call("sessions.rewind", { sessionKey, entryId: request["__openclaw"].id });
  }

  /** Ends Codex, and waits until OpenClaw has noticed. */
  async stopCodex() {
    await this.backend.stopCodex();
    if (this.#gateway) await this.call("test.session", { sessionKey: this.sessionKeyOf("none") });
  }

  async loseThreads() {
    await this.stopCodex();
    deleteRollouts(this.folder);
  }

  get #entry() {
    return `${openclawFolder(this.release)}/openclaw.mjs`;
  }

  /** Each OpenClaw process may leave about 1 GB of plugin copies behind. */
  #emptyTmp() {
    fs.rmSync(this.#env.TMPDIR, { recursive: true, maxRetries: 5 });
    fs.mkdirSync(this.#env.TMPDIR);
  }
}
