import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { planTurn } from "../../index.js";

export const user = (content, more = {}) => ({ role: "user", content, ...more });
export const assistant = (text, more = {}) => ({
  role: "assistant",
  content: [{ type: "text", text }],
  ...more,
});
export const summary = (text) => ({ role: "compactionSummary", summary: text });
export const delivery = (text) => assistant(text, { model: "delivery-mirror" });
export const call = (id, args = {}, name = "bash") => ({
  role: "assistant",
  content: [{ type: "toolCall", id, name, arguments: args }],
});
export const result = (id, text, more = {}) => ({
  role: "toolResult",
  toolCallId: id,
  toolName: "bash",
  content: [{ type: "text", text }],
  ...more,
});

/** A prompt or an answer as a release of OpenClaw mirrors it. */
export function mirrored(message, thread, turn, release = "2026.5.30") {
  const mirrorIdentity = `${turn}:${message.role === "user" ? "prompt" : "assistant"}`;
  const namesThread = release === "2026.5.30" || message.role !== "user";
  return {
    ...message,
    idempotencyKey: namesThread ? `codex-app-server:${thread}:${mirrorIdentity}` : `request-${turn}:user`,
    __openclaw: { mirrorIdentity, ...(release === "2026.5.30" ? {} : { mirrorOrigin: "codex-app-server" }) },
  };
}

export const filler = (seed, words = 40) =>
  Array.from({ length: words }, (_, index) => `w${(seed * 31 + index * 7) % 997}`).join(" ");
export const chatter = (exchanges, words = 40) =>
  Array.from({ length: exchanges }, (_, index) => [
    user(`Q${index}. ${filler(index, words)}`),
    assistant(`A${index}. ${filler(index + 1, words)}`),
  ]).flat();

/** By a tokenizer that is not ours. */
export const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });
export const occurrences = (text, part) => text.split(part).length - 1;
export const sent = (plan) => plan.promptText ?? plan.fallbackPromptText;
export const context = (plan) => plan.promptText.slice(plan.contextRange.start, plan.contextRange.end);

export const NEW_THREAD = { id: "new", opened: "started" };
export const planNew = (history, more = {}) =>
  planTurn({ thread: NEW_THREAD, history, prompt: "Go on.", ...more });
export const within = (maxContextTokens) => ({ budget: { maxContextTokens } });

export function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}
