// Compiled, never run. The host tests do the same with OpenClaw's published types.
import {
  decideThread,
  mergeBinding,
  planTurn,
  planTurnAsync,
  settleTurn,
  splitBinding,
} from "codex-continuity";
import { ContinuityTurn, turnOptionsOf } from "codex-continuity/openclaw";

interface HostMessage {
  role: "user" | "assistant";
  content: string;
}
interface HostBinding {
  threadId: string;
  cwd: string;
  contextEngine?: {
    schemaVersion: 1;
    engineId: string;
    projection?: { mode: "thread_bootstrap"; epoch: string };
  };
}
declare const binding: HostBinding | undefined;
declare const history: HostMessage[];
const thread = { id: "t", opened: "started" } as const;

const decision = decideThread({ binding, history });
if (decision.action === "resume") decision.threadId satisfies string;
// @ts-expect-error Only a resume has a thread.
else decision.threadId satisfies string;

const plan = planTurn({ thread, binding, history: [{ role: "user", content: "a literal" }], prompt: "" });
// @ts-expect-error An unavailable plan has no promptText: the caller must choose.
plan.promptText satisfies string;
if (plan.kind === "projected") plan.contextRange.start satisfies number;
if (plan.kind === "unavailable") plan.fallbackPromptText satisfies string;

const settled = settleTurn({ binding, plan, outcome: { error: new Error() } });
settled.binding satisfies HostBinding | null;
void planTurnAsync({ thread, history, prompt: "", retry: settled.retry }, new AbortController().signal);
if (binding) mergeBinding(binding, splitBinding(binding).coverage).cwd satisfies string;

// @ts-expect-error What was decided is not what was opened.
planTurn({ thread: { id: "t", opened: "resume" }, history, prompt: "" });
// @ts-expect-error A misspelt option.
planTurn({ thread, history, prompt: "", budget: { maxTokens: 1 } });
// @ts-expect-error Unreadable must be said.
planTurn({ thread, history: undefined, prompt: "" });

const turn = new ContinuityTurn(turnOptionsOf({ prompt: "", sessionFile: "session.jsonl" }));
turn.decide({ binding }) satisfies typeof decision;
turn.settle({ binding, history }).binding satisfies HostBinding | null;
// @ts-expect-error The turn holds the history.
turn.decide({ binding, history });
// @ts-expect-error The turn holds the retry.
turn.update({ retry: settled.retry });
