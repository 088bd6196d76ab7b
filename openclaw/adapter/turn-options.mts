import type { AbortSignalLike, PlanInput } from "codex-continuity";
import type { LastRun, Usage } from "./addon.mjs";
import { maskPatternsOf, type HostConfig } from "./mask-patterns.mjs";
import type { OnUnavailable } from "./plan.mjs";

export type TurnOptions = PlanOptions & HostOptions;

/** The arguments of `planTurn` that do not depend on the thread. */
export type PlanOptions = Omit<PlanInput, "thread" | "binding" | "retry">;

/** What the host knows besides. */
export interface HostOptions {
  /** What the host would send with no history: the prompt, with hook and workspace text. Default: `prompt`. */
  input?: string;
  /** The developer instructions. Room is kept for them, and for what `input` adds to the prompt. */
  instructions?: string;
  /** How many images go with the request. */
  images?: number;
  /** The `usage` of the bound thread's last turn. A newer report from Codex replaces it. */
  usage?: Usage;
  /** How much of the window OpenClaw wants to stay free. */
  compactionReserveTokens?: number;
  /** OpenClaw's id for the request. It stays the same when OpenClaw runs the request again. */
  runId?: string;
  /** The `lastRun` of the conversation's last turn. */
  lastRun?: LastRun;
  /** `false` for a thread that the host must keep. */
  replaceable?: boolean;
  /** Default `"warn"`. */
  onUnavailable?: OnUnavailable;
  /** Stops the planning. */
  signal?: AbortSignalLike;
}

interface AgentConfig {
  /** Later releases have no `reserveTokens`. `object` lets their type fit too. */
  agents?: { defaults?: { userTimezone?: string; compaction?: object & { reserveTokens?: number } } };
}

/** The part of OpenClaw's `EmbeddedRunAttemptParams` that a turn needs. */
export interface HostAttempt {
  prompt: string;
  sessionFile: string;
  runId?: string;
  trigger?: string;
  images?: readonly unknown[];
  contextTokenBudget?: number;
  model?: { contextWindow?: number };
  config?: HostConfig & AgentConfig;
  abortSignal?: AbortSignalLike;
  userTurnTranscriptRecorder?: { message?: { role: string; idempotencyKey?: string } };
}

/** The user's time zone. Like OpenClaw, it takes the machine's if none is set or the name is unknown. */
export function timeZoneOf(config?: AgentConfig): string {
  const resolve = (timeZone?: string) =>
    new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  try {
    return resolve(config?.agents?.defaults?.userTimezone?.trim());
  } catch {
    return resolve();
  }
}

/** OpenClaw treats a number of tokens that is not positive as unset. */
const tokensOf = (value = 0) => (Number.isFinite(value) && value >= 1 ? Math.floor(value) : undefined);

/** The options for a turn, from the parameters of `runCodexAppServerAttempt`. */
export function turnOptionsOf(attempt: HostAttempt): TurnOptions {
  const { prompt, sessionFile, runId, trigger, config } = attempt;
  return {
    prompt,
    history: { sessionFile },
    request: {
      idempotencyKey: attempt.userTurnTranscriptRecorder?.message?.idempotencyKey,
      background: trigger === "heartbeat" || trigger === "cron",
    },
    timeZone: timeZoneOf(config),
    maskPatterns: maskPatternsOf(config),
    budget: {
      contextWindowTokens: tokensOf(attempt.contextTokenBudget) ?? tokensOf(attempt.model?.contextWindow),
    },
    compactionReserveTokens: tokensOf(config?.agents?.defaults?.compaction?.reserveTokens),
    images: attempt.images?.length,
    runId,
    signal: attempt.abortSignal,
  };
}
