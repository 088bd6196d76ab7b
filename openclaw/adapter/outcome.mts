import type { Outcome } from "codex-continuity";
import { turnRules, type Usage } from "./addon.mjs";

/** A JSON-RPC notification from `codex app-server`. */
export interface CodexNotification {
  method: string;
  params?: unknown;
}

/** OpenClaw's `CodexAppServerClient`. */
export interface CodexClient {
  addNotificationHandler(handler: (notification: CodexNotification) => void): () => void;
}

/** What the host knows of how a turn ended. */
export type HostOutcome = Pick<Outcome, "turnId" | "error" | "answered">;

/** The notifications of one attempt. */
export class Watch {
  readonly #rules = turnRules();
  readonly #handle = this.#rules.newWatch();

  /** Names the thread, and the text by which the turn will be known. */
  follow(threadId: string, sent?: { text: string; prompt: string }): void {
    this.#rules.follow(this.#handle, threadId, sent?.text, sent?.prompt);
  }

  observe({ method, params }: CodexNotification): "receipt" | "end" | undefined {
    return this.#rules.observe(this.#handle, method, JSON.stringify(params ?? null)) ?? undefined;
  }

  usage(threadId: string): Usage | undefined {
    return JSON.parse(this.#rules.usage(this.#handle, threadId)) ?? undefined;
  }

  outcome({ turnId, error, answered }: HostOutcome): Outcome {
    const seen: Outcome = JSON.parse(this.#rules.outcome(this.#handle, turnId, Boolean(error)));
    // A turn that was not steered has one receipt, which is given as a string.
    if (seen.received?.length === 1) seen.received = seen.received[0];
    // Codex's error goes first, because OpenClaw reduces it to a string.
    return { ...seen, error: seen.error ?? (error || undefined), answered: answered ?? seen.answered };
  }
}

/**
 * Listens to a thread. Call it before `turn/start`, and what it returns when the turn has ended.
 * Without the id of that turn, the outcome is of the newest one that took a request.
 */
export function watchTurn(client: CodexClient, threadId: string): (turnId?: string) => Outcome {
  const watch = new Watch();
  watch.follow(threadId);
  const stop = client.addNotificationHandler((notification) => void watch.observe(notification));
  return (turnId) => {
    stop();
    return watch.outcome({ turnId });
  };
}
