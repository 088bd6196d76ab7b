// The first call: whether the bound thread may be resumed.
import { decideThread, type DecideInput, type Decision, type History, type Thread } from "codex-continuity";
import {
  CoveredBindings,
  awaitsAttachment,
  engineOf,
  type HostBindings,
  type HostThread,
} from "../adapter.mjs";
import { coverageFolderOf } from "../adapter/coverage-files.mjs";
import type { Attempt } from "./attempt.mjs";
import type { CommonHost, Startup, Started } from "./host.mjs";
import { settingsOf, type Settings } from "./settings.mjs";
import { swapState } from "./state.mjs";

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
  incognito: boolean;
}

/** How an attempt came by its thread. */
export interface Opening {
  attempt: Attempt;
  conversation: Conversation;
  settings: Settings;
  bindings: CoveredBindings;
  startup: Startup;
  started: Started;
  question: DecideInput;
  decision: Decision;
}

async function decide(question: DecideInput, conversation: Conversation): Promise<Decision> {
  const { binding } = question;
  if (binding && awaitsAttachment(binding)) return { action: "resume", threadId: binding.threadId };
  const decision = decideThread(question);
  if (decision.action !== "start" || decision.code !== "rewound") return decision;
  return decideThread({ ...question, history: await conversation.wholeHistory() });
}

/** Refuses the bound thread if the addon does, then lets the host open whichever thread it will. */
export async function openThread(
  host: CommonHost,
  attempt: Attempt,
  startup: Startup,
  conversation: Conversation,
): Promise<Opening> {
  const settings = settingsOf(attempt.params.config);
  const bindings = new CoveredBindings(
    conversation.bindings,
    conversation.incognito ? swapState.incognitoCoverage : coverageFolderOf(startup.agentDir),
  );
  const stamp = host.buildContextEngineBinding(startup.buildAttemptParams(), startup.contextEngineProjection);
  const question: DecideInput = {
    binding: await bindings.read(),
    // When the host runs a request again, its history stops short of the last answer. That is no rewind.
    history: attempt.isRerun ? undefined : conversation.recentHistory,
    nativeToolSurface: !conversation.restricted,
    engine: engineOf(stamp, attempt.assembly),
  };
  const decision = await decide(question, conversation);
  if (decision.action === "start" && question.binding && conversation.replaceable) {
    await bindings.clear(question.binding.threadId);
  }
  const started = await host.startCodexAttemptThread(startup);
  return { attempt, conversation, settings, bindings, startup, started, question, decision };
}

/** The fields that pin a new thread, so that a decision can name the one that changed. */
function fingerprintsOf(thread: HostThread): Record<string, unknown> {
  const pinning = /^(?!dynamicTools|liveThread).*Fingerprint$/;
  return Object.fromEntries(Object.entries(thread).filter(([field]) => pinning.test(field)));
}

/** The host compares tools and settings itself. Where that cost the thread, this finds out which. */
export function decisionFor({ question, decision, startup, started }: Opening, { opened }: Thread): Decision {
  if (decision.action !== "resume" || opened === "resumed" || opened === "forked") return decision;
  const { dynamicToolsFingerprint: fingerprint = "" } = started.thread;
  return decideThread({
    ...question,
    history: undefined,
    dynamicTools: { fingerprint, count: startup.dynamicTools.length },
    settings: opened === "started" ? fingerprintsOf(started.thread) : undefined,
  });
}
