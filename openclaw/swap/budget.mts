// The `budget` argument, from what the host knows of the window.
import type { Budget, Thread } from "codex-continuity";
import type { Attempt } from "./attempt.mjs";
import type { Opening } from "./opening.mjs";

/** OpenClaw's estimate for an image, and Codex's for text. */
export const TOKENS_PER_IMAGE = 2000;
const BYTES_PER_TOKEN = 4;

function windowOf({ params, rollout }: Attempt, { opened }: Thread): Budget {
  const configured = params.contextTokenBudget ?? params.model.contextWindow;
  if (!configured) return {};
  const window = Math.floor(configured);
  if (opened !== "resumed" || !rollout?.totalTokens) return { contextWindowTokens: window };
  // A thread fills Codex's window, and may hold more than OpenClaw's budget. That still caps the free part.
  const { totalTokens: threadTokens, modelContextWindow = window } = rollout;
  return { contextWindowTokens: Math.min(modelContextWindow, threadTokens + window), threadTokens };
}

/** `hostText` is what the host will put around the planned text. */
export function budgetOf({ attempt, settings, startup }: Opening, thread: Thread, hostText: string): Budget {
  const { images = [] } = attempt.params;
  const hostBytes = Buffer.byteLength(hostText) + Buffer.byteLength(startup.developerInstructions);
  return {
    ...windowOf(attempt, thread),
    maxContextTokens: settings.maxContextTokens,
    reservedTokens: Math.ceil(hostBytes / BYTES_PER_TOKEN) + images.length * TOKENS_PER_IMAGE,
    reservedChars: hostText.length,
  };
}
