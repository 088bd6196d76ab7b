/** A context engine that assembles the transcript as it is. Without an epoch it is `per_turn`. */
export function testEngine({ epoch, throws, systemPromptAddition }) {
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
    async assemble({ messages }) {
      if (throws) throw new Error("the test engine is down");
      const contextProjection = epoch && { mode: "thread_bootstrap", epoch };
      return { messages, estimatedTokens: 10, systemPromptAddition, contextProjection };
    },
  };
}
