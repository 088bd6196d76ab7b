// `explain --find`: what became of the messages that contain a text.
import { continuityMessages, describeThread, findMessages } from "codex-continuity";
import type { Binding, History, Plan } from "codex-continuity";
import { fateInPlan, fateInThread, placeInWords, printable } from "../openclaw/adapter/explanation.mjs";
import { textOf } from "../openclaw/adapter/plan.mjs";
import { paint } from "./terminal.mjs";

const EXCERPT_MARGIN = 40;

/** Each message that contains `text`: its fate, and the text among its neighbouring words. */
export function whatBecameOf(text: string, history: History, plan: Plan, binding: Binding | null): string[] {
  // A plan reads no further back than it must, so the rest is told by the thread's coverage.
  const thread = describeThread({ binding, history });
  const messages = new Map(continuityMessages(history).map((message) => [message.age, message]));
  const placeIn = (whole: string): number => whole.toLowerCase().indexOf(text.toLowerCase());
  return findMessages(history, text).map((age) => {
    const [shade, fate] = fateInPlan(plan.report, age) ?? fateInThread(thread, age);
    const kept = plan.report.kept.find((message) => message.age === age);
    const isCut = kept?.clipped && placeIn(textOf(plan).slice(kept.start, kept.end)) < 0;
    const line = `${placeInWords(age)}: ${paint(shade, fate + (isCut ? ", without the text" : ""))}`;
    const message = messages.get(age);
    if (!message) return line;
    const excerpt = excerptAt(message.text, placeIn(message.text), text.length);
    return `${line}\n    [${message.role}] ${printable(excerpt.replace(/\s+/g, " ").trim())}`;
  });
}

/** `place` is in the lower-case text, where a character can be longer. */
function excerptAt(whole: string, place: number, length: number): string {
  const characters = Array.from(whole);
  let passed = 0;
  const at = characters.findIndex((character) => (passed += character.toLowerCase().length) > place);
  return characters.slice(Math.max(0, at - EXCERPT_MARGIN), at + length + EXCERPT_MARGIN).join("");
}
