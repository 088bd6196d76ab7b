// As much of OpenClaw as the plugin meets: its hooks, its store of transcripts, and its side of the pipe.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import { Continuity } from "../../dist/openclaw/plugin/continuity.mjs";
import { Host } from "../../dist/openclaw/plugin/host/host.mjs";
import { registerTurnHooks } from "../../dist/openclaw/plugin/register.mjs";
import { Connection } from "../../dist/openclaw/plugin/wire/connection.mjs";
import { watchChildren } from "../../dist/openclaw/plugin/wire/pipe.mjs";
import { FakeCodex, onLines, type Rollouts } from "./codex.ts";

export const GREETING = { id: 0, method: "initialize", params: { clientInfo: { name: "openclaw" } } };
export const RESTRICTED = { config: { "features.code_mode": false } };

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 5 });

/** OpenClaw's own envelope. */
export const enveloped = (context, request) =>
  `OpenClaw assembled context for this turn:\nA note.\n\n<conversation_context>\n${context}\n</conversation_context>\n\nCurrent user request:\n${request}`;

export class FakeOpenClaw {
  readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), "continuity-plugin-"));
  readonly entry = { hooks: { allowConversationAccess: true }, config: {} };
  readonly config = { plugins: { entries: { "codex-continuity": this.entry } } };
  readonly transcripts = new Map();
  readonly rollouts: Rollouts = new Map();
  readonly log: string[] = [];
  /** Every message that came from Codex's side. */
  readonly heard = [];
  hooks;
  host;
  continuity;
  codex: FakeCodex;
  sessionEntry = {};
  reads = 0;
  /** Runs before the store is read, and may wait or throw. */
  beforeRead?: () => unknown;
  #requests = 0;
  #listeners = new Set<(message?) => void>();

  constructor() {
    onTestFinished(async () => {
      await this.codex.kill();
      await fs.promises.rm(this.folder, { recursive: true, maxRetries: 10 });
    });
    this.load();
  }

  /** A new process, with the same files. */
  load() {
    const hooks = (this.hooks = {});
    const api = {
      config: this.config,
      logger: { info: (line) => this.log.push(line), warn: (line) => this.log.push(line) },
      runtime: {
        events: { onSessionTranscriptUpdate: (listener) => (hooks.stored = listener) },
        state: { resolveStateDir: () => this.folder },
        agent: {
          resolveAgentDir: () => path.join(this.folder, "agent"),
          session: {
            getSessionEntry: () => this.sessionEntry,
            resolveStorePath: () => "",
            resolveSessionFilePath: () => `${this.folder}/session.jsonl`,
          },
        },
      },
      agent: { events: { registerAgentEventSubscription: ({ handle }) => (hooks.event = handle) } },
      on: (name, handler) => (hooks[name] = handler),
      registerService: ({ start }) => (hooks.start = start),
      registerCommand: ({ handler }) => (hooks.command = handler),
    };
    const openModelContextAsync = async ({ sessionId }, { limits }) => {
      this.reads += Number(limits.maxEvents > 1000);
      await this.beforeRead?.();
      const messages = structuredClone(this.transcripts.get(sessionId).slice(-limits.maxEvents));
      return { buildSessionContext: () => ({ messages }) };
    };
    this.host = new Host(api, async () => ({ SessionManager: { openModelContextAsync } }));
    this.continuity = new Continuity(this.host);
    registerTurnHooks(api, this.host, this.continuity);
    this.startCodex();
  }

  startCodex() {
    void this.codex?.kill();
    const unwatch = watchChildren((pipe) => new Connection(pipe, this.continuity));
    const { child } = (this.codex = new FakeCodex(this.rollouts));
    unwatch();
    const listeners = (this.#listeners = new Set());
    onLines(child.stdout, (message) => {
      this.heard.push(message);
      for (const listener of listeners) listener(message);
    });
    child.on("close", () => listeners.forEach((listener) => listener()));
    this.write(GREETING);
  }

  write = (message) => this.codex.child.stdin.write(`${JSON.stringify(message)}\n`);

  /** The next message that matches, or nothing if Codex dies first. */
  next = (matches) =>
    new Promise((resolve) =>
      this.#listeners.add((message) => (!message || matches(message)) && resolve(message)),
    );

  request(method, params) {
    const id = ++this.#requests;
    const reply = this.next((message) => message.id === id && !message.method);
    this.write({ id, method, params });
    return reply;
  }

  startThread = async (params = {}) => (await this.request("thread/start", params)).result.thread.id;

  /** The plugin's log lines for turns. */
  turnsLogged = () =>
    this.log
      .filter((line) => line.startsWith("codex-continuity {"))
      .map((line) => JSON.parse(line.slice(17)));

  chat = (name = "main", transcript = []) => new Chat(this, name, transcript);
}

let clock = Date.UTC(2026, 2, 14);

export const row = (role, text, more = {}) => ({
  role,
  content: [{ type: "text", text }],
  timestamp: (clock += 1000),
  ...more,
});

export class Chat {
  readonly session;
  threadId?: string;

  constructor(
    readonly openclaw: FakeOpenClaw,
    name: string,
    readonly transcript,
  ) {
    this.session = { agentId: "main", sessionKey: `agent:main:${name}`, sessionId: `session-${name}` };
    openclaw.transcripts.set(this.session.sessionId, transcript);
  }

  command = async (args?) => (await this.openclaw.hooks.command({ ...this.session, args })).text;

  /** Runs the hooks, and announces the turn. `prompt` is what the host builds from the request. */
  async announce(request, { thread, prompt = request, tail = this.transcript, engine, ...more } = {}) {
    const { hooks, continuity } = this.openclaw;
    const threadId = thread ?? (this.threadId ??= await this.openclaw.startThread());
    const context = {
      ...this.session,
      runId: crypto.randomUUID(),
      contextTokenBudget: 200_000,
      ...more.context,
    };
    hooks.before_model_resolve?.({ prompt: request }, context);
    if (engine) continuity.runs.assembled(context.sessionId, engine);
    hooks.before_prompt_build?.({ prompt, messages: structuredClone(tail) }, context);
    const { runId, sessionKey } = context;
    hooks.event?.({ runId, sessionKey, data: { phase: "turn_starting", threadId } });
    return { threadId, context, input: more.input ?? [{ type: "text", text: prompt, text_elements: [] }] };
  }

  /** A whole turn, which ends with the host mirroring it. */
  async say(request, options = {}) {
    const { openclaw } = this;
    const { threadId, context, input } = await this.announce(request, options);
    const from = openclaw.heard.length;
    const completed = openclaw.next(
      ({ method, params }) => method === "turn/completed" && params.threadId === threadId,
    );
    const started = openclaw.request("turn/start", { threadId, input });
    options.sent?.();
    const reply = await started;
    const end = reply?.result && (await completed);
    const heard = openclaw.heard.slice(from).filter(({ params }) => params?.threadId === threadId);
    const answer = heard.findLast(({ params }) => params.item?.type === "agentMessage")?.params.item.text;
    const turnId = reply?.result?.turn.id;
    if (turnId && !options.unstored) this.#mirror(`${threadId}:${turnId}`, request, answer);
    await openclaw.hooks.agent_end?.({ success: answer !== undefined }, context);
    const error = reply?.error ?? end?.params.turn.error;
    return { answer, error, turnId, heard, input, model: openclaw.codex.modelRequests.at(-1) };
  }

  #mirror(turn, request, answer) {
    const keyOf = (part) => ({
      idempotencyKey: `codex-app-server:${turn}:${part}`,
      __openclaw: { mirrorIdentity: `${turn.split(":")[1]}:${part}` },
    });
    this.transcript.push(row("user", request, keyOf("prompt")));
    if (answer !== undefined) this.transcript.push(row("assistant", answer, keyOf("assistant")));
  }
}

export const count = (text, part) => text.split(part).length - 1;

/** A conversation with one turn behind it, about a heron. */
export async function begunChat() {
  const openclaw = new FakeOpenClaw();
  const chat = openclaw.chat();
  await chat.say("The heron is called Agnes.");
  return { openclaw, chat, codex: openclaw.codex };
}
