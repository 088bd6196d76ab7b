// Plans a turn, and makes the plan into the input of `turn/start`.
import type { Binding, History, KeptMessage, Message, Thread } from "codex-continuity";
import type { ContinuityTurn, PlannedInput, TurnOptions } from "../../adapter.mjs";
import { addon } from "../../adapter/addon.mjs";
import { textOfInput, type InputPart } from "../wire/rpc.mjs";
import { attachmentsIn, ownParts, withAttachments, type Attachments } from "./attachments.mjs";
import type { Span } from "./host-input.mjs";

export interface Filling extends PlannedInput {
  input: InputPart[];
}

/** The host's `turn/start`, and the place of the envelope that ours replaces. */
export interface Original {
  input: InputPart[];
  envelope?: Span;
  /** The end of its text, which the turn object was not given. */
  after?: string;
}

/** OpenClaw's own estimate. */
const TOKENS_PER_IMAGE = 2000;
/** Attachments may take this share of the budget, so that the conversation keeps the rest. */
const ATTACHMENT_SHARE = 0.5;
const SMALLEST_DOCUMENT_TOKENS = 300;

export async function fill(
  turn: ContinuityTurn,
  options: TurnOptions,
  target: { thread: Thread; binding: Binding },
  { input, envelope, after = "" }: Original,
): Promise<Filling> {
  turn.update(options);
  let planned = await turn.plan(target);
  if (planned.text + after === textOfInput(input)) return { ...planned, input };

  const sources = { history: messagesOf(options.history), engine: options.engine?.messages ?? [] };
  const messageOf = ({ source, age }: KeptMessage): Message => sources[source].at(-1 - age)!;
  const shown = sources.engine.length > 0 ? sources.engine : sources.history;
  const loaded = envelope ? attachmentsIn(input, envelope, shown) : new Map<Message, Attachments>();

  const { kept, tokens } = planned.plan.report;
  const { fitting, usedTokens } = await fit(kept.map(messageOf), loaded, tokens.budget * ATTACHMENT_SHARE);
  if (usedTokens > 0) {
    turn.update({ budget: { ...options.budget, maxContextTokens: tokens.budget - usedTokens } });
    planned = await turn.plan(target);
  }

  const placed = planned.plan.report.kept.flatMap((message) => {
    const attachments = fitting.get(messageOf(message));
    return attachments ? [{ ...attachments, end: planned.start + message.end }] : [];
  });
  return {
    ...planned,
    input: [...withAttachments(planned.text + after, placed), ...ownParts(input, envelope)],
  };
}

function messagesOf(history: History): readonly Message[] {
  if ("messages" in history) return history.messages;
  return Array.isArray(history) ? history : [];
}

/** The newest attachments of `messages` that there is room for. Only what was really loaded is charged. */
async function fit(messages: Message[], loaded: Map<Message, Attachments>, roomTokens: number) {
  const fitting = new Map<Message, Attachments>();
  let usedTokens = 0;
  for (const message of messages.toReversed()) {
    const attachments = loaded.get(message);
    if (!attachments) continue;
    const images = attachments.images.slice(0, Math.floor((roomTokens - usedTokens) / TOKENS_PER_IMAGE));
    usedTokens += images.length * TOKENS_PER_IMAGE;
    const document = await quote(attachments.text, Math.floor(roomTokens - usedTokens));
    usedTokens += document.tokens;
    const lost = attachments.images.length - images.length;
    const text = [document.text, lost > 0 && `[${lost} of its images omitted]`].filter(Boolean).join("\n");
    fitting.set(message, { text, images });
  }
  return { fitting, usedTokens };
}

/**
 * Quotes and clips a document by planning it as a conversation of one message.
 * It stays out of the history itself, where it would read as an edit of the stored message.
 */
async function quote(content: string, maxContextTokens: number): Promise<{ text: string; tokens: number }> {
  const nothing = { text: "", tokens: 0 };
  if (!content || maxContextTokens < SMALLEST_DOCUMENT_TOKENS) return nothing;
  const { planTurnAsync, countTokens } = addon();
  const plan = await planTurnAsync({
    thread: { id: "document", opened: "transient" },
    history: [{ role: "user", content }],
    prompt: "?",
    // OpenClaw marks a document as content from outside, but a person sent it.
    toolTraffic: "full",
    budget: { maxContextTokens },
  });
  const [kept] = plan.report.kept;
  if (plan.kind !== "projected" || !kept) return nothing;
  const text = plan.promptText.slice(kept.start, kept.end).replace(/^\[user.*\]\n/, "");
  return { text, tokens: countTokens(text) };
}
