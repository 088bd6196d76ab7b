import { decideThread, planTurn, planTurnAsync, settleTurn } from "codex-continuity";
import { STYLES, conversation, request } from "../conversations.mjs";
import { openClawReader } from "../openclaw.mjs";
import { figure, race, table, times } from "../timing.mjs";
import { afterFirstTurn, megabytes, onResumedThread, sessionOf } from "./turns.mjs";

function upToDateTurn(binding, history, prompt) {
  decideThread({ binding, history });
  const plan = planTurn(onResumedThread(binding, history, prompt));
  if (plan.kind !== "native") throw new Error(`The thread is not up to date: ${plan.report.reason}`);
  return settleTurn({ binding, plan, outcome: { received: plan.promptText, turnId: "second" } });
}

export async function resume() {
  const columns = ["Messages", "Text", "Array", "File", "OpenClaw's read", "Gain", "Floor"];
  const row = table("A resume that lacks nothing", ...columns);
  const cases = [[100, "prose"], ...STYLES.map((style) => [10_000, style, "100×"]), [100_000, "prose"]];
  for (const [length, style, floor] of cases) {
    const { binding, history } = afterFirstTurn(conversation(length, style, 1), "forked");
    const [sessionFile, prompt] = [sessionOf(history), request(style, 1)];
    const { array, file } = await race(900, {
      array: () => upToDateTurn(binding, history, prompt),
      file: () => upToDateTurn(binding, { sessionFile }, prompt),
    });
    const { read } = await race(length > 10_000 ? 3 : 15, { read: openClawReader(sessionFile) });
    row(`${figure(length)}, ${megabytes(sessionFile)}`, style, array, file, read, times(read / file), floor);
  }
}

/** A request that quotes some of an old tool's output. */
function questionAbout(history, round) {
  const outputs = history.slice(0, history.length / 2).filter(({ role }) => role === "toolResult");
  return outputs[(round * 97) % outputs.length].content[0].text.slice(200, 280);
}

export async function recall() {
  const columns = ["Text", "Array", "File", "OpenClaw's read", "Gain, array", "Gain, file", "Floor"];
  const row = table("A recall over 10,000 messages", ...columns);
  for (const style of STYLES) {
    const { binding, history } = afterFirstTurn(conversation(10_000, style, 2), "started");
    const sessionFile = sessionOf(history);
    const ask = (given) => async (prompt) => {
      const { report } = await planTurnAsync(onResumedThread(binding, given, prompt));
      if (!report.recalled) throw new Error(`Nothing was recalled: ${report.reason}`);
    };
    const contenders = { array: ask(history), file: ask({ sessionFile }), read: openClawReader(sessionFile) };
    const { array, file, read } = await race(15, contenders, (round) => questionAbout(history, round));
    row(style, array, file, read, times(read / array), times(read / file), "2×");
  }
}
