// From a turn's options to the argument of `planTurn`, and from its plan to the text for `turn/start`.
import type { Budget, Decision, Plan, Thread } from "codex-continuity";
import { turnRules, type Usage } from "./addon.mjs";
import { logRecordOf, noticeOf, textOf } from "./plan.mjs";
import type { HostOptions, PlanOptions, TurnOptions } from "./turn-options.mjs";

/** What to send. */
export interface PlannedInput {
  /** The text for `turn/start`: the host's `input`, with what the thread lacks in front of the request. */
  text: string;
  /** Where that begins in `text`. The ranges in `plan` count from here. */
  start: number;
  plan: Plan;
  /** What the user must be told, if anything. */
  notice?: string;
  /** For the log: the decision and the plan, without message text. */
  record: ReturnType<typeof logRecordOf> & { decision?: Decision };
}

const bytesOf = (text = "") => Buffer.byteLength(text);

/** These options are used before `planTurn` could check them. */
export function checked(options: TurnOptions): TurnOptions {
  const { prompt, input = "", instructions = "", runId = "" } = options;
  for (const [name, value] of Object.entries({ prompt, input, instructions, runId })) {
    if (typeof value !== "string") {
      throw Object.assign(new Error(`${name}: must be a string`), { code: "INVALID_ARGUMENT" });
    }
  }
  return options;
}

const NOT_FOR_PLANNING: Record<keyof HostOptions, true> = {
  input: true,
  instructions: true,
  images: true,
  usage: true,
  compactionReserveTokens: true,
  runId: true,
  lastRun: true,
  replaceable: true,
  onUnavailable: true,
  signal: true,
};

/** Every other option goes to `planTurn`, which checks them and so refuses a misspelt one. */
export function planOptionsOf(options: TurnOptions): PlanOptions {
  const entries = Object.entries(options).filter(([name]) => !Object.hasOwn(NOT_FOR_PLANNING, name));
  return Object.fromEntries(entries) as PlanOptions;
}

export function budgetOf(options: TurnOptions, { opened }: Thread, usage?: Usage): Budget {
  const { prompt, input = prompt, instructions, images, budget, compactionReserveTokens } = options;
  const hostText = {
    bytes: Math.max(0, bytesOf(input) - bytesOf(prompt)) + bytesOf(instructions),
    chars: Math.max(0, input.length - prompt.length),
    images,
  };
  const limits = { budget, compactionReserveTokens, usage, isResumed: opened === "resumed", hostText };
  return { ...budget, ...JSON.parse(turnRules().budget(JSON.stringify(limits))) };
}

export function estimateTokens({ instructions, images }: TurnOptions, text: string): number {
  return turnRules().estimateTokens(JSON.stringify({ bytes: bytesOf(text) + bytesOf(instructions), images }));
}

/** Codex drops, without a reply, a request that has half a surrogate pair. */
export const bareInputOf = ({ prompt, input = prompt }: TurnOptions): string => input.toWellFormed();

export function plannedInputOf(options: TurnOptions, plan: Plan, decision?: Decision): PlannedInput {
  const input = bareInputOf(options);
  const about = { plan, notice: noticeOf(plan), record: { decision, ...logRecordOf(plan) } };
  if (plan.kind === "native") return { text: input, start: 0, ...about };
  const planned = textOf(plan, options.onUnavailable);
  const envelope = planned.slice(0, planned.length - options.prompt.length);
  const [start, end] = turnRules().envelopeRange(input, options.prompt);
  return { text: input.slice(0, start) + envelope + input.slice(end), start, ...about };
}
