// A conversation's history, from whatever the host offers: a file, a hook's messages, or a reader of its store.
import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import type { History, Message } from "codex-continuity";
import { RecentMap } from "../../adapter/recent-map.mjs";
import type { Session } from "./api.mjs";
import type { Host, ReadLimits } from "./host.mjs";

export interface Messages {
  messages: readonly Message[];
  partial: boolean;
}

export interface Reading {
  history: History;
  /** Messages exist that could not be read this time. */
  failed?: boolean;
}

/** The most that OpenClaw itself reads. The reader does not say whether it met a limit. */
const WIDEST: ReadLimits = { maxBytes: 64 * 1024 * 1024, maxEvents: 10_000 };
const ONE_TURN: ReadLimits = { maxBytes: 8 * 1024 * 1024, maxEvents: 200 };

const MEASURED_AT_ONCE = 200;
const REMEMBERED_ANSWERS = 1000;
const REMEMBERED_STARTS = 1000;
const REMEMBERED_LONG_HISTORIES = 8;

export class Histories {
  /** The first messages of conversations whose tail proved whole. A tail that still starts so is whole too. */
  readonly #starts = new RecentMap<string | undefined, string>(REMEMBERED_STARTS);
  /** Conversations that are longer than their tail, so that the older part is read once. */
  readonly #long = new RecentMap<string | undefined, Messages & { tailLength: number }>(
    REMEMBERED_LONG_HISTORIES,
  );

  /** The keys of the answers that the host has reported as stored. */
  readonly #storedAnswers = new RecentMap<unknown, true>(REMEMBERED_ANSWERS);

  stored(message?: Message & { idempotencyKey?: unknown }): void {
    if (message?.role === "assistant") this.#storedAnswers.set(message.idempotencyKey, true);
  }

  hasStoredAnswer(threadId: string, turnId?: string): boolean {
    return this.#storedAnswers.has(`codex-app-server:${threadId}:${turnId}:assistant`);
  }

  /** The history for a turn. `tail` is the hook's list, and `expected` says that messages must exist. */
  async forTurn(
    host: Host,
    session: Session,
    tail: readonly Message[] = [],
    expected: boolean,
  ): Promise<Reading> {
    const sessionFile = host.sessionFile(session);
    if (sessionFile) return { history: { sessionFile } };
    if (tail.length > 0) return this.#complete(host, session, tail);
    const stored = await readWidest(host, session).catch(() => undefined);
    if (stored?.messages.length) return { history: stored };
    if (!expected) return { history: [] };
    const unavailable =
      "OpenClaw gave no messages for a conversation that has some (send /new to start afresh)";
    return { history: { unavailable }, failed: true };
  }

  /** The history outside a turn. */
  async whole(host: Host, session: Session): Promise<History> {
    const sessionFile = host.sessionFile(session);
    if (sessionFile) return { sessionFile };
    return (await readWidest(host, session)) ?? { unavailable: "OpenClaw offers no way to read it" };
  }

  /** Enough to see what the last turn stored, if that can be read without holding the event loop. */
  async newest(host: Host, session: Session): Promise<History | undefined> {
    const sessionFile = host.sessionFile(session);
    if (sessionFile) return { sessionFile };
    const messages = (await host.readsInBackground())
      ? await host.readMessages(session, ONE_TURN)
      : undefined;
    return messages && { messages, partial: true };
  }

  forget({ sessionId }: Session): void {
    this.#starts.delete(sessionId);
    this.#long.delete(sessionId);
  }

  async #complete(host: Host, session: Session, tail: readonly Message[]): Promise<Reading> {
    const { sessionId } = session;
    if (this.#starts.get(sessionId) === startOf(tail)) return { history: { messages: tail, partial: false } };

    // A tail that has shrunk so much was not cut by the host's limit: the conversation has lost messages.
    const known = this.#long.get(sessionId);
    let history = known && tail.length > known.tailLength / 2 ? join(known, tail) : undefined;
    let failed = false;
    history ??= join(await readWidest(host, session).catch(() => void (failed = true)), tail);

    this.forget(session);
    if (!history) return { history: { messages: tail, partial: true }, failed };
    if (history.messages.length > tail.length)
      this.#long.set(sessionId, { ...history, tailLength: tail.length });
    else if (!history.partial) this.#starts.set(sessionId, startOf(tail));
    return { history };
  }
}

async function readWidest(host: Host, session: Session): Promise<Messages | undefined> {
  const messages = await host.readMessages(session, WIDEST);
  return messages && { messages, partial: await mayBeCut(messages) };
}

/** The tail, after what `older` has before it. It is the tail that leaves out the current request. */
function join(older: Messages | undefined, tail: readonly Message[]): Messages | undefined {
  // However the host cuts, it keeps a compaction's summary in front.
  const summaries = summariesIn(tail);
  if (!older || summariesIn(older.messages) !== summaries) return undefined;
  if (summaries > 0 && nameOf(older.messages[0]) !== nameOf(tail[0])) return undefined;
  const first = tail[summaries];
  const name = nameOf(first);
  const at = older.messages.findIndex((each) => timeOf(each) === timeOf(first) && nameOf(each) === name);
  if (at < 0) return undefined;
  return { messages: older.messages.slice(0, at).concat(tail.slice(summaries)), partial: older.partial };
}

const summariesIn = (messages: readonly Message[]): number =>
  messages[0]?.role === "compactionSummary" ? 1 : 0;

const startOf = (tail: readonly Message[]): string =>
  tail
    .slice(0, summariesIn(tail) + 1)
    .map(nameOf)
    .join();

const timeOf = (message?: Message & { timestamp?: unknown }): unknown => message?.timestamp;

/** Tells a stored row from its neighbours. Its images are left out, since the bridge may have cleaned them. */
function nameOf(
  message?: Message & { idempotencyKey?: unknown; content?: unknown; summary?: unknown },
): string {
  const { role, idempotencyKey, content, summary } = message ?? {};
  const words = Array.isArray(content) ? content[0]?.text : (content ?? summary);
  return JSON.stringify([role, timeOf(message), idempotencyKey, String(words).slice(0, 200)]);
}

/** A cut falls short of its limit: it keeps whole rows, and moves past a tool call's results. */
async function mayBeCut(messages: readonly Message[]): Promise<boolean> {
  if (messages.length >= 0.99 * WIDEST.maxEvents) return true;
  let bytes = 0;
  for (let start = 0; start < messages.length; start += MEASURED_AT_ONCE) {
    await nextTurnOfLoop();
    bytes += storedBytes(messages.slice(start, start + MEASURED_AT_ONCE));
  }
  return bytes >= 0.85 * WIDEST.maxBytes;
}

/** About the size of its JSON, which would hold the event loop too long to write out. */
function storedBytes(value: unknown): number {
  if (typeof value === "string") return Buffer.byteLength(value) + 3;
  if (typeof value !== "object" || value === null) return 8;
  let bytes = 0;
  for (const key in value) bytes += key.length + 3 + storedBytes(Reflect.get(value, key));
  return bytes;
}
