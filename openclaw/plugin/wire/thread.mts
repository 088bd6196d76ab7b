import type { Calls } from "./calls.mjs";
import type { Params, RpcError, Tool } from "./rpc.mjs";

const SESSION_SEARCH_TOOL = "sessions_search";
const EVERY_TURN = 1_000_000;

/** What one connection has shown of a thread. */
export class WireThread {
  readonly id: string;
  readonly #calls: Calls;

  /** How it came to be, until it has had a turn. A `forked` thread was given its history by the host. */
  origin?: "started" | "forked";
  /** The host opened it without Codex's own tools, as it does for a restricted turn. */
  restricted?: boolean;
  /** Codex keeps nothing of it on disk, and neither do we. */
  ephemeral = false;
  /** The host's tool for searching sessions, if the thread was started with it. */
  searchTool?: string;
  instructions = "";
  /** The turn that ran last in place of one that overflowed, which the host knows by the first one's id. */
  alias?: { hostTurnId: string; codexTurnId: string };
  /** The instructions that the host injected last, which emptying drops. */
  #policy?: Params;

  constructor(id: string, calls: Calls) {
    this.id = id;
    this.#calls = calls;
  }

  /** Takes note of a `thread/start`, `thread/fork` or `thread/resume`. */
  opened(method: string, { config, developerInstructions, dynamicTools, ephemeral }: Params): void {
    if (method === "thread/start") this.origin = "started";
    if (method === "thread/fork") this.origin = "forked";
    const hasCodeMode = config?.["features.code_mode"];
    if (typeof hasCodeMode === "boolean") this.restricted = !hasCodeMode;
    if (ephemeral) this.ephemeral = true;
    if (dynamicTools?.some(isSessionSearch)) this.searchTool = SESSION_SEARCH_TOOL;
    this.instructions = developerInstructions ?? this.instructions;
  }

  /** Takes note of a `thread/inject_items`. */
  injected(params: Params): void {
    if (params.items?.every((item) => item.role === "developer")) this.#policy = params;
    else if (this.origin) this.origin = "forked";
  }

  /** Codex's id for a turn that the host knows by `hostTurnId`. */
  codexTurnId(hostTurnId: string): string {
    return this.alias?.hostTurnId === hostTurnId ? this.alias.codexTurnId : hostTurnId;
  }

  /** Takes back every turn and keeps the id, so that the host's binding stays true. Codex may refuse. */
  async empty(firstTurnId: string): Promise<RpcError | undefined> {
    const threadId = this.id;
    let { error } = await this.#calls.call("thread/revert", { threadId, beforeTurnId: firstTurnId });
    // Where Codex has both methods, rolling back leaves stale context behind.
    if (error && isUnknownMethod(error)) {
      ({ error } = await this.#calls.call("thread/rollback", { threadId, numTurns: EVERY_TURN }));
    }
    if (!error && this.#policy) await this.#calls.call("thread/inject_items", this.#policy);
    return error;
  }
}

const isSessionSearch = ({ name, tools }: Tool): boolean =>
  name === SESSION_SEARCH_TOOL || (tools?.some(isSessionSearch) ?? false);

const isUnknownMethod = ({ code, message }: RpcError): boolean =>
  code === -32601 || message.includes("unknown variant");
