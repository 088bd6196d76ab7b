import type { AnyMessage, Message, Place, Plan } from "codex-continuity";
import { TOKENS_PER_IMAGE } from "./budget.mjs";
import type { OpenTurn, PlanRequest } from "./turn.mjs";

interface Media {
  /** The contents of attached documents, and notes on where the files are. */
  text?: string;
  images: unknown[];
}

/** The host's loader for a stored message's attachments. It enforces the sandbox and the size limits. */
export type PrepareMedia = (request: { message: Message; maxChars: number }) => Promise<Media>;

/** Images, and the offset in the text that they follow. */
export interface ImageGroup {
  end: number;
  images: unknown[];
}

export type HistoryInMemory = { messages: readonly Message[]; partial?: boolean } | { unavailable: string };

/** The most that the host itself quotes from one message's documents. */
const MAX_DOCUMENT_CHARS = 128_000;

function withText(message: Message & { content?: unknown }, text?: string): AnyMessage {
  if (!text) return message;
  const { content = [] } = message;
  const parts = Array.isArray(content) ? content : [{ type: "text", text: content }];
  return { ...message, content: [...parts, { type: "text", text }] };
}

/** Plans once to learn which attachments are worth loading, and again so that their text is budgeted and quoted. */
export async function planWithAttachments(
  turn: OpenTurn,
  request: Omit<PlanRequest, "history"> & { history: HistoryInMemory },
  prepareMedia: PrepareMedia,
): Promise<{ plan: Plan; images: ImageGroup[] }> {
  const { history, assembly } = request;
  const sources = { history: "messages" in history ? history.messages : [], engine: assembly ?? [] };
  const messageAt = ({ source, age }: Place) => sources[source].at(-1 - age)!;
  const withRoom = { ...request, tokensPerAttachment: TOKENS_PER_IMAGE };
  let plan = await turn.plan(withRoom);

  const media = new Map<Message, Media>();
  for (const message of plan.report.kept.filter((kept) => kept.attachments > 0).map(messageAt)) {
    media.set(message, await prepareMedia({ message, maxChars: MAX_DOCUMENT_CHARS }));
  }
  if (media.size > 0) {
    const expand = (message: Message) => withText(message, media.get(message)?.text);
    plan = await turn.plan({
      ...withRoom,
      history: "messages" in history ? { ...history, messages: history.messages.map(expand) } : history,
      assembly: assembly?.map(expand),
    });
  }

  const images = plan.report.kept
    .filter((kept) => kept.attachable)
    .map((kept) => ({ end: kept.end, images: media.get(messageAt(kept))?.images ?? [] }))
    .filter((group) => group.images.length > 0);
  return { plan, images };
}
