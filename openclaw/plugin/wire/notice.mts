// Puts a notice into what Codex tells the host, which is the one way to reach every kind of chat.
import { bytesOf, readLine, type Item, type Line } from "./rpc.mjs";

/** OpenClaw delivers no reply that is only one of these, and a notice would make it do so. */
const SILENT = new Set(["", "NO_REPLY", "HEARTBEAT_OK", "ANNOUNCE_SKIP", "REPLY_SKIP"]);

export const isSilent = (text = ""): boolean => SILENT.has(text.replace(/[^\p{L}\p{N}_]+/gu, ""));

const isAnswer = (item: Item): boolean =>
  item.type === "agentMessage" && item.phase !== "commentary" && !isSilent(item.text);

function itemsIn({ message: { method, params } }: Line): Item[] {
  if (method === "item/completed" && params?.item) return [params.item];
  return (method === "turn/completed" && params?.turn?.items) || [];
}

export const carriesAnswer = (line: Line): boolean => itemsIn(line).some(isAnswer);

export function withNotice(line: Line, notice: string): Buffer {
  const copy = readLine(line.bytes);
  for (const answer of itemsIn(copy).filter(isAnswer)) answer.text = `${notice}\n\n${answer.text}`;
  return bytesOf(copy.message);
}
