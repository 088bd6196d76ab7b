import { RecentMap } from "../adapter/recent-map.mjs";
import type { Accepted } from "./attempt.mjs";

interface LastTurn {
  runId?: string;
  promptHash: string;
  accepted?: Accepted;
  explanation: string;
}

interface SwapState {
  hooked: boolean;
  /** Why the host was left as it was. */
  refusal?: string;
  /** By session id. */
  lastTurns: Map<string, LastTurn>;
  /** By thread id. An incognito conversation leaves nothing on disk. */
  incognitoCoverage: Map<string, unknown>;
}

const REMEMBERED = 1000;
const KEY = Symbol.for("codex-continuity.state");
const globals = globalThis as { [KEY]?: SwapState };

/** On a global, because OpenClaw evaluates a plugin several times, each from a copy of its own. */
export const swapState: SwapState = (globals[KEY] ??= {
  hooked: false,
  lastTurns: new RecentMap(REMEMBERED),
  incognitoCoverage: new RecentMap(REMEMBERED),
});
