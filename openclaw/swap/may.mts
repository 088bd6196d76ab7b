// The wiring for a bridge that is one long function, with a session file and a binding file beside it.
import type { Binding } from "codex-continuity";
import type { HostBindings } from "../adapter.mjs";
import { attempts, currentAttempt, type Attempt } from "./attempt.mjs";
import { wrapCommon } from "./common.mjs";
import type { AttemptParams, CommonHost, Logger, Startup } from "./host.mjs";
import { openThread, type Conversation } from "./opening.mjs";
import { OpenTurn } from "./turn.mjs";

interface MayHost extends CommonHost {
  log: Logger;
  prependCodexOpenClawPromptContext(prompt: string, ...context: unknown[]): string;
  splitLeadingCodexDeliveryHint(prompt: string): { prompt: string };
  buildTurnStartParams(params: AttemptParams, options: { threadId: string; promptText?: string }): unknown;
  readCodexAppServerBinding(sessionFile: string): Promise<Binding | undefined>;
  writeCodexAppServerBinding(sessionFile: string, binding: Binding): Promise<void>;
  clearCodexAppServerBindingForThread(sessionFile: string, threadId: string): Promise<boolean>;
}

interface HostPrompt {
  /** Hook text, inbound context and the request. */
  text: string;
  /** Puts the workspace's context and the delivery hint first. */
  decorate(text: string): string;
}

function bindingsOf(host: MayHost, sessionFile: string): HostBindings {
  const read = () => host.readCodexAppServerBinding(sessionFile);
  return {
    read,
    clear: (threadId) => host.clearCodexAppServerBindingForThread(sessionFile, threadId),
    async setEngine(threadId, contextEngine) {
      const binding = await read();
      if (binding?.threadId !== threadId) return;
      await host.writeCodexAppServerBinding(sessionFile, { ...binding, contextEngine });
    },
  };
}

function conversationOf(host: MayHost, { params, accepted }: Attempt, startup: Startup): Conversation {
  const history = { sessionFile: params.sessionFile };
  return {
    bindings: bindingsOf(host, params.sessionFile),
    recentHistory: history,
    wholeHistory: async () => history,
    requestKey: accepted
      ? `codex-app-server:${accepted.threadId}:${accepted.turnId}:prompt`
      : params.userTurnTranscriptRecorder?.message?.idempotencyKey,
    restricted: !startup.nativeToolSurfaceEnabled,
    replaceable: true,
    incognito: false,
  };
}

export function wrapMay(host: MayHost): Partial<MayHost> {
  const prompts = new WeakMap<Attempt, HostPrompt>();
  const inputs = new WeakMap<Attempt, { threadId: string; text(): string }>();
  const common = wrapCommon(host, host.log);

  return {
    ...common,

    // The host trims the request here even when there is nothing to put before it.
    projectContextEngineAssemblyForCodex: (input) => ({
      ...(common.projectContextEngineAssemblyForCodex!(input) as object),
      promptText: currentAttempt().params.prompt,
    }),

    prependCodexOpenClawPromptContext(whole, ...context) {
      // The host moves a leading hint, which would void the receipt if the hint were in the planned text.
      const text = host.splitLeadingCodexDeliveryHint(whole).prompt;
      const hint = whole.slice(0, whole.length - text.length);
      const decorate = (inner: string) => host.prependCodexOpenClawPromptContext(hint + inner, ...context);
      prompts.set(currentAttempt(), { text, decorate });
      return decorate(text);
    },

    async startCodexAttemptThread(startup) {
      const attempt = currentAttempt();
      const conversation = conversationOf(host, attempt, startup);
      const turn = (attempt.turn = new OpenTurn(await openThread(host, attempt, startup, conversation)));
      const { text: prompt, decorate } = prompts.get(attempt)!;
      const request = { prompt, hostText: decorate(""), history: conversation.recentHistory };
      const [planning] = await Promise.allSettled([turn.plan({ ...request, assembly: attempt.assembly })]);
      inputs.set(attempt, {
        threadId: turn.started.thread.threadId,
        // An error waits for `turn/start`, where the host releases the thread and the client.
        text() {
          if (planning.status === "rejected") throw planning.reason;
          return decorate(turn.textOf(planning.value));
        },
      });
      return turn.started;
    },

    buildTurnStartParams(params, options) {
      const attempt = attempts.getStore(); // Other code starts turns too.
      const input = attempt && inputs.get(attempt);
      const promptText = input?.threadId === options.threadId ? input.text() : options.promptText;
      return host.buildTurnStartParams(params, { ...options, promptText });
    },
  };
}
