// `codex-continuity explain`: what the next turn of a stored conversation would be sent, and why.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkBinding, continuityMessages, decideThread, findMessages, planTurn } from "codex-continuity";
import type { Binding, Budget, Coverage, Engine, History, Plan, Thread } from "codex-continuity";
import { coverageFolderOf, readCoverage } from "../openclaw/adapter/coverage-files.mjs";
import { fateInPlan, placeInWords, printable } from "../openclaw/adapter/explanation.mjs";
import type { Turn } from "../openclaw/adapter/explanation.mjs";
import { textOf } from "../openclaw/adapter/plan.mjs";
import { paint } from "./terminal.mjs";

export interface Question {
  sessionFile: string;
  prompt: string;
  binding: Binding | null;
  restricted?: boolean;
  budget?: Budget;
}

const EXCERPT_MARGIN = 40;

export function planNextTurn({ sessionFile, prompt, binding, restricted, budget }: Question): Turn {
  // To the library, a missing file is a conversation that has not begun. Here it is a typing mistake.
  if (!existsSync(sessionFile)) throw new Error(`${sessionFile} does not exist`);
  const history = { sessionFile };
  // The engine cannot be run from here, so it counts as unchanged and as not having assembled.
  const engine: Engine | undefined = binding?.contextEngine && { id: binding.contextEngine.engineId };
  const decision = decideThread({ binding, history, engine, nativeToolSurface: !restricted });
  const thread: Thread =
    decision.action === "resume"
      ? { id: decision.threadId, opened: "resumed" }
      : { id: "new", opened: decision.action === "start" ? "started" : "transient" };
  return {
    decision,
    plan: planTurn({ thread, binding, history, prompt, budget }),
    faults: checkBinding(binding),
  };
}

/** The binding in `file`, or else the one beside the session, with its coverage from the plugin's store. */
export async function findBinding(sessionFile: string, file?: string): Promise<Binding | null> {
  const beside = `${sessionFile}.codex-app-server.json`;
  if (file === undefined && !existsSync(beside)) return null;
  const binding = parseBinding(file ?? beside);
  const store = coverageFolderOf(join(dirname(sessionFile), "../agent"));
  // Not `mergeBinding`, which would mend the very faults that are to be shown.
  return {
    ...binding,
    coverage: binding.coverage ?? ((await readCoverage(store, binding.threadId)) as Coverage),
  };
}

function parseBinding(file: string): Binding {
  if (!existsSync(file)) throw new Error(`${file} does not exist`);
  const text = new TextDecoder().decode(readFileSync(file));
  try {
    return { ...(JSON.parse(text) as Binding) };
  } catch {
    throw new Error(`${file} is not JSON; pass another with --binding, or --fresh for none`);
  }
}

/** Each message that contains `text`: its fate, and the text among its neighbouring words. */
export function whatBecameOf(text: string, history: History, plan: Plan): string[] {
  const messages = new Map(continuityMessages(history).map((message) => [message.age, message]));
  const placeIn = (whole: string): number => whole.toLowerCase().indexOf(text.toLowerCase());
  return findMessages(history, text).map((age) => {
    const [shade, fate] = fateInPlan(plan.report, { source: "history", age });
    const kept = plan.report.kept.find((message) => message.age === age);
    const isCut = kept?.clipped && placeIn(textOf(plan).slice(kept.start, kept.end)) < 0;
    const line = `${placeInWords(age)}: ${paint(shade, fate + (isCut ? ", without the text" : ""))}`;
    const message = messages.get(age);
    if (!message) return line;
    const excerpt = excerptAt(message.text, placeIn(message.text), text.length);
    return `${line}\n    [${message.role}] ${printable(excerpt.replace(/\s+/g, " ").trim())}`;
  });
}

/** `place` is in the lower-case text, where a character can be longer. */
function excerptAt(whole: string, place: number, length: number): string {
  const characters = Array.from(whole);
  let passed = 0;
  const at = characters.findIndex((character) => (passed += character.toLowerCase().length) > place);
  return characters.slice(Math.max(0, at - EXCERPT_MARGIN), at + length + EXCERPT_MARGIN).join("");
}
