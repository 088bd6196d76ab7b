// Sees what a context engine assembled. After a failed resume or an overflow, the wire does not carry it.
import module from "node:module";
import type { Engine } from "codex-continuity";
import type { Assembled, Session } from "./api.mjs";

interface AssembleParams extends Session {
  contextEngine?: { info: { id: string } };
}

type Assemble = (params: AssembleParams) => Promise<Assembled | undefined>;

/** Gets the engine without `messages` when it begins, and again with them if it succeeds. */
export type OnAssembly = (sessionId: string | undefined, engine: Engine) => void;

/** The Codex bridge imports this function from the plugin SDK. */
const SDK_FUNCTION = "assembleHarnessContextEngine";
const OBSERVER = "codex-continuity.assemblies";

/** Passes the bridge's calls of that function through `onAssembly`, if the bridge has not loaded yet. */
export function observeAssemblies(onAssembly: OnAssembly): void {
  Reflect.set(globalThis, Symbol.for(OBSERVER), (assemble: Assemble) => observed(assemble, onAssembly));
  module.registerHooks({
    load(url, context, next) {
      const loaded = next(url, context);
      if (!/\/run-attempt[^/]*$/.test(url) || !loaded.source) return loaded;
      const source =
        typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
      const observer = `globalThis[Symbol.for("${OBSERVER}")](${SDK_FUNCTION})`;
      return { ...loaded, source: source.replaceAll(`await ${SDK_FUNCTION}(`, `await ${observer}(`) };
    },
  });
}

export function observed(assemble: Assemble, onAssembly: OnAssembly): Assemble {
  return async (params) => {
    const id = params?.contextEngine?.info?.id;
    if (!id) return assemble(params);
    onAssembly(params.sessionId, { id });
    const assembled = await assemble(params);
    onAssembly(params.sessionId, engineOf(id, assembled));
    return assembled;
  };
}

/** Like OpenClaw, it takes a bootstrap without an epoch for an assembly that is sent on each turn. */
function engineOf(id: string, { messages, contextProjection }: Assembled = {}): Engine {
  const { mode, epoch, fingerprint } = contextProjection ?? {};
  const isBootstrap = mode === "thread_bootstrap" && Boolean(epoch?.trim());
  return {
    id,
    messages: messages?.slice(),
    projection: isBootstrap ? { mode, epoch, fingerprint } : undefined,
  };
}
