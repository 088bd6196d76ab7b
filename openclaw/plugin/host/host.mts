import fs from "node:fs";
import path from "node:path";
import type { Message } from "codex-continuity";
import { coverageFolderOf } from "../../adapter/coverage-files.mjs";
import {
  PLUGIN_ID,
  type Config,
  type PluginApi,
  type Session,
  type SessionEntry,
  type Settings,
} from "./api.mjs";

export interface ReadLimits {
  maxBytes: number;
  maxEvents: number;
}

interface ModelContext {
  buildSessionContext(): { messages: Message[] };
}

/** `openclaw/plugin-sdk/agent-sessions`. It is what the Codex bridge reads its own history with. */
export interface SessionsSdk {
  SessionManager: {
    openModelContextAsync?(target: object, options: { limits: ReadLimits }): Promise<ModelContext>;
    openModelContext?(target: object): ModelContext;
  };
}

const SMALL_FILE_BYTES = 16 * 1024;
const READ_TIMEOUT_MS = 30_000;

/** OpenClaw, as one registration of the plugin sees it. */
export class Host {
  readonly #api: PluginApi;
  readonly #loadSdk: () => Promise<SessionsSdk>;
  #sdk?: Promise<Partial<SessionsSdk["SessionManager"]>>;

  constructor(api: PluginApi, loadSdk: () => Promise<SessionsSdk>) {
    this.#api = api;
    this.#loadSdk = loadSdk;
  }

  get log(): PluginApi["logger"] {
    return this.#api.logger;
  }

  get config(): Config {
    return this.#api.runtime.config?.current?.() ?? this.#api.config;
  }

  get settings(): Settings {
    return this.config.plugins?.entries?.[PLUGIN_ID]?.config ?? {};
  }

  /** The context engine's plugin, unless it is OpenClaw's own, which the Codex bridge does not use. */
  get engineId(): string | undefined {
    const id = this.config.plugins?.slots?.contextEngine;
    return id && id !== "legacy" && id !== "none" ? id : undefined;
  }

  /** Where the plugin keeps its files. */
  get folder(): string {
    return path.join(this.#api.runtime.state.resolveStateDir(), PLUGIN_ID);
  }

  /** Where release 0.1.0 kept an agent's coverage. */
  coverageFolder({ agentId = "main" }: Session): string {
    return coverageFolderOf(this.#api.runtime.agent.resolveAgentDir(this.config, agentId));
  }

  /** OpenClaw locks a conversation whose thread belongs to the user's own Codex. */
  mustKeepThread(session: Session): boolean {
    return this.#entryOf(session)?.modelSelectionLocked === true;
  }

  /** The model's window at the conversation's last turn. */
  lastWindowTokens(session: Session): number | undefined {
    return this.#entryOf(session)?.contextTokens;
  }

  /** The conversation's transcript, if this release keeps it in a file and has written a message to it. */
  sessionFile({ agentId, sessionKey, sessionId }: Session): string | undefined {
    const { session } = this.#api.runtime.agent;
    if (!session.resolveSessionFilePath || !sessionId) return undefined;
    const entry = this.#entryOf({ agentId, sessionKey });
    const file = session.resolveSessionFilePath(
      sessionId,
      entry?.sessionId === sessionId ? entry : undefined,
      {
        agentId,
      },
    );
    return mayHoldMessages(file) ? file : undefined;
  }

  /** Whether `readMessages` leaves the event loop free. */
  async readsInBackground(): Promise<boolean> {
    return (await this.#sessionManager()).openModelContextAsync !== undefined;
  }

  /** The newest messages in the host's store, or nothing if it has no reader. Some releases ignore the limits. */
  async readMessages(
    { agentId, sessionKey, sessionId }: Session,
    limits: ReadLimits,
  ): Promise<Message[] | undefined> {
    const manager = await this.#sessionManager();
    if (!manager.openModelContextAsync && !manager.openModelContext) return undefined;
    const storePath = this.#api.runtime.agent.session.resolveStorePath(this.config.session?.store, {
      agentId,
    });
    const target = { agentId, sessionKey, sessionId, storePath };
    const context = manager.openModelContextAsync
      ? await inTime(manager.openModelContextAsync(target, { limits }))
      : manager.openModelContext!(target);
    return context.buildSessionContext().messages;
  }

  #entryOf({ agentId, sessionKey }: Session): SessionEntry | undefined {
    return sessionKey ? this.#api.runtime.agent.session.getSessionEntry({ agentId, sessionKey }) : undefined;
  }

  #sessionManager(): Promise<Partial<SessionsSdk["SessionManager"]>> {
    return (this.#sdk ??= this.#loadSdk().then(
      (sdk) => sdk.SessionManager ?? {},
      () => ({}),
    ));
  }
}

/** A file without a message would read as a reset. Only a small one can be that. */
function mayHoldMessages(file: string): boolean {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return false;
  return stats.size > SMALL_FILE_BYTES || /"type": ?"message"/.test(fs.readFileSync(file, "utf8"));
}

function inTime<T>(read: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error("OpenClaw took too long to read the transcript")),
      READ_TIMEOUT_MS,
    );
    read.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
