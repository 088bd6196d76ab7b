// A turn whose conversation is known: it is planned, settled, and after an overflow planned again.
import type { Failure, History, Settlement, Thread } from "codex-continuity";
import { ContinuityTurn, type TurnOptions } from "../../adapter.mjs";
import type { Histories, Reading } from "../host/history.mjs";
import type { Records } from "../records.mjs";
import { textOfInput, type InputPart, type Rpc, type RpcError } from "../wire/rpc.mjs";
import type { Ending } from "../wire/turn.mjs";
import { fill, type Filling, type Original } from "./filling.mjs";
import { readHostInput, type HostInput } from "./host-input.mjs";
import { Ledger } from "./ledger.mjs";
import { isBackground, optionsOf, type Arrival } from "./options.mjs";
import { logTurn, summaryOf, type Cause } from "./report.mjs";

export interface Stores {
  records: Records;
  histories: Histories;
}

interface Sent {
  filling: Filling;
  opened: Thread["opened"];
}

/** It avoids the words by which OpenClaw knows an overflow, since OpenClaw would then say "try again". */
const ACTION_RAN =
  "This turn was stopped because the conversation became too big for the model, after an action had already run. " +
  "It was not repeated. Check what was done before you ask again.";

const NOT_EMPTIED: Failure = {
  code: "THREAD_NOT_REPLACEABLE",
  message: "The thread is full, and could not be emptied. Send /compact or /new.",
};

export class ConversationTurn {
  readonly #arrival: Arrival;
  readonly #histories: Histories;
  readonly #ledger: Ledger;
  readonly #readFailed: boolean;
  readonly #hostInput: HostInput;
  readonly #options: TurnOptions;
  readonly #turn: ContinuityTurn;

  #cause: Cause;
  #sent?: Sent;
  #retries = 0;
  #failure?: Failure;
  #received = false;
  /** How the running attempt's `turn/start` was rejected, or `"abandoned"` once a retry was given up. */
  #rejection?: RpcError | "abandoned";

  private constructor(arrival: Arrival, histories: Histories, ledger: Ledger, { history, failed }: Reading) {
    const { run, attempt, params } = arrival;
    const { thread: record, conversation } = ledger;
    this.#arrival = arrival;
    this.#histories = histories;
    this.#ledger = ledger;
    this.#readFailed = failed === true;
    this.#hostInput = readHostInput(textOfInput(params.input ?? []), run, attempt);
    this.#options = optionsOf(arrival, { hostInput: this.#hostInput, history, record, conversation });
    this.#turn = new ContinuityTurn(this.#options);
    this.#cause = record.restricted ? "restricted" : record.coverage ? "resumed" : record.origin;
  }

  static async open(arrival: Arrival, { records, histories }: Stores): Promise<ConversationTurn> {
    const { host, run, attempt } = arrival;
    const ledger = await Ledger.open(records, arrival);
    const reading = await histories.forTurn(host, run, attempt.messages, ledger.expectsMessages);
    return new ConversationTurn(arrival, histories, ledger, reading);
  }

  /** What the user must be told of the plan. */
  get notice(): string | undefined {
    return this.#sent?.filling.notice;
  }

  /** The input for `turn/start`. */
  async plan(): Promise<InputPart[]> {
    const ledger = this.#ledger;
    const isRewound = this.#isRewound();
    if (isRewound || ledger.thread.takenBack || ledger.thread.emptying) {
      this.#cause = "rewound";
      if (await this.#refill(() => true)) return this.#sent!.filling.input;
      this.#cause = "keptRewound";
      // Coverage of another course of the conversation is of no use, so the thread is taken as it is for now.
      if (isRewound) ledger.setThread({ takenBack: true, coverage: undefined });
    }
    this.#sent = await (this.#needsHostEnvelope() ? this.#planBesideHost() : this.#planOn(ledger.opened));
    if (!ledger.thread.coverage) {
      ledger.setThread({});
      ledger.setConversation({});
    }
    return this.#sent.filling.input;
  }

  observe(notification: Rpc): void {
    const { method = "", params } = notification;
    const milestone = this.#turn.observe({ method, params: this.#asPlanned(params) });
    if (milestone === "receipt") this.#settle();
  }

  /** Settles a failed attempt, and prepares another if it overflowed and may be repeated. */
  async recover(rejection: RpcError | undefined, mayRetry: () => boolean): Promise<Ending> {
    this.#rejection = rejection;
    this.#failure = this.#settle()?.failure;
    if (this.#failure?.code === "OVERFLOW_AFTER_ACTION") return { action: "report", message: ACTION_RAN };
    if (!mayRetry() || !this.#turn.nextAttempt()) return { action: "report" };
    this.#rejection = "abandoned";
    if (!(await this.#refill(mayRetry))) {
      if (mayRetry()) this.#failure = NOT_EMPTIED;
      return { action: "report" };
    }
    this.#cause = "overflowed";
    this.#rejection = undefined;
    this.#retries += 1;
    return { action: "retry", input: this.#sent!.filling.input };
  }

  async end(): Promise<void> {
    if (!this.#sent) return;
    const { filling, opened } = this.#sent;
    this.#settle();
    const received = this.#received;
    const report = { cause: this.#cause, opened, plan: filling.plan, received, retries: this.#retries };
    const failure = this.#failure;
    if (!isBackground(this.#arrival.run))
      this.#ledger.setConversation({ lastTurn: summaryOf({ ...report, failure }) });
    await this.#ledger.flush();
    logTurn(this.#arrival, { ...report, failure, storeError: this.#ledger.storeError });
  }

  /** Settles once more, against what the host has really stored. Only that can later be seen to be taken back. */
  async confirm(): Promise<void> {
    const { host, run, thread } = this.#arrival;
    const { answered, turnId } = this.#turn.outcome ?? {};
    // The turn is settled as stored already, and a read of a long transcript would delay the reply.
    if (answered && this.#histories.hasStoredAnswer(thread.id, turnId)) return;
    const history = await this.#histories.newest(host, run);
    if (history && (await this.#ledger.isCurrent())) this.#settle(history);
    await this.#ledger.flush();
  }

  #isRewound(): boolean {
    if (!this.#ledger.thread.coverage) return false;
    // The host has made its own decision on the engine and the tools.
    this.#turn.update({ engine: undefined, request: { ...this.#options.request, background: false } });
    const decision = this.#turn.decide({ binding: this.#ledger.binding(), attached: false });
    return decision.action !== "resume" && decision.code === "rewound";
  }

  /** Plans for an empty thread, and only then empties it. Says whether that was done. */
  async #refill(stillWanted: () => boolean): Promise<boolean> {
    if (!this.#isReplaceable() || this.#readFailed) return false;
    if (this.#lacksHistory() && this.#hostInput.envelope) return false;
    const ledger = this.#ledger;
    const before = ledger.thread;
    const sent = await this.#planOn("started");
    if (sent.filling.plan.kind === "unavailable" || !stillWanted()) return false;

    // From here on a crash must find a record that claims nothing.
    ledger.setThread({ coverage: undefined, usage: undefined, takenBack: undefined, emptying: true });
    await ledger.flush();
    const refusal = before.firstTurnId && (await this.#arrival.thread.empty(before.firstTurnId));
    // After an emptying that was not confirmed, a refusal means that the first turn is gone already.
    if (refusal && !before.emptying) {
      ledger.setThread({ ...before, emptying: undefined });
      return false;
    }
    ledger.setThread({ firstTurnId: undefined, emptying: undefined });
    this.#sent = sent;
    return true;
  }

  #isReplaceable(): boolean {
    const { host, run } = this.#arrival;
    return this.#ledger.thread.origin === "started" && !host.mustKeepThread(run);
  }

  #lacksHistory(): boolean {
    const { history, engine } = this.#options;
    if (engine?.messages?.length) return false;
    return "unavailable" in history || (Array.isArray(history) && history.length === 0);
  }

  /** Whether the host's envelope has something that we cannot send ourselves. */
  #needsHostEnvelope(): boolean {
    const { host, attempt, origin } = this.#arrival;
    if (!this.#hostInput.envelope) return false;
    const lacksAssembly = host.engineId !== undefined && !attempt.engine;
    return origin === "forked" || this.#lacksHistory() || lacksAssembly;
  }

  /** The host's envelope gives a new thread its history. Any other thread gets ours too, so that it has no hole. */
  async #planBesideHost(): Promise<Sent> {
    const { origin, params } = this.#arrival;
    const { input = [] } = params;
    const options = { ...this.#options, input: textOfInput(input) };
    return this.#planOn(origin ? "forked" : this.#ledger.opened, options, { input });
  }

  async #planOn(opened: Thread["opened"], options = this.#options, original?: Original): Promise<Sent> {
    const { thread, params, attempt } = this.#arrival;
    const binding = this.#ledger.binding(attempt.engine, opened === "resumed" ? undefined : {});
    original ??= { input: params.input ?? [], ...this.#hostInput };
    const target = { thread: { id: thread.id, opened, restricted: this.#ledger.thread.restricted }, binding };
    const filling = await fill(this.#turn, options, target, original);
    return { filling, opened };
  }

  /** Documents and appended hook text are added after planning, so their receipt is handed on as that of the plan. */
  #asPlanned(params: Rpc["params"]): unknown {
    const { item } = params ?? {};
    const { input = [], text } = this.#sent?.filling ?? {};
    if (item?.type !== "userMessage" || textOfInput(item.content ?? []) !== textOfInput(input)) return params;
    return { ...params, item: { ...item, content: [{ type: "text", text }] } };
  }

  #settle(history?: History): Settlement | undefined {
    if (this.#rejection === "abandoned") return undefined;
    const turn = this.#turn;
    const binding = this.#ledger.binding(this.#arrival.attempt.engine);
    const settlement = turn.settle({ binding, history, error: this.#rejection });
    const { turnId, received, error, answered } = turn.outcome ?? {};
    // After an overflow, the usage that Codex reports is made up.
    this.#ledger.settled({
      coverage: settlement.binding?.coverage,
      turnId,
      usage: error ? undefined : turn.usage,
    });
    if (received !== undefined && !this.#received) this.#ledger.received(turn.lastRun);
    if (answered || (received !== undefined && !this.#lacksHistory())) this.#ledger.sawMessages();
    this.#received ||= received !== undefined;
    return settlement;
  }
}
