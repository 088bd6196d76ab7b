import { randomUUID } from "node:crypto";
import type { Pipe } from "./pipe.mjs";
import { bytesOf, type Line, type RequestId, type Rpc } from "./rpc.mjs";

const CALL_TIMEOUT_MS = 30_000;

/** The requests whose replies the plugin waits for: its own, and some of the host's. */
export class Calls {
  readonly #pipe: Pipe;
  readonly #awaited = new Map<RequestId, (reply: Line) => void>();
  readonly #closed = new AbortController();

  constructor(pipe: Pipe) {
    this.#pipe = pipe;
  }

  /** `onReply` gets the reply in place of the host. */
  intercept(id: RequestId, onReply: (reply: Line) => void): void {
    this.#awaited.set(id, onReply);
  }

  awaits(id: RequestId): boolean {
    return this.#awaited.has(id);
  }

  /** Hands a reply to whoever waits for it, and says whether anyone did. */
  deliver(reply: Line): boolean {
    const { id, method } = reply.message;
    const onReply = id !== undefined && method === undefined && this.#awaited.get(id);
    if (!onReply) return false;
    this.#awaited.delete(id);
    onReply(reply);
    return true;
  }

  /** The host numbers its requests, so this is never one of theirs. */
  newId(): string {
    return `continuity-${randomUUID()}`;
  }

  /** A request of our own, which the host never hears of. It rejects only if Codex does not answer. */
  call(method: string, params: object): Promise<Rpc> {
    const signal = AbortSignal.any([this.#closed.signal, AbortSignal.timeout(CALL_TIMEOUT_MS)]);
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new Error(`Codex did not answer ${method}`));
      if (signal.aborted) return giveUp();
      const id = this.newId();
      signal.addEventListener("abort", giveUp);
      this.intercept(id, ({ message }) => resolve(message));
      this.#pipe.toCodex(bytesOf({ id, method, params }));
    });
  }

  close(): void {
    this.#closed.abort();
  }
}
