// `npm start`: what each turn of an example conversation is sent, or a plan for a given file.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { AnyMessage, Engine, Plan } from "codex-continuity";
import { explainTurn, printable } from "../openclaw/adapter/explanation.mjs";
import { textOf } from "../openclaw/adapter/plan.mjs";
import { planNextTurn } from "./explain.mjs";
import { PretendHost } from "./pretend-host.mjs";
import { paint, style } from "./terminal.mjs";

const EXAMPLE = new URL("../../examples/session.jsonl", import.meta.url);
const LINES_AT_EACH_END = 12;

/** Shows a text without its blank lines, and of a long one only both ends. */
function quote(text: string): void {
  const lines = printable(text).split("\n").filter(Boolean);
  const hidden = lines.length - 2 * LINES_AT_EACH_END;
  if (hidden > 1) lines.splice(LINES_AT_EACH_END, hidden, style("dim", `(${hidden} more lines)`));
  for (const line of lines) console.log(`   │ ${line}`);
}

function tell(title: string, plan: Plan): void {
  console.log(`\n${style("bold", title)}\n   ${plan.kind}: ${plan.report.reason}`);
}

function show(title: string, plan: Plan): void {
  tell(title, plan);
  quote(textOf(plan));
}

function playExample(): void {
  const entries = readFileSync(EXAMPLE, "utf8").trim().split("\n");
  const history = entries.flatMap((line) => (JSON.parse(line) as { message?: AnyMessage }).message ?? []);
  const host = new PretendHost(history);

  const budget = { maxContextTokens: 110 };
  show(
    "1. A new thread gets what fits a tiny budget",
    host.run({ prompt: "Go on.", reply: "Announced.", budget }),
  );
  show(
    "2. A question recalls what was left out",
    host.run({ prompt: "Which bucket has the archive?", reply: "billing-cold." }),
  );
  show("3. Small talk gets the bare prompt", host.run({ prompt: "Thanks!", reply: "Any time." }));
  tell(
    "4. A restricted turn runs on a thread of its own",
    host.run({ prompt: "Make it Friday.", reply: "Friday it is.", restricted: true }),
  );
  tell(
    "5. The bound thread is told of that turn",
    host.run({ prompt: "Ok.", reply: "Noted.", compacts: true }),
  );
  tell(
    "6. After a compaction it gets the instructions again",
    host.run({ prompt: "Go on.", reply: "Switched." }),
  );

  const engine: Engine = {
    id: "lossless-claw",
    projection: { mode: "thread_bootstrap", epoch: "epoch-1" },
    messages: [{ role: "user", content: "<summary>Never restart db-1.</summary>" }, ...history.slice(-2)],
  };
  const engineHost = new PretendHost(history);
  engineHost.run({ prompt: "Is it safe?", reply: "Yes.", engine });
  const retried = engineHost.run({ prompt: "Go ahead.", reply: "Started.", engine, overflows: true });
  tell("7. After an overflow, the retry gets the context again", retried);
}

function planFile(file: string): void {
  // npm runs scripts in the package's folder, and says here where it was called.
  const sessionFile = resolve(process.env["INIT_CWD"] ?? ".", file);
  const turn = planNextTurn({ sessionFile, prompt: "Where were we?", binding: null });
  console.log(explainTurn(turn, paint));
  quote(textOf(turn.plan));
  console.log("\nFor the whole text, and for other prompts and budgets: node dist/cli/main.mjs --help");
  process.exitCode = turn.plan.kind === "unavailable" ? 1 : 0;
}

const [file] = process.argv.slice(2);
try {
  if (file === undefined) playExample();
  else planFile(file);
} catch (error) {
  console.error(`codex-continuity: ${printable((error as Error).message)}`);
  process.exitCode = 2;
}
