// The three calls, for one attempt.
import path from "node:path";
import {
  checkBinding,
  decideThread,
  planTurnAsync,
  settleTurn,
  type DecideInput,
  type Decision,
  type History,
  type Message,
  type Outcome,
  type Plan,
  type Settlement,
  type Thread,
} from "codex-continuity";
import { explainTurn } from "../../cli/explanation.mjs";
import {
  CoveredBindings,
  engineOf,
  maskPatternsOf,
  textOf,
  threadOf,
  watchTurn,
  type HostBindings,
  type HostThread,
} from "../adapter.mjs";
import type { Attempt } from "./attempt.mjs";
import type { CommonHost, Startup, Started } from "./host.mjs";
import { settingsOf, type Settings } from "./settings.mjs";
import { rememberTurn, swapState } from "./state.mjs";

/** OpenClaw's estimate for an image, and Codex's for text. */
export const TOKENS_PER_IMAGE = 2000;
const BYTES_PER_TOKEN = 4;

/** A conversation, as one release keeps it. */
export interface Conversation<H extends History = History> {
  bindings: HostBindings;
  /** May be no more than the tail that the host has already read. */
  recentHistory: H;
  wholeHistory(): Promise<H>;
  requestKey?: string;
  /** Whether the host will run this turn on a transient thread, if one is bound. */
  restricted: boolean;
  replaceable: boolean;
}

export interface PlanRequest {
  prompt: string;
  /** What the host will put around the planned text. */
  hostText: string;
  history: History;
  assembly?: readonly Message[];
  tokensPerAttachment?: number;
}

/** The fields that pin a new thread, so that a decision can name the one that changed. */
function fingerprintsOf(thread: HostThread): Record<string, unknown> {
  const pinning = /^(?!dynamicTools|liveThread).*Fingerprint$/;
  return Object.fromEntries(Object.entries(thread).filter(([field]) => pinning.test(field)));
}

/** Refuses the bound thread if the addon does, then lets the host open whichever thread it will. */
export async function openTurn(
  host: CommonHost,
  attempt: Attempt,
  startup: Startup,
  conversation: Conversation,
): Promise<OpenTurn> {
  const { sessionId, runId, config } = attempt.params;
  const settings = settingsOf(config);
  const bindings = new CoveredBindings(
    conversation.bindings,
    path.join(startup.agentDir, "codex-continuity"),
  );
  const stamp = host.buildContextEngineBinding(startup.buildAttemptParams(), startup.contextEngineProjection);
  // When the host runs a request again, its history stops short of the last answer. That is no rewind.
  const rerun = runId !== undefined && swapState.lastTurns.get(sessionId)?.runId === runId;
  const question: DecideInput = {
    binding: await bindings.read(),
    history: rerun ? undefined : conversation.recentHistory,
    nativeToolSurface: !conversation.restricted,
    engine: engineOf(stamp, attempt.assembly),
  };

  let decision = decideThread(question);
  if (decision.action === "start" && decision.code === "rewound") {
    question.history = await conversation.wholeHistory();
    decision = decideThread(question);
  }
  if (decision.action === "start" && question.binding && conversation.replaceable) {
    await bindings.clear(question.binding.threadId);
  }
  const started = await host.startCodexAttemptThread(startup);
  attempt.turn = new OpenTurn({
    attempt,
    conversation,
    settings,
    bindings,
    startup,
    started,
    question,
    decision,
  });
  return attempt.turn;
}

interface Opening {
  attempt: Attempt;
  conversation: Conversation;
  settings: Settings;
  bindings: CoveredBindings;
  startup: Startup;
  started: Started;
  question: DecideInput;
  decision: Decision;
}

export interface Ending extends Settlement {
  decision: Decision;
  thread: Thread;
  plan: Plan;
  outcome: Outcome;
  /** Why the binding could not be stored. The next turn then sends more than it need. */
  storeError?: string;
}

/** An attempt whose thread is open. */
export class OpenTurn {
  readonly #opening: Opening;
  readonly #stopWatching: () => Outcome;
  #planned?: { thread: Thread; plan: Plan };

  constructor(opening: Opening) {
    this.#opening = opening;
    this.#stopWatching = watchTurn(opening.started.client, opening.started.thread.threadId);
  }

  get started(): Started {
    return this.#opening.started;
  }

  /** The last plan made is the one that is settled. */
  async plan({ prompt, hostText, history, assembly, tokensPerAttachment }: PlanRequest): Promise<Plan> {
    const { attempt, conversation, settings, bindings, startup, started, question } = this.#opening;
    const { config, contextTokenBudget, model, images = [] } = attempt.params;
    const hostBytes = Buffer.byteLength(hostText) + Buffer.byteLength(startup.developerInstructions);
    const binding = await bindings.read();
    const thread = threadOf(started.thread, binding);
    const plan = await planTurnAsync({
      thread,
      binding,
      history,
      prompt,
      request: { idempotencyKey: conversation.requestKey },
      engine: question.engine && { ...question.engine, messages: assembly },
      budget: {
        contextWindowTokens: contextTokenBudget ?? model.contextWindow,
        maxContextTokens: settings.maxContextTokens,
        reservedTokens: Math.ceil(hostBytes / BYTES_PER_TOKEN) + images.length * TOKENS_PER_IMAGE,
        reservedChars: hostText.length,
        tokensPerAttachment,
      },
      retry: attempt.overflow?.retry,
      maskPatterns: maskPatternsOf(config),
    });
    this.#planned = { thread, plan };
    return plan;
  }

  textOf(plan: Plan): string {
    return textOf(plan, this.#opening.settings.onUnavailable);
  }

  /** Call it once, however the attempt ended. There is no ending if nothing was planned. */
  async settle({ error, answered }: Outcome): Promise<Ending | undefined> {
    const seen = this.#stopWatching();
    if (!this.#planned) return undefined;
    const { attempt, conversation, bindings } = this.#opening;
    const { thread, plan } = this.#planned;
    const outcome = { ...seen, error: seen.error ?? error, answered };
    const binding = await bindings.read();
    const settlement = settleTurn({ binding, plan, outcome, replaceable: conversation.replaceable });
    const storeError = await bindings.store(thread.id, settlement.binding).then(() => undefined, String);

    const decision = this.#decisionFor(thread);
    const faults = settlement.binding ? checkBinding(settlement.binding) : [];
    const explanation = explainTurn({ decision, plan, faults });
    rememberTurn(attempt.params.sessionId, { runId: attempt.params.runId, explanation });
    return { ...settlement, decision, thread, plan, outcome, storeError };
  }

  /** The host compares tools and settings itself. Where that cost the thread, this finds out which. */
  #decisionFor({ opened }: Thread): Decision {
    const { question, decision, startup, started } = this.#opening;
    if (decision.action !== "resume" || opened === "resumed") return decision;
    const { dynamicToolsFingerprint: fingerprint = "" } = started.thread;
    return decideThread({
      ...question,
      history: undefined,
      dynamicTools: { fingerprint, count: startup.dynamicTools.length },
      settings: opened === "started" ? fingerprintsOf(started.thread) : undefined,
    });
  }
}
