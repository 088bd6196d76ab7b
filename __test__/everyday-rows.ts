// The rows of an everyday assistant, in OpenClaw's formats and with made-up words.
import { assistant, call, context, delivery, planNew, result, user } from "./support/messages.ts";

export const POLL = "[OpenClaw heartbeat poll]";
export const quiet = () => [user(POLL), assistant("HEARTBEAT_OK")];
export const stub = () =>
  assistant("[assistant turn failed before producing content]", { stopReason: "error" });
export const injected = (text) => assistant(text, { model: "gateway-injected" });
export const from = (kind, sourceTool, more) => ({ provenance: { kind, sourceTool, ...more } });
export const ADA = { __openclaw: { senderName: "Ada", senderId: "7" } };

export const block = (heading, fields) =>
  `${heading}\n\`\`\`json\n${JSON.stringify(fields, null, 2)}\n\`\`\`\n\n`;
export const metadata = (sender) =>
  block("Conversation info (untrusted metadata):", {
    message_id: "41",
    sender,
    timestamp: "Mon 2026-03-09 07:28",
  }) + block("Sender (untrusted metadata):", { label: `${sender} (7)`, id: "7", name: sender });

export const reminder = (words) =>
  user(
    `System: [2026-03-09 07:28:01 UTC] ${words}\n\nA scheduled reminder has been triggered. The reminder content is:\n\n` +
      `${words}\n\nPlease relay this reminder to the user.\nCurrent time: Monday, 07:28 (UTC)`,
  );

export const send = (id, message, more) => call(id, { action: "send", message, ...more }, "message");
export const sendResult = (id, more) => result(id, '{"ok":true}', { toolName: "message", ...more });
export const toolReply = (id, words) => [
  send(id, words),
  delivery(words),
  sendResult(id),
  assistant("NO_REPLY"),
];

/** The messages that a new thread gets, each as its label and its body on one line. */
export function read(history, more) {
  const plan = planNew(history, more);
  return plan.kind === "native"
    ? []
    : context(plan)
        .split(/\n\n(?=\[)/)
        .map((text) => text.replace("\n", " "));
}
