export const OVERFLOW = {
  message: "Codex ran out of room in the model's context window.",
  codexErrorInfo: "contextWindowExceeded",
};

/** Plays the notifications of one Codex turn to `observer`. Each step gives what the observer said. */
export function codexTurn(observer, threadId, turnId) {
  const notify = (method, params) => observer.observe({ method, params: { threadId, turnId, ...params } });
  function complete(item) {
    notify("item/started", { item });
    return notify("item/completed", { item });
  }
  return {
    take: (text) => complete({ type: "userMessage", content: [{ type: "text", text }] }),
    reply: (text) => complete({ type: "agentMessage", text }),
    run: (type) => complete({ type }),
    compact: () => complete({ type: "contextCompaction" }),
    report: (totalTokens, modelContextWindow) =>
      notify("thread/tokenUsage/updated", { tokenUsage: { last: { totalTokens }, modelContextWindow } }),
    end: (error = null) =>
      notify("turn/completed", { turn: { id: turnId, status: error ? "failed" : "completed", error } }),
  };
}
