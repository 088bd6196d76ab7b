// One turn's view of the records of its thread and its conversation.
import type { Binding, Coverage, Engine, Thread } from "codex-continuity";
import type { LastRun, Usage } from "../../adapter.mjs";
import { addon } from "../../adapter/addon.mjs";
import { readCoverage } from "../../adapter/coverage-files.mjs";
import {
  conversationKeyOf,
  newConversation,
  type ConversationRecord,
  type Records,
  type ThreadRecord,
} from "../records.mjs";
import { isBackground, type Arrival } from "./options.mjs";

export class Ledger {
  readonly #records: Records;
  readonly #arrival: Arrival;
  #thread: ThreadRecord;
  #conversation: ConversationRecord;
  #writes: Promise<unknown> = Promise.resolve();
  /** Why a record could not be written. It then lasts only as long as the process. */
  storeError?: string;

  private constructor(
    records: Records,
    arrival: Arrival,
    thread: ThreadRecord,
    conversation: ConversationRecord,
  ) {
    this.#records = records;
    this.#arrival = arrival;
    this.#thread = thread;
    this.#conversation = conversation;
  }

  static async open(records: Records, arrival: Arrival): Promise<Ledger> {
    const { host, run, thread, origin } = arrival;
    const last = await records.conversations.get(conversationKeyOf(run));
    // A scheduled job gets a new transcript and a new thread for each run, and no hook says so.
    const goesOn = last && !(origin && last.sessionId !== run.sessionId);
    const conversation = { ...(goesOn ? last : newConversation()), sessionId: run.sessionId };
    const stored = origin ? undefined : await records.threads.get(thread.id);
    // What is known of an attached thread describes the conversation that it came from.
    const record: ThreadRecord =
      stored?.conversationId === conversation.id
        ? { ...stored }
        : { conversationId: conversation.id, origin: origin ?? "found", searchTool: stored?.searchTool };
    if (!origin && !stored) {
      const earlier = await readCoverage(host.coverageFolder(run), thread.id);
      record.coverage = addon().mergeBinding({ threadId: thread.id }, earlier).coverage;
    }
    record.restricted = thread.restricted ?? record.restricted;
    record.searchTool ??= thread.searchTool;
    return new Ledger(records, arrival, record, conversation);
  }

  get thread(): ThreadRecord {
    return this.#thread;
  }

  get conversation(): ConversationRecord {
    return this.#conversation;
  }

  /** A new thread stays new until Codex has acknowledged a turn on it. */
  get opened(): Thread["opened"] {
    const { origin, coverage, takenBack } = this.#thread;
    return coverage || takenBack || origin === "found" ? "resumed" : origin;
  }

  /** Coverage without a conversation is from release 0.1.0, which wrote it after a turn. */
  get expectsMessages(): boolean {
    const { hasMessages, threadId } = this.#conversation;
    return hasMessages ?? (threadId === undefined && this.#thread.coverage !== undefined);
  }

  sawMessages(): void {
    if (!this.#conversation.hasMessages) this.setConversation({ hasMessages: true });
  }

  /** The host resumes a thread only under the engine and epoch that it has now. The coverage says if it got them. */
  binding(engine?: Engine, record: Pick<ThreadRecord, "coverage"> = this.#thread): Binding {
    const contextEngine = engine && { engineId: engine.id, projection: engine.projection };
    return addon().mergeBinding({ threadId: this.#arrival.thread.id, contextEngine }, record.coverage);
  }

  /** Whether nothing else has changed the thread's record since this turn did. */
  async isCurrent(): Promise<boolean> {
    const stored = await this.#records.threads.get(this.#arrival.thread.id);
    return JSON.stringify(stored) === JSON.stringify(this.#thread);
  }

  /** Stores what a turn has settled on. Without new coverage the old stays, until the thread is really emptied. */
  settled({ coverage, turnId, usage }: { coverage?: Coverage; turnId?: string; usage?: Usage }): void {
    const known = this.#thread;
    const isFirst = known.origin === "started" && !known.firstTurnId;
    this.setThread({
      coverage: coverage ?? known.coverage,
      firstTurnId: isFirst && turnId ? this.#arrival.thread.codexTurnId(turnId) : known.firstTurnId,
      usage: usage ?? known.usage,
    });
  }

  /** Codex has acknowledged the turn. A background or restricted one does not move the conversation. */
  received(lastRun?: LastRun): void {
    const { run, thread } = this.#arrival;
    const { restricted } = this.#thread;
    const known = this.#conversation;
    const isAside = isBackground(run) || (restricted && !known.restricted);
    if (!known.threadId || !isAside) {
      return this.setConversation({ threadId: thread.id, restricted, movedInBackground: false, lastRun });
    }
    const movedInBackground = known.movedInBackground || (isBackground(run) && known.threadId !== thread.id);
    this.setConversation({ movedInBackground, lastRun });
  }

  setThread(changes: Partial<ThreadRecord>): void {
    const { id, ephemeral } = this.#arrival.thread;
    this.#thread = { ...this.#thread, ...changes };
    this.#track(this.#records.threads.set(id, this.#thread, { inMemory: ephemeral }));
  }

  setConversation(changes: Partial<ConversationRecord>): void {
    const { run, thread } = this.#arrival;
    this.#conversation = { ...this.#conversation, ...changes };
    if (this.#records.ended.has(this.#conversation.id)) return;
    const options = { inMemory: thread.ephemeral };
    this.#track(this.#records.conversations.set(conversationKeyOf(run), this.#conversation, options));
  }

  /** Resolves when all that was set is on disk, or has failed to get there. */
  async flush(): Promise<void> {
    await this.#writes;
  }

  #track(write: Promise<void>): void {
    this.#writes = Promise.all([this.#writes, write.catch((error) => (this.storeError = String(error)))]);
  }
}
