// What the wire asks of an announced turn. Whatever goes wrong in here, the turn runs as the host wrote it.
import type { Host } from "../host/host.mjs";
import { UNKNOWN_RUN, inWords, problemOf, type Problem } from "../problems.mjs";
import type { Rpc, RpcError } from "../wire/rpc.mjs";
import type { Ending, Guide, Start } from "../wire/turn.mjs";
import { ConversationTurn, type Stores } from "./conversation-turn.mjs";
import type { Arrival } from "./options.mjs";

/** The turn's conversation, as far as it is known, and the ways to report on it. */
export interface Surroundings {
  host: Host;
  /** Missing if we cannot tell whose turn it is. */
  arrival?: Arrival;
  stores: Stores;
  problemInSetup?: Problem;
  /** Whether a person reads the answer. A notice would spoil one that a program reads. */
  isForPerson: boolean;
  report(problem?: Problem): void;
  takeNotice(): string | undefined;
}

export class TurnGuide implements Guide {
  readonly #surroundings: Surroundings;
  #turn?: ConversationTurn;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  async start(): Promise<Start> {
    const { arrival, stores, problemInSetup, report } = this.#surroundings;
    // Without its grants, the plugin gets only some of the hooks.
    if (problemInSetup && arrival?.run.request === undefined) return this.#unprotected(problemInSetup);
    if (!arrival) return this.#unprotected(UNKNOWN_RUN);
    try {
      const turn = await ConversationTurn.open(arrival, stores);
      const input = await turn.plan();
      this.#turn = turn;
      report();
      return { action: "send", input };
    } catch (error) {
      this.#warn(error);
      const { code, message } = error as Error & { code?: string };
      return code === "HISTORY_UNAVAILABLE"
        ? { action: "refuse", message }
        : this.#unprotected(problemOf(error));
    }
  }

  observe(notification: Rpc): void {
    try {
      this.#turn?.observe(notification);
    } catch (error) {
      this.#warn(error);
    }
  }

  async recover({ rejection, mayRetry }: { rejection?: RpcError; mayRetry(): boolean }): Promise<Ending> {
    const ending = await this.#turn?.recover(rejection, mayRetry).catch((error) => this.#warn(error));
    return ending ?? { action: "report" };
  }

  end(): void {
    const turn = this.#turn;
    const { arrival } = this.#surroundings;
    if (!turn || !arrival) return;
    const ended = turn.end().catch((error) => this.#warn(error));
    arrival.attempt.confirm = () => ended.then(() => turn.confirm()).catch((error) => this.#warn(error));
  }

  takeNotice(): string | undefined {
    const { isForPerson, takeNotice } = this.#surroundings;
    return isForPerson ? (this.#turn?.notice ?? takeNotice()) : undefined;
  }

  #unprotected(problem: Problem): Start {
    const { host, report } = this.#surroundings;
    report(problem);
    if (host.settings.onUnavailable !== "fail") return { action: "pass" };
    return { action: "refuse", message: refusalFor(problem) };
  }

  #warn(error: unknown): undefined {
    this.#surroundings.host.log.warn(`codex-continuity failed: ${error}`);
  }
}

export const refusalFor = (problem: Problem): string =>
  `This turn was not sent. It would have run without codex-continuity, because ${inWords(problem)}`;
