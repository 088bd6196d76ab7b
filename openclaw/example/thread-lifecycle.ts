// Opens the thread for a turn. The rules are in `decideThread`; this file only carries them out.
import {
  decideThread,
  fingerprintTools,
  type Binding,
  type Engine,
  type History,
  type Thread,
} from "codex-continuity";
import type { CodexClient } from "codex-continuity/openclaw";

export interface Client extends CodexClient {
  request<Result>(method: string, params: object): Promise<Result>;
  addCloseHandler(handler: () => void): () => void;
}

/** One conversation's binding. It keeps every field, `coverage` included. */
export interface BindingStore {
  read(): Binding | null;
  write(binding: Binding | null): void;
}

export interface ThreadParams {
  client: Client;
  bindings: BindingStore;
  history: History;
  dynamicTools: readonly object[];
  /** `false` for a restricted turn. */
  nativeToolSurface?: boolean;
  engine?: Engine;
}

export async function startOrResumeThread(params: ThreadParams): Promise<Thread> {
  const { client, bindings, history, dynamicTools, nativeToolSurface, engine } = params;
  const fingerprint = fingerprintTools(dynamicTools);
  const decision = decideThread({
    binding: bindings.read(),
    history,
    nativeToolSurface,
    dynamicTools: { fingerprint, count: dynamicTools.length },
    engine,
  });

  if (decision.action === "resume") {
    try {
      await client.request("thread/resume", { threadId: decision.threadId });
      return { id: decision.threadId, opened: "resumed" };
    } catch {
      // Codex no longer has the thread. A new one lacks everything, and `planTurn` will see that.
    }
  }

  const { thread } = await client.request<{ thread: { id: string } }>("thread/start", {
    dynamicTools,
    ...(nativeToolSurface === false && { environments: [] }),
  });
  if (decision.action === "transient") return { id: thread.id, opened: "transient" };

  // No epoch yet: `settleTurn` adds it once the thread has acknowledged the bootstrap.
  bindings.write({
    threadId: thread.id,
    dynamicToolsFingerprint: fingerprint,
    contextEngine: engine && { engineId: engine.id, policyFingerprint: engine.policyFingerprint },
  });
  return { id: thread.id, opened: "started" };
}
