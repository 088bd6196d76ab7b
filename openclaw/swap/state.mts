interface LastTurn {
  runId?: string;
  explanation: string;
}

interface SwapState {
  hooked: boolean;
  /** Why the host was left as it was. */
  refusal?: string;
  /** By session id, least recent first. */
  lastTurns: Map<string, LastTurn>;
}

const REMEMBERED_SESSIONS = 1000;
const KEY = Symbol.for("codex-continuity.state");
const globals = globalThis as { [KEY]?: SwapState };

/** On a global, because OpenClaw evaluates a plugin several times, each from a copy of its own. */
export const swapState: SwapState = (globals[KEY] ??= { hooked: false, lastTurns: new Map() });

export function rememberTurn(sessionId: string, turn: LastTurn): void {
  const { lastTurns } = swapState;
  lastTurns.delete(sessionId);
  lastTurns.set(sessionId, turn);
  const [oldest = ""] = lastTurns.keys();
  if (lastTurns.size > REMEMBERED_SESSIONS) lastTurns.delete(oldest);
}
