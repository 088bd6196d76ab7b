// The limits of the September host's widest read. It does not say whether it met one.
import type { Message } from "codex-continuity";

const MOST_BYTES = 64 * 1024 * 1024;
const MOST_ROWS = 10_000;

/** The host reads 8 bytes for each token of its budget. */
export const WIDEST_READ_TOKENS = MOST_BYTES / 8;

/** A cut falls short of its limit: it keeps whole rows, and moves past a tool call's results. */
export function mayBeCut(messages: readonly Message[]): boolean {
  return messages.length >= 0.99 * MOST_ROWS || storedBytes(messages) >= 0.85 * MOST_BYTES;
}

/** About the size of its JSON, which would hold the event loop too long to write out. */
function storedBytes(value: unknown): number {
  if (typeof value !== "object" || value === null) return Buffer.byteLength(String(value)) + 3;
  return Object.entries(value).reduce((sum, [key, inner]) => sum + key.length + 3 + storedBytes(inner), 0);
}
