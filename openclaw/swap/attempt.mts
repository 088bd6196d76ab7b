import { AsyncLocalStorage } from "node:async_hooks";
import { createHash } from "node:crypto";
import type { Message, Retry } from "codex-continuity";
import type { AgentEvent, AttemptParams, RolloutUsage } from "./host.mjs";
import { swapState } from "./state.mjs";
import type { OpenTurn } from "./turn.mjs";

/** The Codex turn under which the transcript got the request. */
export interface Accepted {
  threadId: string;
  turnId: string;
}

/** What a retry knows of the attempts before it. */
export interface Overflow {
  retry: Retry;
  heldEvent?: AgentEvent;
}

/** One run of the host's `runCodexAppServerAttempt`. */
export interface Attempt {
  params: AttemptParams;
  /** Whether this run has had an attempt already: the host's, or one that overflowed. */
  isRerun: boolean;
  accepted?: Accepted;
  overflow?: Overflow;
  /** What the host found in the bound thread's rollout. */
  rollout?: RolloutUsage;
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

const hashOf = (prompt: string): string => createHash("sha256").update(prompt).digest("base64");

/** The host may run a request again, as after a model failover. With another prompt, the stored one is history. */
export function beginAttempt(params: AttemptParams): Attempt {
  const last = swapState.lastTurns.get(params.sessionId);
  if (params.runId === undefined || last?.runId !== params.runId) return { params, isRerun: false };
  const accepted = last.promptHash === hashOf(params.prompt) ? last.accepted : undefined;
  return { params, isRerun: true, accepted };
}

export function rememberAttempt({ params, accepted }: Attempt, explanation: string): void {
  const { sessionId, runId, prompt } = params;
  swapState.lastTurns.set(sessionId, { runId, promptHash: hashOf(prompt), accepted, explanation });
}
