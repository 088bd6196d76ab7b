import { decideThread, planTurn, settleTurn } from "../../index.js";
import { assistant, mirrored, sent, user } from "./messages.ts";

export const OVERFLOW = {
  message: "Codex ran out of room in the model's context window.",
  codexErrorInfo: "contextWindowExceeded",
};
export const TOOLS = { fingerprint: "tools-1", count: 3 };

export const bootstrap = (messages, epoch = "epoch-1") => ({
  id: "lossless-claw",
  projection: { mode: "thread_bootstrap", epoch },
  messages,
});
export const stored = (value) => JSON.parse(JSON.stringify(value));

/** A host that behaves as OpenClaw does, and a Codex whose threads remember what they were sent. */
export class Chat {
  binding = null;
  threads = new Map();
  turns = 0;

  constructor(history = [], release = "may") {
    Object.assign(this, { history: [...history], release });
  }

  /** All that the bound thread has seen. */
  get held() {
    return this.threads.get(this.binding.threadId);
  }

  decide(more = {}) {
    return decideThread({ binding: this.binding, history: this.history, dynamicTools: TOOLS, ...more });
  }

  /** `endings` has an entry for each attempt that does not simply succeed. Returns the last attempt. */
  turn(prompt, { endings = [], resumeFails, budget, history = this.history, ...circumstances } = {}) {
    const { engine, dynamicTools = TOOLS } = circumstances;
    const attempts = [];
    let retry;
    do {
      const decision = this.decide({ history, ...circumstances });
      const resumes = decision.action === "resume" && !resumeFails && !retry;
      const thread = resumes
        ? { id: decision.threadId, opened: "resumed" }
        : {
            id: `thread-${this.threads.size + 1}`,
            opened: decision.action === "transient" ? "transient" : "started",
          };
      if (!resumes) this.threads.set(thread.id, "");
      if (thread.opened === "started") {
        const contextEngine = engine && {
          engineId: engine.id,
          policyFingerprint: engine.policyFingerprint,
          projection: engine.projection,
        };
        this.binding = stored({
          threadId: thread.id,
          dynamicToolsFingerprint: dynamicTools.fingerprint,
          contextEngine,
        });
      }

      const plan = stored(
        planTurn({ thread, binding: this.binding, history, prompt, engine, budget, retry }),
      );
      const turnId = `turn-${++this.turns}`;
      const outcome = { received: sent(plan), turnId, ...endings[attempts.length] };
      const answer = outcome.error ? "" : `answer-${this.turns}.`;
      this.threads.set(thread.id, `${this.threads.get(thread.id)}${outcome.received ?? ""}\n${answer}\n`);
      if (!retry) this.history.push(mirrored(user(prompt), thread.id, turnId, this.release));
      if (answer) this.history.push(mirrored(assistant(answer), thread.id, turnId, this.release));

      const settled = stored(settleTurn({ binding: this.binding, plan, outcome }));
      ({ binding: this.binding, retry } = settled);
      attempts.push({ decision, thread, plan, text: sent(plan), ...settled });
    } while (retry);
    return { ...attempts.at(-1), attempts };
  }
}
