// What is said of a turn that has ended: the log line, and the answer to `/continuity`.
import { checkBinding } from "codex-continuity";
import { explainTurn } from "../adapter/explanation.mjs";
import { logRecordOf } from "../adapter.mjs";
import type { Attempt } from "./attempt.mjs";
import type { Logger } from "./host.mjs";
import type { Ending } from "./turn.mjs";

export function logTurn(log: Logger, { params, overflow }: Attempt, ending: Ending): void {
  const { decision, thread, plan, outcome, failure, storeError } = ending;
  const record = {
    sessionId: params.sessionId,
    threadId: thread.id,
    decision: decision.action === "resume" ? "resume" : `${decision.action}: ${decision.reason}`,
    opened: thread.opened,
    ...(plan && logRecordOf(plan)),
    received: outcome.received !== undefined,
    retries: overflow?.retry.attempt ?? 0,
    failure,
    storeError,
  };
  const level = plan?.kind === "unavailable" || failure || storeError ? "warn" : "info";
  log[level](`codex-continuity ${JSON.stringify(record)}`);
}

export function explanationOf({ decision, plan, binding, failure }: Ending): string {
  if (!plan) return `The turn failed before anything was sent. ${failure?.code}: ${failure?.message}`;
  return explainTurn({ decision, plan, faults: checkBinding(binding) });
}
