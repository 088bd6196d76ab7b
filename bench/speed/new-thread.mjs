import { basename } from "node:path";
import { AIMessage, HumanMessage, trimMessages } from "@langchain/core/messages";
import { planTurn } from "codex-continuity";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { STYLES, conversation, request } from "../conversations.mjs";
import { openClawReader, projectWithOpenClaw } from "../openclaw.mjs";
import { figure, race, table, times } from "../timing.mjs";
import { megabytes, onNewThread, sessionOf } from "./turns.mjs";

const count = (text) => countTokens(text, { disallowedSpecial: new Set() });
const plan = (history, prompt) => planTurn(onNewThread(history, prompt));

/** OpenClaw projects as many characters as we do. `read` gives it its messages. */
function contenders(sample, read = ({ history }) => history) {
  const size = plan(sample, "Go on.").promptText.length;
  const project = async (turn) => projectWithOpenClaw(await read(turn), turn.prompt, size);
  return {
    ours: ({ history, prompt }) => plan(history, prompt),
    counted: async (turn) => count(await project(turn)),
    plain: project,
  };
}

/** Each round has a conversation that neither side has seen. */
function unseen(length, style, rounds) {
  const turn = (round) => ({
    history: conversation(length, style, round + 1),
    prompt: request(style, round),
  });
  return race(rounds, contenders(conversation(length, style, 0)), turn);
}

/** Each round has one more exchange and another request. */
function repeated(history, style) {
  const turn = (round) => {
    history = [...history, ...conversation(4, style, 5000 + round, history.at(-1).timestamp)];
    return { history, prompt: request(style, round) };
  };
  return race(30, contenders(history), turn);
}

function unchanged(history, style, rounds, read) {
  return race(rounds, contenders(history, read), (round) => ({ history, prompt: request(style, round) }));
}

const fromFile = (sessionFile, style, rounds) =>
  unchanged({ sessionFile }, style, rounds, openClawReader(sessionFile));

/** It counts the whole list again for each message that it drops, so one run has to do. */
async function langChain(history) {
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

export async function newThread(sessionFiles) {
  const row = table("A new thread", "History", "Text", "Ours", "OpenClaw", "With a count", "Gain", "Floor");
  const report = (name, style, { ours, counted, plain }, floor) => {
    const least = floor && times(style === "CJK" ? 2 : floor);
    row(name, style, ours, plain, counted, times(counted / ours), least);
  };

  report("Array of 40", "prose", await unseen(40, "prose", 90));
  for (const style of STYLES) report("Array of 1,000", style, await unseen(1000, style, 15), 2);
  for (const style of STYLES)
    report("Array of 1,000, repeated", style, await repeated(conversation(1000, style, 1000), style), 3);
  report("Array of 10,000", "prose", await unseen(10_000, "prose", 6));
  const longest = conversation(100_000, "prose", 0);
  report("Array of 100,000", "prose", await unchanged(longest, "prose", 3));
  for (const style of STYLES) {
    const file = sessionOf(conversation(10_000, style, 0));
    report(`File of 10,000, ${megabytes(file)}`, style, await fromFile(file, style, 12), 4);
  }
  const largest = sessionOf(longest);
  report(`File of 100,000, ${megabytes(largest)}`, "prose", await fromFile(largest, "prose", 3), 4);

  for (const file of sessionFiles) {
    const history = await openClawReader(file)();
    report(`Array of ${figure(history.length)}, repeated`, basename(file), await repeated(history, "prose"));
    report(`File of ${megabytes(file)}`, basename(file), await fromFile(file, "prose", 30));
  }
  const trimming = await langChain(conversation(400, "prose", 1));
  console.log(`\nLangChain's \`trimMessages\` takes ${figure(trimming)} for 400 messages of prose.`);
}
