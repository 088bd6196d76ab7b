// A host in miniature, for the demonstration. Only Codex is pretended: it acknowledges what it is sent.
import { decideThread, planTurn, settleTurn } from "codex-continuity";
import type { AnyMessage, Binding, Budget, Decision, Engine, Plan, Retry, Thread } from "codex-continuity";
import { textOf } from "../openclaw/adapter/plan.mjs";

export interface Script {
  prompt: string;
  reply: string;
  budget?: Budget;
  restricted?: boolean;
  engine?: Engine;
  /** Codex compacts the thread during the turn. */
  compacts?: boolean;
  /** Codex runs out of room on the first attempt. */
  overflows?: boolean;
}

export class PretendHost {
  binding: Binding | null = null;
  readonly history: AnyMessage[];
  #threads = 0;

  constructor(history: AnyMessage[]) {
    this.history = [...history];
  }

  /** Runs a turn, and gives the plan of its last attempt. */
  run(script: Script, retry?: Retry): Plan {
    const { binding, history } = this;
    const { prompt, reply, engine, budget } = script;
    const thread = this.#open(
      decideThread({ binding, history, engine, nativeToolSurface: !script.restricted }),
    );
    const plan = planTurn({ thread, binding, history, prompt, engine, budget, retry });

    const error = script.overflows && !retry ? { codexErrorInfo: "contextWindowExceeded" } : undefined;
    if (!error) history.push({ role: "user", content: prompt }, { role: "assistant", content: reply });
    const outcome = { received: textOf(plan), reply, error, compacted: script.compacts };
    const settled = settleTurn({ binding, plan, outcome, history });
    this.binding = settled.binding;
    return settled.retry ? this.run(script, settled.retry) : plan;
  }

  #open(decision: Decision): Thread {
    if (decision.action === "resume") return { id: decision.threadId, opened: "resumed" };
    return { id: `thread-${++this.#threads}`, opened: decision.action === "start" ? "started" : "transient" };
  }
}
