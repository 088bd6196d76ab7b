import { AsyncLocalStorage } from "node:async_hooks";
import type { Message, Retry } from "codex-continuity";
import type { AgentEvent, AttemptParams } from "./host.mjs";
import type { OpenTurn } from "./turn.mjs";

/** What a retry knows of the attempts before it. */
export interface Overflow {
  retry: Retry;
  /** Where the transcript got the request, once Codex has accepted a turn. */
  accepted?: { threadId: string; turnId: string };
  heldEvent?: AgentEvent;
}

/** One run of the host's `runCodexAppServerAttempt`. */
export interface Attempt {
  params: AttemptParams;
  overflow?: Overflow;
  /** The engine's messages, unless assembling failed. */
  assembly?: readonly Message[];
  /** The failure that the host announced, held back in case a retry succeeds. */
  heldEvent?: AgentEvent;
  turn?: OpenTurn;
}

/** Links the wrappers. Codex's notifications arrive in the context of whichever attempt made the client. */
export const attempts = new AsyncLocalStorage<Attempt>();

/** For seams that only an attempt calls. */
export const currentAttempt = (): Attempt => attempts.getStore()!;
