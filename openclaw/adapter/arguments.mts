import type { Binding, Engine, Message, Thread } from "codex-continuity";

/** What `buildContextEngineBinding` returns. */
export type EngineStamp = NonNullable<Binding["contextEngine"]>;

/** What `startOrResumeThread` returns. */
export interface HostThread extends Binding {
  lifecycle: { action: string };
}

/** The `engine` argument. Leave out `messages` if assembling failed. */
export function engineOf(
  stamp?: EngineStamp,
  messages?: readonly Message[],
  options?: Pick<Engine, "authoritative">,
): Engine | undefined {
  if (!stamp) return undefined;
  const { mode, epoch, fingerprint } = stamp.projection ?? {};
  return {
    id: stamp.engineId,
    policyFingerprint: stamp.policyFingerprint,
    projection: mode && { mode, epoch, fingerprint },
    messages,
    ...options,
  };
}

/**
 * The `thread` argument. OpenClaw reports a transient thread as `started`,
 * so only the binding, read after the thread was opened, tells the two apart.
 */
export function threadOf({ threadId, lifecycle }: HostThread, binding?: Binding | null): Thread {
  if (threadId !== binding?.threadId) return { id: threadId, opened: "transient" };
  const { action } = lifecycle;
  // A fork is a supervised thread's first turn: the host has injected what it imported into the transcript.
  return { id: threadId, opened: action === "resumed" || action === "forked" ? action : "started" };
}
