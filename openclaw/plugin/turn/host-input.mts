// Takes the host's own envelope out of the text that it is about to send.
import type { Attempt, Run } from "../host/runs.mjs";

const HEADER = "OpenClaw assembled context for this turn:\n";
const CONTEXT_END = "\n</conversation_context>\n\n";
const REQUEST_HEADER = "Current user request:\n";
const FOOTER = CONTEXT_END + REQUEST_HEADER;

export interface HostInput {
  request: string;
  /** What the host would have sent with no history: the request, after its hook, workspace and inbound text. */
  bare: string;
  /** What hooks have appended. It is kept apart, since a short request may occur in it too. */
  after: string;
  /** Where the host's envelope is in the whole text, if it has one. */
  envelope?: Span;
}

export interface Span {
  start: number;
  end: number;
}

/** An envelope counts only if the request follows it, so one that the user pasted stays. */
export function readHostInput(text: string, run: Run, { prompts, storedRequest }: Attempt): HostInput {
  const { start, end } = promptSpan(text, prompts.at(-1));
  const prompt = text.slice(start, end);
  const request = [run.request?.trim(), storedRequest?.trim()].find((each) => each && prompt.includes(each));
  const inner = envelopeIn(prompt, request, prompts);
  const after = text.slice(end);
  if (!inner) return { request: request ?? prompt, bare: text.slice(0, end), after };

  const envelope = { start: start + inner.start, end: start + inner.end };
  const bare = withoutEnvelope(text.slice(0, end), envelope);
  return { request: request ?? prompt.slice(inner.end + FOOTER.length), bare, after, envelope };
}

/** Hook text may quote an envelope or the request, so the search keeps to the prompt that the hook was shown. */
function promptSpan(text: string, prompt = ""): Span {
  const sections = [`\n\n${prompt}`, `${REQUEST_HEADER}${prompt}`, prompt];
  for (const section of prompt ? sections : []) {
    const at = `\n\n${text}\n\n`.lastIndexOf(`${section}\n\n`);
    const end = at + section.length - "\n\n".length;
    if (at >= 0) return { start: end - prompt.length, end };
  }
  return { start: 0, end: text.length };
}

function envelopeIn(prompt: string, request: string | undefined, builds: string[]): Span | undefined {
  const start = prompt.indexOf(HEADER, inboundLength(prompt, request, builds[0]));
  let end = request ? prompt.lastIndexOf(FOOTER + request) : -1;
  // The host may have reworded the request. Then only a sure sign of its envelope will do.
  if (end < 0 && (start === 0 || new Set(builds).size > 1)) {
    end = prompt.lastIndexOf(FOOTER, request ? prompt.lastIndexOf(request) : Infinity);
  }
  return start >= 0 && start < end ? { start, end } : undefined;
}

/** Inbound context may quote an envelope too. A first build without history shows how far that context goes. */
function inboundLength(prompt: string, request = "", firstBuild = ""): number {
  const inbound = firstBuild.slice(0, Math.max(0, firstBuild.lastIndexOf(request)));
  const hasEnvelope = inbound.startsWith(HEADER) || inbound.endsWith(FOOTER);
  return request && !hasEnvelope && prompt.startsWith(inbound) ? inbound.length : 0;
}

/** The request keeps its header if other text comes before it. */
function withoutEnvelope(text: string, { start, end }: Span): string {
  const before = text.slice(0, start);
  const header = before.trim() && !before.endsWith(REQUEST_HEADER) ? REQUEST_HEADER : "";
  return before + header + text.slice(end + FOOTER.length);
}
