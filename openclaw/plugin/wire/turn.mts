// One turn of the host's on the wire: it waits for its plan, runs, and may run again after an overflow.
import type { Calls } from "./calls.mjs";
import { carriesAnswer, withNotice } from "./notice.mjs";
import type { Pipe } from "./pipe.mjs";
import { bytesOf, lineOf, type InputPart, type Line, type Rpc, type RpcError } from "./rpc.mjs";
import type { WireThread } from "./thread.mjs";

/** What to do with the host's `turn/start`. */
export type Start =
  { action: "send"; input: InputPart[] } | { action: "pass" } | { action: "refuse"; message: string };

/** What to do with an attempt that has ended. */
export type Ending = { action: "retry"; input: InputPart[] } | { action: "report"; message?: string };

/** Decides what a turn sends, and records what came of it. None of its methods throws or rejects. */
export interface Guide {
  start(): Promise<Start>;
  /** Gets each notification for the thread, with the turn id that the host knows. */
  observe(notification: Rpc): void;
  /** The attempt failed, perhaps by a rejected `turn/start`. The host has not heard of it yet. */
  recover(failure: { rejection?: RpcError; mayRetry(): boolean }): Promise<Ending>;
  /** The turn is over, however it went. */
  end(): void;
  /** What the user must read before the answer, if anything. */
  takeNotice(): string | undefined;
}

/** What a turn needs of its connection. */
export interface Link extends Pipe {
  calls: Calls;
  /** Routes a line of the host's that had to wait. */
  resend(line: Line): void;
  /** The turn wants no more lines. */
  leave(): void;
}

/**
 * - `planning`: Codex has not seen the turn. The host's lines for the thread wait.
 * - `running`: lines pass both ways.
 * - `failing`: Codex has begun to report a failure, which is held back. The host's lines wait.
 * - `recovering`: the attempt has ended, and the thread is perhaps being emptied. Both sides wait.
 * - `restarting`: the retry was sent. The host's lines wait until there is a turn to interrupt or steer.
 */
type Phase = "planning" | "running" | "failing" | "recovering" | "restarting" | "over";

/** If the line that ends one of these phases never comes, the host gets what was held back. */
const LONGEST_MS: Partial<Record<Phase, number>> = { failing: 10_000, restarting: 60_000 };
const INVALID_REQUEST = -32600;

export class WireTurn {
  readonly #request: Line;
  readonly #thread: WireThread;
  readonly #guide: Guide;
  readonly #link: Link;

  #phase: Phase = "planning";
  /** A turn that runs as the host wrote it is followed only for its notice. */
  #guided = false;
  #waitingFromHost: Line[] = [];
  #heldFromCodex: Line[] = [];
  /** Those that came while the plan was being made, which knows nothing of them. */
  #compactions: Line[] = [];
  #holdTimer?: NodeJS.Timeout;
  /** The id of the first attempt that Codex accepted, which is the only one that the host knows. */
  #hostTurnId?: string;
  /** The host has interrupted or steered the turn, so that running it again would not be the same. */
  #disturbed = false;
  /** The host has seen a request go in, and must not see the retry's. */
  #repeatsRequest = false;
  #notice?: string;

  constructor(request: Line, thread: WireThread, guide: Guide, link: Link) {
    this.#request = request;
    this.#thread = thread;
    this.#guide = guide;
    this.#link = link;
  }

  /** Whether the guide is told of what Codex does now. */
  get observes(): boolean {
    return this.#guided;
  }

  async start(): Promise<void> {
    const start = await this.#guide.start();
    if (this.#phase === "over") return;
    if (start.action === "refuse") {
      const error = { code: INVALID_REQUEST, message: start.message };
      this.#link.toHost(bytesOf({ id: this.#request.message.id, error }));
      return this.finish();
    }
    this.#guided = start.action === "send";
    for (const { message } of this.#compactions) this.#guide.observe(message);
    this.#sendAsHost(start.action === "send" ? start.input : undefined);
  }

  /** Whether a line of the host's for this thread must wait. If so, it comes back through `resend`. */
  detains(line: Line): boolean {
    const { method } = line.message;
    const passes = this.#phase === "running";
    // Steering that waits is given to the retry. Steering that went to the failed attempt would be lost.
    if (method === "turn/interrupt" || (method === "turn/steer" && passes)) this.#disturbed = true;
    if (!passes) this.#waitingFromHost.push(line);
    return !passes;
  }

  /** Takes a notification or a request of Codex's for this thread. */
  fromCodex(line: Line): void {
    const { id, method, params } = line.message;
    if (this.#phase === "restarting" && method === "turn/started") return this.#restarted(params?.turn?.id);
    if (this.#phase === "planning" && params?.item?.type === "contextCompaction")
      this.#compactions.push(line);
    if (id !== undefined || this.#phase === "planning") return this.#link.toHost(line.bytes);
    if (this.#phase === "recovering" || this.#phase === "restarting")
      return void this.#heldFromCodex.push(line);

    if (method === "turn/started") this.#hostTurnId ??= params?.turn?.id;
    this.#guide.observe(line.message);
    if (this.#repeatsRequest && params?.item?.type === "userMessage") {
      this.#repeatsRequest = method !== "item/completed";
      return;
    }
    if (this.#mayHold() && beginsFailure(line.message)) this.#enter("failing");
    if (this.#phase === "failing") this.#heldFromCodex.push(line);
    else this.#link.toHost(this.#noticed(line));

    if (method !== "turn/completed" || params?.turn?.id !== this.#hostTurnId) return;
    if (this.#phase === "failing") void this.#recover();
    else this.finish();
  }

  /** Ends the turn, and lets go of all that was held back. */
  finish(): void {
    if (this.#phase === "over") return;
    this.#link.leave();
    this.#guide.end();
    for (const line of this.#heldFromCodex.splice(0)) this.#link.toHost(line.bytes);
    this.#enter("over");
  }

  #enter(phase: Phase): void {
    this.#phase = phase;
    clearTimeout(this.#holdTimer);
    const longest = LONGEST_MS[phase];
    if (longest) this.#holdTimer = setTimeout(() => this.finish(), longest).unref();
    if (phase !== "running" && phase !== "over") return;
    for (const line of this.#waitingFromHost.splice(0)) this.#link.resend(line);
  }

  #mayHold(): boolean {
    return this.#guided && this.#phase === "running" && this.#hostTurnId !== undefined;
  }

  /** Sends the turn under the host's own request id. With the host's own input, that is its very line. */
  #sendAsHost(input?: InputPart[]): void {
    const { bytes, message } = this.#request;
    this.#link.calls.intercept(message.id!, (reply) => {
      const { result, error } = reply.message;
      if (error && this.#phase !== "over") {
        this.#heldFromCodex.push(reply);
        return void this.#recover(error);
      }
      this.#hostTurnId = result?.turn?.id;
      this.#link.toHost(reply.bytes);
    });
    const isUnchanged = !input || input === message.params?.input;
    this.#link.toCodex(isUnchanged ? bytes : bytesOf({ ...message, params: { ...message.params, input } }));
    this.#enter("running");
  }

  async #recover(rejection?: RpcError): Promise<void> {
    this.#enter("recovering");
    const mayRetry = (): boolean => !this.#disturbed && this.#phase === "recovering";
    const ending = await this.#guide.recover({ rejection, mayRetry });
    if (ending.action === "report" && ending.message) this.#reword(ending.message);
    if (ending.action === "report" || !mayRetry()) return this.finish();
    if (this.#hostTurnId !== undefined) return this.#sendUnseen(ending.input);
    this.#heldFromCodex = [];
    this.#sendAsHost(ending.input);
  }

  /** Sends a retry of a turn that the host believes to be running still. */
  #sendUnseen(input: InputPart[]): void {
    const { calls, toCodex } = this.#link;
    const id = calls.newId();
    calls.intercept(id, ({ message }) => {
      if (message.error) this.finish();
    });
    this.#enter("restarting");
    toCodex(bytesOf({ id, method: "turn/start", params: { ...this.#request.message.params, input } }));
  }

  #restarted(codexTurnId = ""): void {
    const hostTurnId = this.#hostTurnId!;
    this.#thread.alias = { hostTurnId, codexTurnId };
    this.#guide.observe({
      method: "turn/started",
      params: { threadId: this.#thread.id, turn: { id: hostTurnId } },
    });
    this.#heldFromCodex = [];
    this.#repeatsRequest = true;
    this.#enter("running");
  }

  /** Gives the held failure another message. OpenClaw has words of its own for a code that it knows. */
  #reword(message: string): void {
    const error = { message, codexErrorInfo: "other", additionalDetails: null };
    this.#heldFromCodex = this.#heldFromCodex.map((line) => {
      const { method, params } = line.message;
      if (method === "error") return lineOf({ method, params: { ...params, error } });
      if (method !== "turn/completed") return line;
      return lineOf({ method, params: { ...params, turn: { ...params?.turn, error } } });
    });
  }

  #noticed(line: Line): Buffer {
    if (!carriesAnswer(line)) return line.bytes;
    this.#notice ??= this.#guide.takeNotice();
    return this.#notice ? withNotice(line, this.#notice) : line.bytes;
  }
}

function beginsFailure({ method, params }: Rpc): boolean {
  if (method === "error") return !params?.willRetry;
  if (method === "turn/completed") return Boolean(params?.turn?.error);
  return method === "thread/status/changed" && params?.status?.type === "systemError";
}
