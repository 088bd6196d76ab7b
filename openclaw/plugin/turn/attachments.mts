// Only the host can load the images and documents of old messages. They are taken over from its own envelope.
import type { Message } from "codex-continuity";
import { textOfInput, type InputPart } from "../wire/rpc.mjs";
import type { Span } from "./host-input.mjs";

export interface Attachments {
  /** The contents of documents, and notes on where the files are. */
  text: string;
  images: InputPart[];
}

type StoredMessage = Message & { content?: unknown; __openclaw?: { media?: unknown[] } };

interface Block extends Span {
  role: string;
}

const LABEL = /(?:\n\n|<conversation_context>\n)\[(\w+)(?: sender=\{.*\})?\]\n/g;
const ROLES = new Set(["user", "assistant", "toolResult", "custom", "compactionSummary", "branchSummary"]);
const COMPARED_CHARS = 200;

/** The parts that are not text, each with its offset in the text. */
function placed(input: readonly InputPart[]): { part: InputPart; offset: number }[] {
  let offset = 0;
  return input.flatMap((part) => {
    if (part.type !== "text") return [{ part, offset }];
    offset += part.text?.length ?? 0;
    return [];
  });
}

/** The images and skills of the request itself. */
export const ownParts = (input: readonly InputPart[], envelope?: Span): InputPart[] =>
  placed(input)
    .filter(({ offset }) => !envelope || offset > envelope.end)
    .map(({ part }) => part);

/** What the host loaded for each of `messages`, which are those that it made its envelope from. */
export function attachmentsIn(
  input: readonly InputPart[],
  envelope: Span,
  messages: readonly StoredMessage[],
): Map<Message, Attachments> {
  const found = new Map<Message, Attachments>();
  if (!messages.some(hasAttachments)) return found;
  const text = textOfInput(input);
  const parts = placed(input);
  const blocks = blocksIn(text, envelope).filter(({ role }) => role === "user");

  // Both lists end with the newest message, and words may repeat, so they are walked back together.
  for (const message of messages.filter(({ role }) => role === "user").toReversed()) {
    const words = wordsOf(message);
    const block = blocks.at(-1);
    if (!block) break;
    if (!words && !hasAttachments(message)) continue;
    if (!begins(text.slice(block.start, block.start + COMPARED_CHARS), words)) continue;
    blocks.pop();
    if (!hasAttachments(message)) continue;
    found.set(message, {
      text: text.slice(block.start + words.length, block.end).trim(),
      images: parts
        .filter(({ offset }) => offset >= block.start && offset <= block.end)
        .map(({ part }) => part),
    });
  }
  return found;
}

/** `text` as parts, with each message's attachments where that message ends. */
export function withAttachments(
  text: string,
  placed: readonly (Attachments & { end: number })[],
): InputPart[] {
  const parts: InputPart[] = [];
  let copied = 0;
  for (const { end, text: documents, images } of placed) {
    parts.push(textPart(text.slice(copied, end) + (documents && `\n\n${documents}`)), ...images);
    copied = end;
  }
  return [...parts, textPart(text.slice(copied))];
}

const textPart = (text: string): InputPart => ({ type: "text", text, text_elements: [] });

function blocksIn(text: string, { start, end }: Span): Block[] {
  const labels = [...text.slice(start, end).matchAll(LABEL)].filter(([, role]) => ROLES.has(role!));
  return labels.map(({ 0: label, 1: role = "", index }, position) => ({
    role,
    start: start + index + label.length,
    end: start + (labels[position + 1]?.index ?? end - start),
  }));
}

const partsOf = ({ content }: StoredMessage): { type?: string; text?: string }[] =>
  Array.isArray(content) ? content : [{ type: "text", text: String(content ?? "") }];

const hasAttachments = (message: StoredMessage): boolean =>
  message.role === "user" &&
  (Boolean(message.__openclaw?.media?.length) || partsOf(message).some((part) => part?.type === "image"));

const wordsOf = (message: StoredMessage): string =>
  partsOf(message)
    .flatMap((part) => (part?.type === "text" && part.text?.trim()) || [])
    .join("\n");

/** The host makes `$` and `@` wide in its envelope. */
function begins(block: string, words: string): boolean {
  const narrow = (text: string): string => text.replaceAll("＄", "$").replaceAll("＠", "@");
  return narrow(block).startsWith(narrow(words.slice(0, COMPARED_CHARS)));
}
