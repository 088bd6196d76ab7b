// The wrappers that every supported release shares.
import { logRecordOf, noticeOf } from "../adapter.mjs";
import { attempts, currentAttempt, type Attempt, type Overflow } from "./attempt.mjs";
import type { AttemptParams, AttemptResult, CommonHost, Logger } from "./host.mjs";
import type { Ending } from "./turn.mjs";

function logTurn(log: Logger, { params, overflow }: Attempt, ending: Ending): void {
  const { decision, thread, plan, outcome, failure, storeError } = ending;
  const record = {
    sessionId: params.sessionId,
    threadId: thread.id,
    decision: decision.action === "resume" ? "resume" : `${decision.action}: ${decision.reason}`,
    opened: thread.opened,
    ...logRecordOf(plan),
    received: outcome.received !== undefined,
    retries: overflow?.retry.attempt ?? 0,
    failure,
    storeError,
  };
  const level = plan.kind === "unavailable" || failure || storeError ? "warn" : "info";
  log[level](`codex-continuity ${JSON.stringify(record)}`);
}

export function wrapCommon(host: CommonHost, log: Logger): Partial<CommonHost> {
  /** An answer must reach the user even if the turn cannot be settled. */
  async function settle(attempt: Attempt, run: PromiseSettledResult<AttemptResult>) {
    const outcome =
      run.status === "fulfilled"
        ? { answered: run.value.assistantTexts.some((text) => text.trim()) }
        : { answered: false, error: run.reason };
    try {
      return await attempt.turn?.settle(outcome);
    } catch (error) {
      log.warn(`codex-continuity could not settle the turn: ${error}`);
      return undefined;
    }
  }

  async function runTurn(
    params: AttemptParams,
    options: unknown,
    overflow?: Overflow,
  ): Promise<AttemptResult> {
    const attempt: Attempt = { params, overflow };
    const [run] = await Promise.allSettled([
      attempts.run(attempt, host.runCodexAppServerAttempt, params, options),
    ]);
    const ending = await settle(attempt, run);

    if (ending?.retry && !ending.storeError) {
      const { turnId } = ending.outcome;
      const accepted = overflow?.accepted ?? (turnId ? { threadId: ending.thread.id, turnId } : undefined);
      const again = accepted ? { ...params, suppressNextUserMessagePersistence: true } : params;
      const heldEvent = attempt.heldEvent ?? overflow?.heldEvent;
      return runTurn(again, options, { retry: ending.retry, accepted, heldEvent });
    }

    if (ending) logTurn(log, attempt, ending);
    // A retry that throws announces nothing, and the run would never be seen to end.
    const failureEvent = attempt.heldEvent ?? (run.status === "rejected" && overflow?.heldEvent);
    if (failureEvent) host.emitCodexAppServerEvent(params, failureEvent);
    if (run.status === "rejected") throw run.reason;

    const notice = ending && noticeOf(ending.plan);
    if (notice) {
      // The Control UI shows the event, and other clients the text.
      host.emitCodexAppServerEvent(params, { stream: "notice", data: { phase: "warning", message: notice } });
      if (ending.outcome.answered) run.value.assistantTexts.unshift(notice);
    }
    return run.value;
  }

  return {
    runCodexAppServerAttempt: (params, options) => runTurn(params, options),

    // The host's own retry sends no context, and only ever follows a rejected `turn/start`.
    shouldUseFreshCodexThreadAfterContextEngineOverflow: () => false,

    // The host still takes the engine's addition to the system prompt from the result.
    projectContextEngineAssemblyForCodex(input) {
      currentAttempt().assembly = input.assembledMessages;
      return host.projectContextEngineAssemblyForCodex({ ...input, assembledMessages: [] });
    },

    emitCodexAppServerEvent(params, event) {
      const attempt = attempts.getStore();
      const announcesFailure = event.stream === "lifecycle" && event.data.error !== undefined;
      if (announcesFailure && attempt && attempt.params.runId === params.runId) attempt.heldEvent = event;
      else return host.emitCodexAppServerEvent(params, event);
    },
  };
}
