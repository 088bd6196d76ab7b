import type { Outcome } from "codex-continuity";

/** A JSON-RPC notification from `codex app-server`. */
export interface CodexNotification {
  method: string;
  params?: unknown;
}

/** OpenClaw's `CodexAppServerClient`. */
export interface CodexClient {
  addNotificationHandler(handler: (notification: CodexNotification) => void): () => void;
}

interface TurnEvent {
  threadId?: string;
  turn?: { id: string; error?: unknown };
  item?: { type: string; content?: { type: string; text?: string }[] };
}

/** Items that can happen again without harm. Any other may have had an effect. */
const REPEATABLE_ITEMS = new Set(["reasoning", "contextCompaction"]);

/**
 * Listens to a thread. Call it before `turn/start`, and what it returns when the turn has ended.
 * The error is taken here because OpenClaw's result reduces it to a string.
 */
export function watchTurn(client: CodexClient, threadId: string): () => Outcome {
  const outcome: Outcome = {};
  const stop = client.addNotificationHandler(({ method, params }) => {
    const { turn, item, threadId: source } = (params ?? {}) as TurnEvent;
    if (source !== threadId) return;
    if (turn) Object.assign(outcome, { turnId: turn.id, error: turn.error ?? undefined });
    if (!item || !method.startsWith("item/")) return;
    // A later user message is steering, which a retry would lose.
    const isRequest = item.type === "userMessage" && outcome.received === undefined;
    if (isRequest && method === "item/completed") {
      outcome.received = item.content?.map((part) => part.text).join(""); // Images split the text.
    }
    if (!isRequest && !REPEATABLE_ITEMS.has(item.type)) outcome.acted = true;
  });
  return () => {
    stop();
    return outcome;
  };
}
