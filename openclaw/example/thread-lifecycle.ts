// Opens the thread for a turn. The rules are in `turn.decide`; this file only carries them out.
import { fingerprintTools, type Binding, type Engine, type Thread } from "codex-continuity";
import type { CodexClient, ContinuityTurn } from "codex-continuity/openclaw";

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
  dynamicTools: readonly object[];
  /** `false` for a restricted turn. */
  nativeToolSurface?: boolean;
  engine?: Engine;
}

export async function startOrResumeThread(turn: ContinuityTurn, params: ThreadParams): Promise<Thread> {
  const { client, bindings, dynamicTools, nativeToolSurface, engine } = params;
  const fingerprint = fingerprintTools(dynamicTools);
  const decision = turn.decide({
    binding: bindings.read(),
    nativeToolSurface,
    dynamicTools: { fingerprint, count: dynamicTools.length },
  });

  if (decision.action === "resume") {
    try {
      await client.request("thread/resume", { threadId: decision.threadId });
      return { id: decision.threadId, opened: "resumed" };
    } catch {
      // Codex no longer has the thread. A new one lacks everything, and the plan will see that.
    }
  }

  const { thread } = await client.request<{ thread: { id: string } }>("thread/start", {
    dynamicTools,
    ...(nativeToolSurface === false && { environments: [] }),
  });
  if (decision.action === "transient") return { id: thread.id, opened: "transient" };

  // No epoch yet: settling adds it once the thread has acknowledged the bootstrap.
  bindings.write({
    threadId: thread.id,
    dynamicToolsFingerprint: fingerprint,
    contextEngine: engine && { engineId: engine.id, policyFingerprint: engine.policyFingerprint },
  });
  return { id: thread.id, opened: "started" };
}
