/** The marker of the summary that the engine writes for a chat. */
export const summaryOf = (chat) => `A99#${chat}`;

/** A context engine that puts a summary before the transcript. Without an epoch it is `per_turn`. */
export function testEngine(optionsFor) {
  return {
    info: {
      id: "test-engine",
      name: "Test engine",
      ownsCompaction: true,
      transcriptSemantics: {
        currentTurnFence: "before-current-turn-entry-v1",
        turnAdvancementIdempotency: "atomic-idempotent-v1",
      },
    },
    ingest: async () => ({ ingested: true }),
    commitTurn: async () => ({ status: "committed" }),
    compact: async () => ({ ok: true, compacted: false }),
    async assemble({ messages, sessionKey }) {
      const { epoch, throws } = optionsFor(sessionKey) ?? {};
      if (throws) throw new Error("the test engine is down");
      const content = `<summary>${summaryOf(sessionKey.split(":").at(-1))}</summary>`;
      return {
        messages: [{ role: "user", content, timestamp: 1 }, ...messages],
        estimatedTokens: 10,
        systemPromptAddition: "ENGINE_ADDITION",
        contextProjection: epoch && { mode: "thread_bootstrap", epoch },
      };
    },
  };
}
