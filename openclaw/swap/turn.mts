// The other two calls: planning and settling on an open thread.
import {
  planTurnAsync,
  settleTurn,
  type ContinuityError,
  type Decision,
  type History,
  type Message,
  type Outcome,
  type Plan,
  type Settlement,
  type Thread,
} from "codex-continuity";
import { maskPatternsOf, textOf, threadOf, watchTurn } from "../adapter.mjs";
import { budgetOf } from "./budget.mjs";
import type { Started } from "./host.mjs";
import { decisionFor, type Opening } from "./opening.mjs";

export interface PlanRequest {
  prompt: string;
  /** What the host will put around the planned text. */
  hostText: string;
  history: History;
  assembly?: readonly Message[];
  tokensPerAttachment?: number;
}

/** There is no plan if planning threw, and `failure` then says why. */
interface Planned {
  thread: Thread;
  plan?: Plan;
  failure?: { code: string; message: string };
}

export interface Ending extends Planned, Omit<Settlement, "failure"> {
  decision: Decision;
  outcome: Outcome;
  /** Why the binding could not be stored. The next turn then sends more than it need. */
  storeError?: string;
}

/** An attempt whose thread is open. */
export class OpenTurn {
  readonly #opening: Opening;
  readonly #stopWatching: () => Outcome;
  #planned?: Planned;

  constructor(opening: Opening) {
    this.#opening = opening;
    this.#stopWatching = watchTurn(opening.started.client, opening.started.thread.threadId);
  }

  get started(): Started {
    return this.#opening.started;
  }

  /** The last plan made is the one that is settled. */
  async plan({ prompt, hostText, history, assembly, tokensPerAttachment }: PlanRequest): Promise<Plan> {
    const { attempt, conversation, bindings, started, question } = this.#opening;
    const binding = await bindings.read();
    const thread = threadOf(started.thread, binding);
    try {
      const plan = await planTurnAsync({
        thread,
        binding,
        history,
        prompt,
        request: { idempotencyKey: conversation.requestKey },
        engine: question.engine && { ...question.engine, messages: assembly },
        budget: { ...budgetOf(this.#opening, thread, hostText), tokensPerAttachment },
        retry: attempt.overflow?.retry,
        maskPatterns: maskPatternsOf(attempt.params.config),
      });
      this.#planned = { thread, plan };
      return plan;
    } catch (error) {
      const { code, message } = error as ContinuityError;
      this.#planned = { thread, failure: { code, message } };
      throw error;
    }
  }

  textOf(plan: Plan): string {
    return textOf(plan, this.#opening.settings.onUnavailable);
  }

  /** Call it once, however the attempt ended. There is no ending if planning never began. */
  async settle({ error, answered }: Outcome): Promise<Ending | undefined> {
    const seen = this.#stopWatching();
    if (!this.#planned) return undefined;
    const { conversation, bindings } = this.#opening;
    const { thread, plan } = this.#planned;
    const outcome = { ...seen, error: seen.error ?? error, answered };
    const binding = (await bindings.read()) ?? null;
    // Without a plan, storing the binding as it was read still withdraws the host's early epoch.
    const settlement = plan
      ? settleTurn({ binding, plan, outcome, replaceable: conversation.replaceable })
      : { binding };
    const storeError = await bindings.store(thread.id, settlement.binding).then(() => undefined, String);
    return {
      ...this.#planned,
      ...settlement,
      decision: decisionFor(this.#opening, thread),
      outcome,
      storeError,
    };
  }
}
