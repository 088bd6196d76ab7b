export const CHANNEL = "testchat";

/** A chat channel that only sends, by adding `{ to, text }` to `delivered`. */
export const testChannel = (delivered) => ({
  id: CHANNEL,
  meta: { id: CHANNEL, label: "Test chat", selectionLabel: "Test chat", docsPath: "/", blurb: "For tests" },
  capabilities: { chatTypes: ["direct"] },
  config: { listAccountIds: () => ["default"], resolveAccount: () => ({ accountId: "default" }) },
  messaging: { targetResolver: { looksLikeId: () => true } },
  outbound: {
    deliveryMode: "direct",
    async sendText({ to, text }) {
      delivered.push({ to, text });
      return { channel: CHANNEL, messageId: crypto.randomUUID() };
    },
  },
});
