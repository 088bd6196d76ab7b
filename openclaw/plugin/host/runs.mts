// Whose turn it is. Nothing on the wire names a conversation, so the host's hooks and one event are joined.
import { randomUUID } from "node:crypto";
import type { Engine, Message } from "codex-continuity";
import { RecentMap } from "../../adapter/recent-map.mjs";
import type { AgentEvent, PromptEvent, RunContext, Session } from "./api.mjs";

/** What the hooks have shown of one attempt at a request. */
export interface Attempt {
  /** The prompt at each build, with inbound context and perhaps the host's envelope. */
  prompts: string[];
  /** The history that came with the last build: a tail on some releases, and empty on others. */
  messages?: readonly Message[];
  /** The request as it is stored. */
  storedRequest?: string;
  requestKey?: string;
  windowTokens?: number;
  engine?: Engine;
  /** How far the turn is known to have come. `unannounced` is a turn on the pipe that seemed to be this one. */
  progress?: "announced" | "unannounced" | "on the pipe";
  /** Runs once the host has stored the turn. */
  confirm?(): Promise<void>;
}

/** One request of one conversation. */
export interface Run extends Session {
  runId: string;
  /** The same for two runs only if the host runs one request again. */
  requestId: string;
  trigger?: string;
  /** The bare request. OpenClaw does not tell it for a conversation that is locked to its model. */
  request?: string;
  /** None between attempts. */
  attempt?: Attempt;
}

/** A turn that the host is about to write. There is no `run` if the hooks were silent or ambiguous. */
export interface Announcement {
  sessionKey?: string;
  run?: Run;
}

const REMEMBERED_RUNS = 500;

/** Up to 2026.6.35, the host's own retry after an overflow is announced only by the second. */
const ANNOUNCING_PHASES = new Set(["turn_starting", "thread_ready_retry"]);

export class Runs {
  readonly #runs = new RecentMap<Run, Run>(REMEMBERED_RUNS);
  readonly #announced = new RecentMap<string, Announcement>(REMEMBERED_RUNS);

  /** `before_model_resolve`. */
  begin(request: string, context: RunContext): void {
    const earlier = this.#find(context);
    if (earlier) this.#runs.delete(earlier);
    const run = this.#add(context);
    if (run) Object.assign(run, { request, attempt: { prompts: [] } });
  }

  /** The engine runs before the prompt is built, and a conversation runs one request at a time. */
  assembled(sessionId: string | undefined, engine: Engine): void {
    const run = [...this.#runs.keys()].findLast((each) => each.sessionId === sessionId);
    if (run) (run.attempt ??= { prompts: [] }).engine = engine;
  }

  /** `before_prompt_build`, which may come several times in an attempt. */
  built(event: PromptEvent, context: RunContext): void {
    const run = this.#find(context) ?? this.#add(context);
    if (!run) return;
    const attempt = (run.attempt ??= { prompts: [] });
    run.sessionId = context.sessionId ?? run.sessionId;
    attempt.prompts.push(event.prompt);
    attempt.messages = event.messages?.slice();
    attempt.storedRequest = event.currentUserMessage;
    attempt.requestKey = event.currentUserMessageId;
    attempt.windowTokens = context.contextTokenBudget;
  }

  /** An event of the Codex bridge's lifecycle. */
  announce({ runId, sessionKey, data: { phase = "", threadId } }: AgentEvent): void {
    if (!threadId || !ANNOUNCING_PHASES.has(phase)) return;
    // Without a session key, a run that has ended may be another conversation's with the same id.
    const isOfSession = (run: Run): boolean =>
      sessionKey && run.sessionKey ? run.sessionKey === sessionKey : run.attempt !== undefined;
    const candidates = [...this.#runs.keys()].filter((run) => run.runId === runId && isOfSession(run));
    const run = candidates.length === 1 ? candidates[0] : undefined;
    if (run) (run.attempt ??= { prompts: [] }).progress ??= "announced";
    this.#announced.set(threadId, { sessionKey: run?.sessionKey ?? sessionKey, run });
  }

  /** Uses up the announcement for a `turn/start` whose input is `text`. */
  take(threadId: string, text: string): Announcement | undefined {
    const announcement = this.#announced.get(threadId);
    this.#announced.delete(threadId);
    if (announcement?.run?.attempt) announcement.run.attempt.progress = "on the pipe";
    if (!announcement) this.#suspect(text);
    return announcement;
  }

  /** `agent_end`. It gives the attempt that has ended, and forgets its messages. */
  end(context: RunContext): { run: Run; attempt: Attempt } | undefined {
    const run = this.#find(context);
    if (!run?.attempt) return undefined;
    const { attempt } = run;
    run.attempt = undefined;
    // Without `before_model_resolve`, nothing else would tell the next request from this one.
    if (run.request === undefined) this.#runs.delete(run);
    for (const [threadId, each] of this.#announced) if (each.run === run) this.#announced.delete(threadId);
    return { run, attempt };
  }

  /** Words are no proof of whose turn it is, but they are enough to warn that the event has gone missing. */
  #suspect(text: string): void {
    for (const { attempt } of this.#runs.keys()) {
      const prompt = attempt?.prompts.at(-1);
      if (attempt && prompt && text.includes(prompt)) attempt.progress ??= "unannounced";
    }
  }

  #find({ runId, sessionId, sessionKey }: RunContext): Run | undefined {
    const isOfSession = (run: Run): boolean =>
      sessionKey && run.sessionKey === sessionKey ? true : run.sessionId === sessionId;
    return [...this.#runs.keys()].findLast((run) => run.runId === runId && isOfSession(run));
  }

  #add({ runId, agentId, sessionKey, sessionId, trigger }: RunContext): Run | undefined {
    if (!runId) return undefined;
    // Some callers give every turn the session's id for its run id.
    const requestId = runId === sessionId ? randomUUID() : runId;
    const run = { runId, requestId, agentId, sessionKey, sessionId, trigger };
    this.#runs.set(run, run);
    return run;
  }
}
