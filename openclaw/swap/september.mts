// The wiring for a bridge that runs in stages, with its transcript and bindings in SQLite.
import type { Binding, Message, Plan } from "codex-continuity";
import { currentAttempt, type Attempt } from "./attempt.mjs";
import {
  planWithAttachments,
  type HistoryInMemory,
  type ImageGroup,
  type PrepareMedia,
} from "./attachments.mjs";
import { wrapCommon } from "./common.mjs";
import type { AttemptParams, CommonHost, Logger, Startup } from "./host.mjs";
import { openThread, type Conversation } from "./opening.mjs";
import { WIDEST_READ_TOKENS, mayBeCut } from "./september-history.mjs";
import { OpenTurn } from "./turn.mjs";

interface SeptemberHost extends CommonHost {
  embeddedAgentLog: Logger;
  isIncognitoSessionKey(sessionKey?: string): boolean;
  readMirroredSessionHistoryMessages(query: object): Promise<Message[] | undefined>;
  prepareCodexAttemptPrompt(context: AttemptContext): Promise<PromptStage>;
  startCodexAttemptThread(startup: SeptemberStartup): ReturnType<CommonHost["startCodexAttemptThread"]>;
}

interface SeptemberStartup extends Startup {
  webSearchAllowed?: boolean;
  persistentWebSearchAllowed?: boolean;
}

interface Connection {
  params: AttemptParams & {
    sessionKey?: string;
    expectedSessionRuntimeOwnership?: unknown;
    /** The turn so far, when it continues after a plugin reload. */
    pluginRuntimeRefreshMessages?: Message[];
    userTurnTranscriptRecorder?: { getAdmissionReceipt(): unknown };
    hostCapabilities: { prepareContextMedia: PrepareMedia };
  };
  usesSupervisionConnection: boolean;
  runAbortController: AbortController;
  assertCurrent(): void;
  bindingIdentity: unknown;
  bindingStore: {
    read(identity: unknown): Binding | undefined;
    mutate(identity: unknown, mutation: object, assertCurrent: () => void): Promise<boolean>;
  };
}

interface AttemptContext {
  runtime: { connection: Connection };
  activeTranscriptTarget: object;
  historyState: { messages: Message[] };
  promptState: { promptText: string; promptContextRange?: { start: number; end: number } };
}

interface PromptStage {
  turnState: { codexTurnPromptText: string };
  nativeHistoryProvenancePrefix?: string;
  readonly contextImageGroups: ImageGroup[];
  /** Runs once the thread is open, engine or not. `true` has the host build its input again. */
  applyNoContextEngineContinuityProjection(): Promise<boolean>;
}

async function readWholeHistory(host: SeptemberHost, context: AttemptContext): Promise<HistoryInMemory> {
  const { params, runAbortController, assertCurrent } = context.runtime.connection;
  const { signal } = runAbortController;
  const [read] = await Promise.allSettled([
    host.readMirroredSessionHistoryMessages({
      ...context.activeTranscriptTarget,
      admission: params.userTurnTranscriptRecorder?.getAdmissionReceipt(),
      contextTokenBudget: WIDEST_READ_TOKENS,
      signal,
    }),
  ]);
  signal.throwIfAborted();
  assertCurrent();
  if (read.status === "rejected") return { unavailable: String(read.reason) };
  if (!read.value) return { unavailable: "OpenClaw could not read the transcript" };
  const messages = read.value.concat(params.pluginRuntimeRefreshMessages ?? []);
  return { messages, partial: mayBeCut(read.value) };
}

function conversationOf(
  host: SeptemberHost,
  context: AttemptContext,
  startup: SeptemberStartup,
): Conversation<HistoryInMemory> {
  const { connection } = context.runtime;
  const { params, bindingStore, bindingIdentity, assertCurrent } = connection;
  const mutate = (mutation: object) => bindingStore.mutate(bindingIdentity, mutation, assertCurrent);
  const replaceable = !connection.usesSupervisionConnection && !params.expectedSessionRuntimeOwnership;
  // Under a lasting restriction the host binds the restricted thread, and resumes it.
  const lastingRestriction =
    startup.webSearchAllowed === false && startup.persistentWebSearchAllowed === false;
  let whole: Promise<HistoryInMemory> | undefined;
  return {
    bindings: {
      read: () => bindingStore.read(bindingIdentity),
      clear: (threadId) => mutate({ kind: "clear", threadId }),
      // The host would want to replace a thread whose stamp has changed.
      setEngine: async (threadId, contextEngine) =>
        replaceable && mutate({ kind: "patch", threadId, patch: { contextEngine } }),
    },
    recentHistory: { messages: context.historyState.messages },
    wholeHistory: () => (whole ??= readWholeHistory(host, context)),
    requestKey: params.pluginRuntimeRefreshMessages
      ? undefined
      : params.userTurnTranscriptRecorder?.message?.idempotencyKey,
    restricted: !startup.nativeToolSurfaceEnabled && !lastingRestriction,
    replaceable,
    incognito: host.isIncognitoSessionKey(params.sessionKey),
  };
}

export function wrapSeptember(host: SeptemberHost): Partial<SeptemberHost> {
  const contexts = new WeakMap<Attempt, AttemptContext>();
  const conversations = new WeakMap<Attempt, Conversation<HistoryInMemory>>();

  async function plan(attempt: Attempt, context: AttemptContext, stage: PromptStage) {
    const turn = attempt.turn!;
    const { recentHistory, wholeHistory } = conversations.get(attempt)!;
    const { prompt, hostCapabilities } = context.runtime.connection.params;
    const decorated = (stage.nativeHistoryProvenancePrefix ?? "") + stage.turnState.codexTurnPromptText;
    const request = { prompt, hostText: decorated.replace(prompt.trim(), ""), assembly: attempt.assembly };
    const planOn = (history: HistoryInMemory) =>
      planWithAttachments(turn, { ...request, history }, hostCapabilities.prepareContextMedia);

    // The host's tail is enough only if it reaches back to what the thread is known to hold.
    if (turn.started.thread.lifecycle.action !== "started") {
      const planned = await planOn(recentHistory);
      if (planned.plan.report.heldFromAge !== undefined) return planned;
    }
    return planOn(await wholeHistory());
  }

  return {
    ...wrapCommon(host, host.embeddedAgentLog),

    async startCodexAttemptThread(startup) {
      const attempt = currentAttempt();
      const conversation = conversationOf(host, contexts.get(attempt)!, startup);
      conversations.set(attempt, conversation);
      attempt.turn = new OpenTurn(await openThread(host, attempt, startup, conversation));
      return attempt.turn.started;
    },

    async prepareCodexAttemptPrompt(context) {
      const attempt = currentAttempt();
      contexts.set(attempt, context);
      const stage = await host.prepareCodexAttemptPrompt(context);
      const { promptState } = context;
      let planned: { plan: Plan; images: ImageGroup[] } | undefined;
      return {
        ...stage,

        async applyNoContextEngineContinuityProjection() {
          planned = await plan(attempt, context, stage);
          const before = promptState.promptText;
          promptState.promptText = attempt.turn!.textOf(planned.plan);
          promptState.promptContextRange =
            planned.plan.kind === "projected" ? planned.plan.contextRange : undefined;
          return promptState.promptText !== before;
        },

        get contextImageGroups() {
          if (!planned?.images.length) return [];
          const offset = stage.turnState.codexTurnPromptText.indexOf(promptState.promptText.trim());
          return planned.images.map(({ images, end }) => ({ images, end: end + offset }));
        },
      };
    },
  };
}
