// The wrappers that every supported release shares.
import { noticeOf } from "../adapter.mjs";
import { attempts, beginAttempt, currentAttempt, rememberAttempt, type Attempt } from "./attempt.mjs";
import type { AttemptResult, CommonHost, Logger } from "./host.mjs";
import { explanationOf, logTurn } from "./report.mjs";

export function wrapCommon(host: CommonHost, log: Logger): Partial<CommonHost> {
  /** An answer must reach the user even if the turn cannot be settled. */
  async function settle(attempt: Attempt, run: PromiseSettledResult<AttemptResult>) {
    const outcome =
      run.status === "fulfilled"
        ? { answered: run.value.assistantTexts.some((text) => text.trim()) }
        : { answered: false, error: run.reason };
    try {
      const ending = await attempt.turn?.settle(outcome);
      if (!ending) return undefined;
      const { turnId } = ending.outcome;
      if (turnId && !attempt.params.suppressNextUserMessagePersistence) {
        attempt.accepted ??= { threadId: ending.thread.id, turnId };
      }
      rememberAttempt(attempt, explanationOf(ending));
      return ending;
    } catch (error) {
      log.warn(`codex-continuity could not settle the turn: ${error}`);
      return undefined;
    }
  }

  async function runTurn(attempt: Attempt, options: unknown): Promise<AttemptResult> {
    const { params, overflow } = attempt;
    const [run] = await Promise.allSettled([
      attempts.run(attempt, host.runCodexAppServerAttempt, params, options),
    ]);
    const ending = await settle(attempt, run);

    if (ending?.retry && !ending.storeError) {
      const { accepted } = attempt;
      const again = accepted ? { ...params, suppressNextUserMessagePersistence: true } : params;
      const heldEvent = attempt.heldEvent ?? overflow?.heldEvent;
      return runTurn(
        { params: again, isRerun: true, accepted, overflow: { retry: ending.retry, heldEvent } },
        options,
      );
    }

    if (ending) logTurn(log, attempt, ending);
    // A retry that throws announces nothing, and the run would never be seen to end.
    const failureEvent = attempt.heldEvent ?? (run.status === "rejected" && overflow?.heldEvent);
    if (failureEvent) host.emitCodexAppServerEvent(params, failureEvent);
    if (run.status === "rejected") throw run.reason;

    const notice = ending?.plan && noticeOf(ending.plan);
    if (notice) {
      // The Control UI shows the event, and other clients the text.
      host.emitCodexAppServerEvent(params, { stream: "notice", data: { phase: "warning", message: notice } });
      const texts = run.value.assistantTexts;
      if (texts.some((text) => text.trim() && !host.isSilentReplyPayloadText(text))) texts.unshift(notice);
    }
    return run.value;
  }

  return {
    runCodexAppServerAttempt: (params, options) => runTurn(beginAttempt(params), options),

    // The host reads this to retire a full thread, and keeps the count to itself.
    async readCodexAppServerRolloutTokenSnapshot(...file) {
      const usage = await host.readCodexAppServerRolloutTokenSnapshot(...file);
      const attempt = attempts.getStore();
      // Like the host, take the fullest if a thread has several files.
      if (attempt && (usage?.totalTokens ?? 0) > (attempt.rollout?.totalTokens ?? 0)) attempt.rollout = usage;
      return usage;
    },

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
