// What the plugin remembers of threads and conversations. It holds ids, hashes and counts, and no message text.
import { createHash, randomUUID } from "node:crypto";
import path from "node:path";
import type { Coverage } from "codex-continuity";
import type { LastRun, Usage } from "../adapter.mjs";
import { coverageFiles, type CoverageStore } from "../adapter/coverage-files.mjs";
import { RecentMap } from "../adapter/recent-map.mjs";
import type { Session } from "./host/api.mjs";

export interface ThreadRecord {
  /** The conversation that it serves. A thread that turns up in another one was attached by the user. */
  conversationId: string;
  /** Only a thread that we saw start is ours to empty. One that was `found` had turns before we knew it. */
  origin: "started" | "forked" | "found";
  coverage?: Coverage;
  /** Where emptying it begins. */
  firstTurnId?: string;
  /** It holds turns that were taken back, and each turn tries again to empty it. */
  takenBack?: boolean;
  /** Codex was asked to empty it, and has not confirmed that. */
  emptying?: boolean;
  restricted?: boolean;
  searchTool?: string;
  usage?: Usage;
}

export interface ConversationRecord {
  /** A reset gives the conversation a new id. */
  id: string;
  /** The transcript that its last turn was stored in. */
  sessionId?: string;
  /** That transcript cannot be empty. */
  hasMessages?: boolean;
  /** The thread that a person last spoke on. A restricted thread counts only if there is no other. */
  threadId?: string;
  restricted?: boolean;
  /** What that person's last turn did. */
  lastTurn?: string;
  /** Whether a background turn has run on another thread since. */
  movedInBackground?: boolean;
  lastRun?: LastRun;
}

interface Stored<T> {
  version: 1;
  continuityRecord: T;
}

interface Keeping {
  inMemory?: boolean;
}

const KEPT_IN_MEMORY = 1000;

/** A file for each record. Another process may share them, so memory holds only what the disk does not. */
export class Store<T> {
  readonly #files: CoverageStore;
  readonly #unwritten = new RecentMap<string, { record: T | undefined }>(KEPT_IN_MEMORY);
  #writing: Promise<unknown> = Promise.resolve();
  #updating: Promise<unknown> = Promise.resolve();

  constructor(folder: string) {
    this.#files = coverageFiles(folder);
  }

  async get(key: string): Promise<T | undefined> {
    await this.#updating;
    return this.#read(key);
  }

  /** Changes or removes a record, if there is one. A later `get` sees the change. */
  async update(key: string, options: Keeping, change: (record: T) => T | undefined): Promise<void> {
    const changed = this.get(key).then((record) => ({
      written: record && this.set(key, change(record), options),
    }));
    this.#updating = changed.catch(() => {});
    await (
      await changed
    ).written;
  }

  async #read(key: string): Promise<T | undefined> {
    const entry = this.#unwritten.get(key);
    if (entry) return entry.record;
    const stored = (await this.#files.get(key)) as Partial<Stored<T>> | undefined;
    return stored?.version === 1 ? stored.continuityRecord : undefined;
  }

  /** It counts at once. If the promise rejects, it counts until the process ends. */
  set(key: string, record: T | undefined, { inMemory }: Keeping = {}): Promise<void> {
    const entry = { record };
    this.#unwritten.set(key, entry);
    if (inMemory) return Promise.resolve();
    const written = this.#writing.then(async () => {
      const stored = { version: 1, continuityRecord: record };
      await (record ? this.#files.set(key, stored) : this.#files.delete(key));
      if (this.#unwritten.get(key) === entry) this.#unwritten.delete(key);
    });
    this.#writing = written.catch(() => {});
    return written;
  }
}

export class Records {
  readonly threads: Store<ThreadRecord>;
  readonly conversations: Store<ConversationRecord>;
  /** The ids of conversations that were reset. A turn that was still running must not write them back. */
  readonly ended = new RecentMap<string, true>(KEPT_IN_MEMORY);

  constructor(folder: string) {
    this.threads = new Store(path.join(folder, "threads"));
    this.conversations = new Store(path.join(folder, "conversations"));
  }

  /** The host may report the end of a transcript after the next one has begun. */
  async endConversation(session: Session): Promise<void> {
    await this.conversations.update(conversationKeyOf(session), {}, (record) => {
      if (session.sessionId && record.sessionId !== session.sessionId) return record;
      this.ended.set(record.id, true);
      return undefined;
    });
  }

  /** The host's own compaction moves a conversation to a new transcript. */
  async moveConversation(session: Session, sessionId: string): Promise<void> {
    await this.conversations.update(conversationKeyOf(session), {}, (record) => ({ ...record, sessionId }));
  }
}

export const newConversation = (): ConversationRecord => ({ id: randomUUID() });

/** A session key can hold a phone number, and any character. */
export function conversationKeyOf({ agentId, sessionKey, sessionId }: Session): string {
  // Only a key such as `global` does not name its agent.
  const name = sessionKey?.startsWith("agent:") ? sessionKey : `${agentId}:${sessionKey ?? sessionId}`;
  return createHash("sha256").update(name).digest("hex").slice(0, 32);
}
