// The limits of the September host's widest read. It does not say whether it met one.
import type { Message } from "codex-continuity";

const MOST_BYTES = 64 * 1024 * 1024;
const MOST_ROWS = 10_000;

/** The host reads 8 bytes for each token of its budget. */
export const WIDEST_READ_TOKENS = MOST_BYTES / 8;

/** A cut falls short of its limit: it keeps whole rows, and moves past a tool call's results. */
export function mayBeCut(messages: readonly Message[]): boolean {
  if (messages.length >= 0.99 * MOST_ROWS) return true;
  const bytes = messages.reduce((sum, message) => sum + Buffer.byteLength(JSON.stringify(message)), 0);
  return bytes >= 0.85 * MOST_BYTES;
}
