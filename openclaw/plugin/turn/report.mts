// What is said of a turn that has ended: its line in the log, and its line in `/continuity`.
import type { Failure, Plan, Thread } from "codex-continuity";
import { logRecordOf } from "../../adapter.mjs";
import type { Arrival } from "./options.mjs";

/** Why the turn ran on the thread that it did. */
const CAUSES = {
  resumed: ["resume", "the thread was resumed"],
  found: ["resume", "the thread was taken over as it was"],
  keptRewound: ["resume", "the conversation was taken back, but its thread could not be emptied"],
  started: ["start", "OpenClaw started a new thread"],
  forked: ["start", "OpenClaw gave a new thread its history itself"],
  rewound: ["start", "the thread was emptied, because the conversation was taken back"],
  overflowed: ["start", "the thread overflowed, so it was emptied and the turn ran again"],
  restricted: ["transient", "the turn was restricted, and ran on a thread of its own"],
} as const;

export type Cause = keyof typeof CAUSES;

export interface TurnReport {
  cause: Cause;
  opened: Thread["opened"];
  plan: Plan;
  received: boolean;
  retries: number;
  failure?: Failure;
  storeError?: string;
}

export function logTurn({ host, run, thread }: Arrival, { cause, plan, ...report }: TurnReport): void {
  const [action, reason] = CAUSES[cause];
  const decision = cause === "resumed" ? action : `${action}: ${reason}`;
  const record = { sessionId: run.sessionId, threadId: thread.id, decision, ...logRecordOf(plan), ...report };
  const isWarning =
    plan.kind === "unavailable" || cause === "keptRewound" || report.failure || report.storeError;
  host.log[isWarning ? "warn" : "info"](`codex-continuity ${JSON.stringify(record)}`);
}

export function summaryOf({ cause, plan, failure }: Omit<TurnReport, "storeError">): string {
  const [, reason] = CAUSES[cause];
  const sentences = [`${reason}.`, sentBy(plan)];
  if (failure) sentences.push(`It failed: ${failure.message}`);
  return sentences.join(" ");
}

function sentBy(plan: Plan): string {
  if (plan.kind === "unavailable") return `The earlier conversation was unavailable: ${plan.reason}.`;
  if (plan.kind === "native") return "Nothing was added to the request.";
  const { kept, tokens } = plan.report;
  const recalled = kept.filter((message) => message.recalled).length;
  const messages = `${kept.length} ${kept.length === 1 ? "message" : "messages"}`;
  const size = `${tokens.exact ? "" : "at most "}${tokens.used.toLocaleString("en-US")} tokens`;
  return `It was sent ${messages}${recalled > 0 ? ` (${recalled} recalled)` : ""} in ${size}.`;
}
