import { execFileSync } from "node:child_process";
import * as addon from "codex-continuity";
import { ContinuityTurn } from "codex-continuity/openclaw";
import { conversation } from "../conversations.mjs";
import { race, table } from "../timing.mjs";
import { afterFirstTurn, onNewThread, sessionOf } from "./turns.mjs";

const COMMAND = `${import.meta.dirname}/../../dist/cli/main.mjs`;

/** All that a host does with the turn object, for an answer that comes in 100 pieces. */
async function wholeTurn(history, binding) {
  const turn = new ContinuityTurn({ prompt: "Go on.", history, budget: { contextWindowTokens: 272_000 } });
  const opened = turn.decide({ binding }).action === "resume" ? "resumed" : "started";
  const { text } = await turn.plan({ thread: { id: "thread", opened }, binding });
  const notify = (method, params) =>
    turn.observe({ method, params: { threadId: "thread", turnId: "next", ...params } });
  notify("item/completed", { item: { type: "userMessage", content: [{ type: "text", text }] } });
  for (let piece = 0; piece < 100; piece++) notify("item/agentMessage/delta", { delta: "word " });
  notify("item/completed", { item: { type: "agentMessage", text: "word ".repeat(100) } });
  notify("turn/completed", { turn: { id: "next", status: "completed" } });
  return turn.settle({ binding });
}

function callsOn(length) {
  const earlier = conversation(length, "prose", 2);
  const { binding, history } = afterFirstTurn(earlier, "started");
  const [sessionFile, json] = [sessionOf(history), JSON.stringify(history)];
  const plan = addon.planTurn(onNewThread(earlier, "Go on."));
  const outcome = { received: plan.promptText, turnId: "first" };
  const tools = Array.from({ length: Math.min(length, 1000) }, (_, index) => ({
    name: `tool-${index}`,
    inputSchema: { type: "object" },
  }));
  return race(6, {
    "`planTurnAsync`, a new thread": () => addon.planTurnAsync(onNewThread(history, "Go on.")),
    "`settleTurn` of that plan, with `history`": () => addon.settleTurn({ plan, outcome, history }),
    "`ContinuityTurn`, a whole turn on a new thread": () => wholeTurn(history, null),
    "`ContinuityTurn`, a whole resumed turn": () => wholeTurn(history, binding),
    "`describeThread`": () => addon.describeThread({ binding, history }),
    "`continuityMessages`": () => addon.continuityMessages(history),
    "`findMessages`": () => addon.findMessages(history, "release"),
    "`countTokens` of the history as JSON": () => addon.countTokens(json),
    "`fingerprintTools` of 40 and 1,000 tools": () => addon.fingerprintTools(tools),
    "`splitBinding`, `mergeBinding`, `recordCompaction`, `checkBinding`": () => {
      const { host, coverage } = addon.splitBinding(binding);
      return addon.checkBinding(addon.recordCompaction(addon.mergeBinding(host, coverage)));
    },
    "`codex-continuity explain`, with Node's start": () =>
      execFileSync(process.execPath, [COMMAND, "explain", sessionFile]),
  });
}

export async function calls() {
  const row = table("Other calls", "Call", "40 messages", "10,000 messages");
  const [small, large] = [await callsOn(40), await callsOn(10_000)];
  for (const call of Object.keys(small)) row(call, small[call], large[call]);
}
