// A resumed thread, beside the time that OpenClaw takes to read its file.
import { decideThread, planTurn, planTurnAsync, settleTurn } from "codex-continuity";
import { conversation, request } from "../conversations.mjs";
import { openClawReader } from "../openclaw.mjs";
import { race } from "../timing.mjs";
import { afterFirstTurn, onResumedThread, sessionOf } from "./turns.mjs";

function upToDateTurn(binding, history, prompt) {
  decideThread({ binding, history });
  const plan = planTurn(onResumedThread(binding, history, prompt));
  if (plan.kind !== "native") throw new Error(`The thread is not up to date: ${plan.report.reason}`);
  return settleTurn({ binding, plan, outcome: { received: plan.promptText, turnId: "second" } });
}

/** A whole turn on a thread that lacks nothing. */
export async function resume(length, style) {
  const { binding, history } = afterFirstTurn(conversation(length, style, 1), "forked");
  const [sessionFile, prompt] = [sessionOf(history), request(style, 1)];
  const { ours } = await race(900, { ours: () => upToDateTurn(binding, { sessionFile }, prompt) });
  const { theirs } = await race(15, { theirs: openClawReader(sessionFile) });
  return { ours, theirs };
}

/** A request that quotes some of an old tool's output. */
function questionAbout(history, round) {
  const outputs = history.slice(0, history.length / 2).filter(({ role }) => role === "toolResult");
  return outputs[(round * 97) % outputs.length].content[0].text.slice(200, 280);
}

export function recall(style, form) {
  const { binding, history } = afterFirstTurn(conversation(10_000, style, 2), "started");
  const sessionFile = sessionOf(history);
  async function ours(prompt) {
    const given = form === "file" ? { sessionFile } : history;
    const { report } = await planTurnAsync(onResumedThread(binding, given, prompt));
    if (!report.recalled) throw new Error(`Nothing was recalled: ${report.reason}`);
  }
  return race(15, { ours, theirs: openClawReader(sessionFile) }, (round) => questionAbout(history, round));
}
