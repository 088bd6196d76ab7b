// The binary is loaded at its first use. OpenClaw imports its bridge at start-up, and must start without one.
import { createRequire } from "node:module";
import type * as Core from "codex-continuity";

/** How full a thread is, by Codex's last report. */
export interface Usage {
  threadTokens: number;
  windowTokens?: number;
}

/** Opaque JSON without message text: what tells the next turn whether it is a rerun of this one. */
export interface LastRun {
  readonly isRerun: boolean;
  readonly requestKey?: string;
}

/** A handle to the notifications of one attempt. */
export type WatchHandle = { readonly kind: "watch" };

/** The exports of `src/node/turn.rs`. They take and give objects as JSON. */
interface TurnRules {
  newWatch(): WatchHandle;
  follow(watch: WatchHandle, threadId: string, text?: string, prompt?: string): void;
  observe(watch: WatchHandle, method: string, params: string): "receipt" | "end" | null;
  usage(watch: WatchHandle, threadId: string): string;
  outcome(watch: WatchHandle, turnId: string | undefined, hasError: boolean): string;
  budget(limits: string): string;
  estimateTokens(sizes: string): number;
  envelopeRange(input: string, prompt: string): [start: number, end: number];
  isAttached(isPending: boolean, hostPinsTools: boolean, hasHadTurn: boolean): boolean;
  runAfter(lastRun: string, runId: string, prompt: string): string;
  acceptedRun(run: string, threadId: string, turnId: string): string;
}

type Addon = typeof Core & { internal: { turnRules: TurnRules } };

let loaded: Addon | undefined;

export const addon = (): Addon => (loaded ??= createRequire(import.meta.url)("codex-continuity") as Addon);

export const turnRules = (): TurnRules => addon().internal.turnRules;

/** Why no binary loads on this machine, or `undefined` if one does. */
export function loadError(): Error | undefined {
  try {
    addon();
    return undefined;
  } catch (error) {
    return error as Error;
  }
}
