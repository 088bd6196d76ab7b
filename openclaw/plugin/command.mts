// `/continuity` and `/continuity find TEXT`: what this conversation's thread holds and lacks now.
import { addon } from "../adapter/addon.mjs";
import { explainFound, explainThread } from "../adapter/explanation.mjs";
import type { Session } from "./host/api.mjs";
import type { Host } from "./host/host.mjs";
import { conversationKeyOf } from "./records.mjs";
import type { Stores } from "./turn/conversation-turn.mjs";

const USAGE = "Send /continuity to see what this conversation's thread holds, or /continuity find TEXT.";
const NO_THREAD = "No Codex turn of this conversation has gone through the plugin yet.";
const MOVED =
  "A background turn has since run on another thread. If OpenClaw stays on that one or starts a third, " +
  "the next turn is sent what it lacks.";

/** The report's paragraphs. */
export async function answerCommand(
  host: Host,
  stores: Stores,
  session: Session,
  args = "",
): Promise<string[]> {
  const [, wanted] = /^find\s+(\S[^]*)$/i.exec(args.trim()) ?? [];
  const usage = args.trim() && !wanted ? [USAGE] : [];
  const { records, histories } = stores;
  const conversation = await records.conversations.get(conversationKeyOf(session));
  const threadId = conversation?.threadId;
  const lastTurn = conversation?.lastTurn ? [`Last turn: ${conversation.lastTurn}`] : [];
  if (!threadId) return [NO_THREAD, ...lastTurn, ...usage];

  const history = await histories.whole(host, session);
  if ("unavailable" in history) return [`The history cannot be read: ${history.unavailable}.`, ...lastTurn];
  const { describeThread, findMessages, mergeBinding } = addon();
  const record = await records.threads.get(threadId);
  const description = describeThread({ binding: mergeBinding({ threadId }, record?.coverage), history });
  const moved = conversation.movedInBackground ? [MOVED] : [];
  if (wanted) return [explainFound(description, findMessages(history, wanted)), ...moved];
  return [explainThread(description), ...lastTurn, ...moved, ...usage];
}
