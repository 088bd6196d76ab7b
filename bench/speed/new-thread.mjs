// A new thread, from an array or a file.
import { AIMessage, HumanMessage, trimMessages } from "@langchain/core/messages";
import { planTurn } from "codex-continuity";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { conversation, request } from "../conversations.mjs";
import { openClawReader, projectWithOpenClaw } from "../openclaw.mjs";
import { race } from "../timing.mjs";
import { onNewThread } from "./turns.mjs";

const count = (text) => countTokens(text, { disallowedSpecial: new Set() });
const plan = (history, prompt) => planTurn(onNewThread(history, prompt));

/** OpenClaw projects as many characters as we do. `read` gives it its messages. */
function contenders(sample, read = ({ history }) => history) {
  const size = plan(sample, "Go on.").promptText.length;
  const project = async (turn) => projectWithOpenClaw(await read(turn), turn.prompt, size);
  return {
    ours: ({ history, prompt }) => plan(history, prompt),
    theirs: async (turn) => count(await project(turn)),
    plain: project,
  };
}

/** Each round has a conversation that neither side has seen. */
export function unseen(length, style, rounds) {
  const turn = (round) => ({
    history: conversation(length, style, round + 1),
    prompt: request(style, round),
  });
  return race(rounds, contenders(conversation(length, style, 0)), turn);
}

/** Each round has one more exchange and another request. */
export function repeated(history, style) {
  const turn = (round) => {
    history = [...history, ...conversation(4, style, 5000 + round, history.at(-1).timestamp)];
    return { history, prompt: request(style, round) };
  };
  return race(30, contenders(history), turn);
}

export function unchanged(history, style, rounds, read) {
  return race(rounds, contenders(history, read), (round) => ({ history, prompt: request(style, round) }));
}

export const fromFile = (sessionFile, style, rounds) =>
  unchanged({ sessionFile }, style, rounds, openClawReader(sessionFile));

/** It counts the whole list again for each message that it drops, so one run has to do. */
export async function langChain(history) {
  const text = ({ content }) =>
    typeof content === "string" ? content : (content[0].text ?? JSON.stringify(content[0].arguments));
  const messages = history.map(
    (message) => new (message.role === "user" ? HumanMessage : AIMessage)(text(message)),
  );
  const tokenCounter = (list) => list.reduce((sum, message) => sum + count(message.content), 0);
  const start = performance.now();
  await trimMessages(messages, { maxTokens: 64_000, strategy: "last", tokenCounter });
  return performance.now() - start;
}
