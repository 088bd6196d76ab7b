// What the tables have in common.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { planTurn, settleTurn } from "codex-continuity";
import { writeSession } from "../conversations.mjs";

const folder = mkdtempSync(`${tmpdir()}/codex-continuity-bench-`);
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Each file replaces the one before it. */
export const sessionOf = (...parts) => writeSession(`${folder}/session.jsonl`, ...parts);

export const onNewThread = (history, prompt) => ({
  thread: { id: "thread", opened: "started" },
  history,
  prompt,
  budget: { maxContextTokens: 64_000 },
});

export const onResumedThread = (binding, history, prompt) => ({
  thread: { id: binding.threadId, opened: "resumed" },
  binding,
  history,
  prompt,
  budget: { contextWindowTokens: 272_000 },
});

/** Runs a thread's first turn, and gives its binding and the history with that turn. */
export function afterFirstTurn(earlier, opened) {
  const prompt = "Go on.";
  const plan = planTurn({ ...onNewThread(earlier, prompt), thread: { id: "thread", opened } });
  const mirrored = (role, content, item) => ({
    role,
    content,
    idempotencyKey: `codex-app-server:thread:first:${item}`,
    timestamp: earlier.at(-1).timestamp + 1000,
  });
  const history = [
    ...earlier,
    mirrored("user", prompt, "prompt"),
    mirrored("assistant", "Done.", "assistant"),
  ];
  const { binding } = settleTurn({ plan, outcome: { received: plan.promptText, turnId: "first" }, history });
  return { binding, history };
}
