// `npm start`: both reported bugs played through on an example conversation, or a plan for a given file.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { checkBinding, decideThread, planTurn, settleTurn } from "codex-continuity";
import type { AnyMessage, Binding, Decision, Engine, Retry, Thread } from "codex-continuity";
import { planNextTurn } from "./explain.mjs";
import { explainTurn, printable } from "../openclaw/adapter/explanation.mjs";
import { textOf } from "../openclaw/adapter/plan.mjs";
import type { Turn } from "../openclaw/adapter/explanation.mjs";
import { paint, style } from "./terminal.mjs";

const EXAMPLE = new URL("../../examples/session.jsonl", import.meta.url);
const LINES_AT_EACH_END = 20;

interface Script {
  title: string;
  prompt: string;
  answer: string;
  restricted?: boolean;
  engine?: Engine;
  /** Codex runs out of room on the first attempt. */
  overflows?: boolean;
}

/** A host in miniature. Only Codex is pretended: it acknowledges what it is sent, and gives the scripted answer. */
class Conversation {
  binding: Binding | null = null;
  history: AnyMessage[] = readFileSync(EXAMPLE, "utf8")
    .trim()
    .split("\n")
    .flatMap((line) => (JSON.parse(line) as { message?: AnyMessage }).message ?? []);
  #threads = 0;
  #turns = 0;

  run(script: Script, retry?: Retry): void {
    const { binding, history } = this;
    const { prompt, engine, answer } = script;
    const decision = decideThread({ binding, history, engine, nativeToolSurface: !script.restricted });
    const thread = this.#open(decision);
    const plan = planTurn({ thread, binding, history, prompt, engine, retry });
    const turnId = `turn-${++this.#turns}`;
    const error = script.overflows && !retry ? { codexErrorInfo: "contextWindowExceeded" } : undefined;
    const settled = settleTurn({ binding, plan, outcome: { received: textOf(plan), turnId, error } });

    const mirror = (item: string): string => `codex-app-server:${thread.id}:${turnId}:${item}`;
    if (!retry) history.push({ role: "user", content: prompt, idempotencyKey: mirror("prompt") });
    if (!error) history.push({ role: "assistant", content: answer, idempotencyKey: mirror("assistant") });
    this.binding = settled.binding;

    console.log(
      `\n${style("bold", retry ? "The retry gets the context again, and only then the epoch" : script.title)}`,
    );
    show({ decision, plan, faults: checkBinding(binding) });
    console.log(
      `Codex     ${error ? "ran out of room in the context window" : `answers ${JSON.stringify(answer)}`}`,
    );
    console.log(
      `Saved     ${settled.binding === binding ? "nothing: the binding is left alone" : describe(settled.binding)}`,
    );
    if (settled.retry) this.run(script, settled.retry);
  }

  #open(decision: Decision): Thread {
    if (decision.action === "resume") return { id: decision.threadId, opened: "resumed" };
    return { id: `thread-${++this.#threads}`, opened: decision.action === "start" ? "started" : "transient" };
  }
}

function describe(binding: Binding | null): string {
  if (!binding) return "no binding: the thread is retired";
  const epoch = binding.contextEngine?.projection?.epoch;
  return `${binding.threadId}, with coverage of what it acknowledged${epoch ? ` and the epoch "${epoch}"` : ""}`;
}

function show(turn: Turn): void {
  const lines = printable(textOf(turn.plan)).split("\n");
  const hidden = lines.length - 2 * LINES_AT_EACH_END;
  if (hidden > 1) lines.splice(LINES_AT_EACH_END, hidden, style("dim", `(${hidden} more lines)`));
  console.log(explainTurn(turn, paint));
  console.log(`Sends     │ ${lines.join("\n          │ ")}`);
}

function playExample(): void {
  console.log(style("underline", "1. A new or transient thread must not lose the conversation"));
  const chat = new Conversation();
  chat.run({
    title: "A new thread gets the history",
    prompt: "Draft the announcement.",
    answer: "Billing moves on Thursday.",
  });
  chat.run({
    title: "So does a restricted turn",
    prompt: "Make it Friday.",
    answer: "Friday it is.",
    restricted: true,
  });
  chat.run({
    title: "The bound thread is told about that turn",
    prompt: "When do we move?",
    answer: "On Friday.",
  });
  chat.run({
    title: "It lacks nothing now, so it gets the prompt alone",
    prompt: "Thanks.",
    answer: "Any time.",
  });

  console.log(`\n${style("underline", "2. An overflow retry must not claim context that it never got")}`);
  const engine: Engine = {
    id: "lossless-claw",
    projection: { mode: "thread_bootstrap", epoch: "epoch-1" },
    messages: [
      { role: "user", content: "<summary>Billing moves to Postgres 17. Never restart db-1.</summary>" },
    ],
  };
  const assembled = new Conversation();
  assembled.run({
    title: "An engine bootstraps a thread",
    prompt: "Is it safe?",
    answer: "Yes, if db-1 stays up.",
    engine,
  });
  const later = { ...engine, messages: [...(engine.messages ?? []), ...assembled.history.slice(-2)] };
  assembled.run({
    title: "The resumed thread overflows",
    prompt: "Go ahead.",
    answer: "Started.",
    engine: later,
    overflows: true,
  });
}

const [file] = process.argv.slice(2);
try {
  if (file === undefined) {
    playExample();
  } else {
    // npm runs scripts in the package's folder, and says here where it was called.
    const sessionFile = resolve(process.env["INIT_CWD"] ?? ".", file);
    const turn = planNextTurn({ sessionFile, prompt: "Where were we?", binding: null });
    show(turn);
    console.log("\nFor the whole text, and for other prompts and budgets: node dist/cli/main.mjs --help");
    process.exitCode = turn.plan.kind === "unavailable" ? 1 : 0;
  }
} catch (error) {
  console.error(`codex-continuity: ${printable((error as Error).message)}`);
  process.exitCode = 2;
}
