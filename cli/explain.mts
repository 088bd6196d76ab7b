// `codex-continuity explain`: what the next turn of a stored conversation would be sent, and why.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkBinding, decideThread, planTurn } from "codex-continuity";
import type { Binding, Budget, Coverage, Engine, Thread } from "codex-continuity";
import { coverageFolderOf, readCoverage } from "../openclaw/adapter/coverage-files.mjs";
import type { Turn } from "../openclaw/adapter/explanation.mjs";
import { Records } from "../openclaw/plugin/records.mjs";

export interface Question {
  sessionFile: string;
  prompt: string;
  binding: Binding | null;
  restricted?: boolean;
  budget?: Budget;
  timeZone?: string;
}

/** Newer releases of OpenClaw name a conversation by a session key, and keep it in a database. */
const NOT_A_FILE_SESSION = /^agent:[^/\\]*$|\.(sqlite3?|db)(-wal|-shm)?$/;
const ASK_IN_CHAT = "For a conversation that OpenClaw keeps in its database, send /continuity in the chat.";

export function planNextTurn({ sessionFile, prompt, binding, restricted, budget, timeZone }: Question): Turn {
  if (NOT_A_FILE_SESSION.test(sessionFile))
    throw new Error(`${sessionFile} is not a session file. ${ASK_IN_CHAT}`);
  // To the library, a missing file is a conversation that has not begun. Here it is a typing mistake.
  if (!existsSync(sessionFile)) throw new Error(`${sessionFile} does not exist. ${ASK_IN_CHAT}`);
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
    plan: planTurn({ thread, binding, history, prompt, budget, timeZone }),
    faults: checkBinding(binding),
  };
}

/** The binding in `file`, or else the one beside the session, with its coverage from the plugin's store. */
export async function findBinding(sessionFile: string, file?: string): Promise<Binding | null> {
  const beside = `${sessionFile}.codex-app-server.json`;
  if (file === undefined && !existsSync(beside)) return null;
  const binding = parseBinding(file ?? beside);
  // Not `mergeBinding`, which would mend the very faults that are to be shown.
  return { ...binding, coverage: binding.coverage ?? (await storedCoverage(sessionFile, binding.threadId)) };
}

/** A session file is in `<state>/agents/<id>/sessions`. Version 0.1.0 kept coverage in the agent's folder. */
async function storedCoverage(sessionFile: string, threadId: string): Promise<Coverage | undefined> {
  const sessions = dirname(sessionFile);
  const record = await new Records(join(sessions, "../../../codex-continuity")).threads.get(threadId);
  if (record) return record.coverage;
  return (await readCoverage(coverageFolderOf(join(sessions, "../agent")), threadId)) as Coverage;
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
