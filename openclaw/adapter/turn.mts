import type {
  Binding,
  DecideInput,
  Decision,
  History,
  Outcome,
  Plan,
  Retry,
  Settlement,
  Thread,
} from "codex-continuity";
import { addon, turnRules, type LastRun, type Usage } from "./addon.mjs";
import { threadOf, type HostThread } from "./arguments.mjs";
import { awaitsAttachment } from "./bindings.mjs";
import { Watch, type CodexNotification, type HostOutcome } from "./outcome.mjs";
import { noticeOf } from "./plan.mjs";
import {
  bareInputOf,
  budgetOf,
  checked,
  estimateTokens,
  planOptionsOf,
  plannedInputOf,
  type PlannedInput,
} from "./turn-input.mjs";
import type { TurnOptions } from "./turn-options.mjs";

/** The arguments of `decideThread` that the turn does not hold. */
export type TurnQuestion = Omit<DecideInput, "history" | "engine" | "background" | "replaceable">;

/** The thread that was really opened, and the conversation's binding after that. */
export interface OpenThread {
  thread: Thread;
  binding?: Binding | null;
}

/** The argument of `settle`. */
export interface TurnEnding<B extends Binding> extends HostOutcome {
  /** The binding, read again under the host's lock. */
  binding?: B | null;
  /** The conversation, once the turn has been mirrored into it. */
  history?: History;
}

/** One try at the request, on one thread. */
interface Attempt {
  watch: Watch;
  /** From the attempt before it, which overflowed. */
  retry?: Retry;
  decided?: { decision: Decision; binding?: Binding | null };
  /** The last plan made, and what it was made from besides the options. */
  prepared?: { plan: Plan; basis: string };
  sent?: { thread: Thread; plan: Plan };
  outcome?: Outcome;
  nextRetry?: Retry;
}

const newAttempt = (retry?: Retry): Attempt => ({ watch: new Watch(), retry });

/**
 * One request, from the choice of its thread to its receipt, with any retries. It does no I/O of its own.
 *
 * For each attempt: `decide`, open the thread, `plan`, send the text, `observe` every notification, and `settle`
 * however the turn ended. Repeat while `nextAttempt()` is true.
 */
export class ContinuityTurn {
  #options: TurnOptions;
  #attempt = newAttempt();
  /** The first Codex turn of this request. OpenClaw stores the request under its id. */
  #accepted?: { threadId: string; turnId: string };

  constructor(options: TurnOptions) {
    this.#options = checked(options);
  }

  /** Replaces the given options. A host learns some of them late, such as the engine's assembly. */
  update(changes: Partial<TurnOptions>): void {
    this.#options = checked({ ...this.#options, ...changes });
    this.#attempt.prepared = undefined;
  }

  /** Which thread the turn should run on. */
  decide(question: TurnQuestion): Decision {
    const { history, engine, request, replaceable } = this.#options;
    const decision = addon().decideThread({
      ...question,
      attached: question.attached ?? isAttached(question),
      background: request?.background,
      history: this.#run()?.isRerun ? undefined : history,
      engine,
      replaceable,
    });
    this.#attempt.decided = { decision, binding: question.binding };
    return decision;
  }

  /** The tokens that the input takes if the bound thread is resumed. `plan` does not repeat this work. */
  async estimate(binding?: Binding | null): Promise<number> {
    const plan = binding && (await this.#prepare({ id: binding.threadId, opened: "resumed" }, binding));
    const options = this.#options;
    // Whether an unavailable history fails the turn depends on the thread that is opened in the end.
    const text = plan?.kind === "projected" ? plannedInputOf(options, plan).text : bareInputOf(options);
    return estimateTokens(options, text);
  }

  /** What to send. It also takes what `startOrResumeThread` returns. If it is called again, the last plan counts. */
  async plan(opened: OpenThread | HostThread): Promise<PlannedInput> {
    const { thread, binding } = "lifecycle" in opened ? this.#openThreadOf(opened) : opened;
    const plan = await this.#prepare(thread, binding);
    const planned = plannedInputOf(this.#options, plan, this.#attempt.decided?.decision);
    this.#attempt.watch.follow(thread.id, { text: planned.text, prompt: this.#options.prompt });
    this.#attempt.sent = { thread, plan };
    return planned;
  }

  /** Takes any notification of Codex, and says if it was this turn's receipt or its end. */
  observe(notification: CodexNotification): "receipt" | "end" | undefined {
    return this.#attempt.watch.observe(notification);
  }

  /** What to store. It may be called at the receipt too, so that a crash loses nothing, and again later. */
  settle<B extends Binding>({ binding, history, ...hostOutcome }: TurnEnding<B>): Settlement<B> {
    const attempt = this.#attempt;
    if (!attempt.sent) return { binding: binding ?? null };
    const { thread, plan } = attempt.sent;
    const outcome = attempt.watch.outcome(hostOutcome);
    const { replaceable } = this.#options;
    const settlement = addon().settleTurn({ binding, plan, outcome, history, replaceable });
    attempt.outcome = outcome;
    attempt.nextRetry = settlement.retry;
    if (outcome.turnId) this.#accepted ??= { threadId: thread.id, turnId: outcome.turnId };
    return settlement;
  }

  /** Begins another attempt, if the last settlement asked for one. */
  nextAttempt(): boolean {
    const { nextRetry } = this.#attempt;
    if (nextRetry) this.#attempt = newAttempt(nextRetry);
    return nextRetry !== undefined;
  }

  /** The texts of the answer, after what the user must be told. A silent answer stays silent. */
  withNotice(texts: readonly string[]): string[] {
    const { sent } = this.#attempt;
    const notice = sent && noticeOf(sent.plan);
    if (!notice) return [...texts];
    const spoken = addon().continuityMessages(texts.map((content) => ({ role: "assistant", content })));
    return spoken.length > 0 ? [notice, ...texts] : [...texts];
  }

  /** Whether Codex accepted a settled attempt. OpenClaw has then stored the request, and must not store it again. */
  get accepted(): boolean {
    return this.#accepted !== undefined;
  }

  /** The outcome that this attempt was last settled with. */
  get outcome(): Outcome | undefined {
    return this.#attempt.outcome;
  }

  /** Codex's last report on the planned thread, for the `usage` option of its next turn. */
  get usage(): Usage | undefined {
    const { sent, watch } = this.#attempt;
    return sent && watch.usage(sent.thread.id);
  }

  /** For the `lastRun` option of the conversation's next turn. There is none without a `runId`. */
  get lastRun(): LastRun | undefined {
    const run = this.#run();
    if (!run || !this.#accepted) return run;
    const { threadId, turnId } = this.#accepted;
    return JSON.parse(turnRules().acceptedRun(JSON.stringify(run), threadId, turnId));
  }

  /** OpenClaw returns the binding that it wrote, but writes none for a transient thread. */
  #openThreadOf(hostThread: HostThread): OpenThread {
    const { decided } = this.#attempt;
    const binding = decided?.decision.action === "transient" ? decided.binding : hostThread;
    return { thread: threadOf(hostThread, binding), binding };
  }

  #run(): LastRun | undefined {
    const { runId, lastRun = null, prompt } = this.#options;
    if (runId === undefined) return undefined;
    return JSON.parse(turnRules().runAfter(JSON.stringify(lastRun), runId, prompt));
  }

  async #prepare(thread: Thread, binding?: Binding | null): Promise<Plan> {
    const options = this.#options;
    const attempt = this.#attempt;
    const budget = budgetOf(options, thread, attempt.watch.usage(thread.id) ?? options.usage);
    const basis = JSON.stringify([
      thread,
      budget,
      binding?.threadId,
      binding?.coverage,
      binding?.contextEngine,
    ]);
    if (attempt.prepared?.basis === basis) return attempt.prepared.plan;

    const idempotencyKey = options.request?.idempotencyKey ?? this.#run()?.requestKey;
    const request = { ...options.request, idempotencyKey };
    const input = { ...planOptionsOf(options), thread, binding, budget, request, retry: attempt.retry };
    const plan = await addon().planTurnAsync(input, options.signal);
    if (options === this.#options) attempt.prepared = { plan, basis };
    return plan;
  }
}

function isAttached({ binding, dynamicTools }: TurnQuestion): boolean {
  if (!binding) return false;
  const hasHadTurn = Boolean(binding.dynamicToolsFingerprint ?? binding.contextEngine ?? binding.coverage);
  return turnRules().isAttached(awaitsAttachment(binding), dynamicTools !== undefined, hasHadTurn);
}
