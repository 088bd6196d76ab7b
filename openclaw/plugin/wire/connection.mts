// Routes the lines between OpenClaw and one Codex. Only the turns that the host has announced are touched.
import { RecentMap } from "../../adapter/recent-map.mjs";
import { Calls } from "./calls.mjs";
import type { Listener, Pipe } from "./pipe.mjs";
import { readLine, withId, type Line, type Params } from "./rpc.mjs";
import { WireThread } from "./thread.mjs";
import { WireTurn, type Guide } from "./turn.mjs";

/** The rest of the plugin, as the wire sees it. */
export interface Service {
  /** The guide for a `turn/start`, unless it belongs to no conversation. */
  guideFor(thread: WireThread, params: Params): Guide | undefined;
  /** Codex compacted a thread outside any turn that we guide. */
  compacted(thread: WireThread): void;
  /** We could not make sense of a line. It was passed on. */
  failed(error: unknown): void;
}

const OPENING_METHODS = new Set(["thread/start", "thread/fork", "thread/resume"]);
const REMEMBERED_THREADS = 1000;
const REPLY_HEAD = /^\{"id":(\d+),"result":/;
const REPLY_HEAD_BYTES = 32;

export class Connection implements Listener {
  readonly #pipe: Pipe;
  readonly #service: Service;
  readonly #calls: Calls;
  readonly #threads = new RecentMap<string, WireThread>(REMEMBERED_THREADS);
  readonly #turns = new Map<string | undefined, WireTurn>();

  constructor(pipe: Pipe, service: Service) {
    this.#pipe = pipe;
    this.#service = service;
    this.#calls = new Calls(pipe);
  }

  fromHost(bytes: Buffer): void {
    this.#routeFromHost(readLine(bytes));
  }

  fromCodex(bytes: Buffer): void {
    // A reply can hold a whole thread, so one that nobody waits for is not even parsed.
    const [, id] = REPLY_HEAD.exec(bytes.toString("latin1", 0, REPLY_HEAD_BYTES)) ?? [];
    if (id !== undefined && !this.#calls.awaits(Number(id))) return this.#pipe.toHost(bytes);

    let line = readLine(bytes);
    if (this.#calls.deliver(line)) return;
    const { method, params } = line.message;
    const alias = this.#threads.get(params?.threadId ?? "")?.alias;
    if (alias) line = withId(line, alias.codexTurnId, alias.hostTurnId);

    const turn = this.#turns.get(params?.threadId);
    if (params?.threadId && method === "item/completed" && params.item?.type === "contextCompaction") {
      if (!turn?.observes) this.#service.compacted(this.#thread(params.threadId));
    }
    if (turn) turn.fromCodex(line);
    else this.#pipe.toHost(line.bytes);
  }

  closed(): void {
    this.#calls.close();
    for (const turn of this.#turns.values()) turn.finish();
  }

  #routeFromHost(line: Line): void {
    const { method, params } = line.message;
    const turn = this.#turns.get(params?.threadId);
    if (turn?.detains(line)) return;
    try {
      if (method === "turn/start" && this.#beginTurn(line)) return;
      this.#takeNote(line);
    } catch (error) {
      this.#service.failed(error);
    }
    const alias = this.#threads.get(params?.threadId ?? "")?.alias;
    const sent = alias ? withId(line, alias.hostTurnId, alias.codexTurnId) : line;
    if (alias && sent !== line && method && line.message.id !== undefined) {
      const { codexTurnId, hostTurnId } = alias;
      this.#calls.intercept(line.message.id, (reply) =>
        this.#pipe.toHost(withId(reply, codexTurnId, hostTurnId).bytes),
      );
    }
    this.#pipe.toCodex(sent.bytes);
  }

  #takeNote({ message: { id, method = "", params } }: Line): void {
    if (id === undefined || !params) return;
    if (method === "thread/inject_items" && params.threadId) this.#thread(params.threadId).injected(params);
    if (!OPENING_METHODS.has(method)) return;
    this.#calls.intercept(id, (reply) => {
      const threadId = reply.message.result?.thread?.id;
      try {
        if (threadId) this.#thread(threadId).opened(method, params);
      } catch (error) {
        this.#service.failed(error);
      }
      this.#pipe.toHost(reply.bytes);
    });
  }

  /** Whether the turn is one of ours, which then sends the line itself. */
  #beginTurn(request: Line): boolean {
    const { id, params } = request.message;
    if (id === undefined || !params?.threadId) return false;
    const thread = this.#thread(params.threadId);
    const guide = this.#service.guideFor(thread, params);
    // The guide has taken note of the origin. After a turn of anyone's, the thread is no longer new.
    thread.origin = undefined;
    if (!guide) return false;

    this.#turns.get(thread.id)?.finish();
    const turn = new WireTurn(request, thread, guide, {
      ...this.#pipe,
      calls: this.#calls,
      resend: (line) => this.#routeFromHost(line),
      leave: () => this.#turns.delete(thread.id),
    });
    this.#turns.set(thread.id, turn);
    void turn.start();
    return true;
  }

  #thread(id: string): WireThread {
    const thread = this.#threads.get(id) ?? new WireThread(id, this.#calls);
    this.#threads.set(id, thread);
    return thread;
  }
}
