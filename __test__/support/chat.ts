import { decideThread, planTurn, settleTurn } from "../../index.js";
import { assistant, mirrored, sent, user } from "./messages.ts";

export const OVERFLOW = {
  message: "Codex ran out of room in the model's context window.",
  codexErrorInfo: "contextWindowExceeded",
};
/** Two releases of OpenClaw that store a turn differently. */
export const RELEASES = ["2026.5.30", "2026.9.5"];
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

  constructor(history = [], release = "2026.5.30") {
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
  turn(
    prompt,
    { endings = [], resumeFails, budget, history = this.history, options, ...circumstances } = {},
  ) {
    const { engine, background, dynamicTools = TOOLS } = circumstances;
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
        planTurn({
          thread,
          binding: this.binding,
          history,
          prompt,
          engine,
          budget,
          retry,
          request: { background },
          ...options,
        }),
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

/** One turn on the thread `t`. `store` adds what the host stores of it to the history. Returns the new binding. */
export function runTurn(binding, history, prompt, { store = [], outcome, confirm, ...options } = {}) {
  const thread = { id: "t", opened: binding ? "resumed" : "started" };
  const plan = planTurn({ thread, binding, history, prompt, ...options });
  history.push(...store);
  const settled = settleTurn({
    binding,
    plan,
    outcome: { received: sent(plan), ...outcome },
    history: confirm ? history : undefined,
  });
  return stored(settled.binding);
}

export const resume = (binding, history, prompt = "ok", options = {}) =>
  planTurn({ thread: { id: binding.threadId, opened: "resumed" }, binding, history, prompt, ...options });

/** The messages of a plan's text, as the words that each was made with. */
export const quoted = (plan, history, assembly = []) =>
  plan.report.kept.map(({ source, age }) => {
    const { summary, content } = (source === "engine" ? assembly : (history.messages ?? history)).at(
      -1 - age,
    );
    return summary ?? content[0].text ?? content;
  });
