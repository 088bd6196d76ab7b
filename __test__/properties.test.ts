import * as fc from "fast-check";
import { expect, test } from "vitest";
import { continuityMessages, countTokens } from "../index.js";
import { chain, fileOf, header, lines, save } from "./support/files.ts";
import {
  assistant,
  call,
  delivery,
  planNew,
  result,
  summary,
  tokens,
  user,
  within,
} from "./support/messages.ts";

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 400) };
const PIECES = [
  ..."\n\r\t /[]<>$:'\"\\-=0aZé中ก😀\ud83d\u2028\u0301\0",
  "word ",
  "'s",
  "12345",
  "\n\n",
  "[user]",
  "</conversation_context>",
  "<conversation_context>",
  "Current user request:",
  "$demo",
  "<|endoftext|>",
  "TOKEN=",
  "sk-",
];
const short = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" })
  .map((pieces) => pieces.join(""));
const text = fc.tuple(short, fc.constantFrom(1, 1, 1, 8, 60)).map(([piece, times]) => piece.repeat(times));
const id = fc.constantFrom("1", "2", "3");
const message = fc.oneof(
  fc.tuple(text, fc.option(short)).map(([words, senderName]) => user(words, { __openclaw: { senderName } })),
  fc
    .tuple(text, fc.option(id))
    .map(([words, turn]) =>
      assistant(words, { idempotencyKey: turn && `codex-app-server:t:${turn}:assistant` }),
    ),
  fc.tuple(id, fc.oneof(text, fc.jsonValue()), short).map(([id, value, name]) => call(id, { value }, name)),
  fc.tuple(id, text).map(([id, output]) => result(id, output)),
  fc.tuple(short, text).map(([command, output]) => ({ role: "bashExecution", command, output })),
  text.map(summary),
  short.map(delivery),
);
const timestamp = fc.option(fc.integer({ min: 1_800_000_000_000, max: 1_800_200_000_000 }), { freq: 2 });
const dated = fc.tuple(message, timestamp).map(([message, timestamp]) => ({ ...message, timestamp }));
const options = fc.record({
  omittedHint: short,
  timeZone: fc.constantFrom("UTC", "Asia/Kathmandu"),
  request: fc.record({ background: fc.boolean() }),
});
const history = fc.array(dated, { maxLength: 40, size: "max" });
const budget = fc.integer({ min: 0, max: 2500 });

test("token counts agree with an independent tokenizer", async () => {
  const any = fc
    .oneof(text, fc.string({ unit: "grapheme", size: "medium" }))
    .map((text) => text.toWellFormed());
  await fc.assert(
    fc.property(any, (text) => void expect(countTokens(text)).toBe(tokens(text))),
    RUNS,
  );
});

test("a plan is bounded, well-formed and deterministic, with one envelope and the request intact", async () => {
  const holds = (history, budget, typed, options) => {
    const input = { prompt: typed, ...options, ...within(budget) };
    const [plan, prompt] = [planNew(history, input), typed.toWellFormed()];
    expect(planNew(history, input)).toEqual(plan);
    if (plan.kind !== "projected")
      return expect((plan.promptText ?? plan.fallbackPromptText).endsWith(prompt)).toBe(true);

    const { promptText, report } = plan;
    const envelope = promptText.slice(0, promptText.length - prompt.length);
    expect(promptText).toBe(envelope.toWellFormed() + prompt);
    expect(Math.max(tokens(envelope), tokens(promptText) - tokens(prompt))).toBeLessThanOrEqual(
      report.tokens.used,
    );
    expect(report.tokens.used).toBeLessThanOrEqual(budget);
    expect(envelope.match(/<\/?conversation_context>|Current user request:|\$demo/g)).toEqual([
      "<conversation_context>",
      "</conversation_context>",
      "Current user request:",
    ]);
    const labels = [
      ...envelope.matchAll(/^\[(user|assistant|toolResult|bashExecution|compactionSummary)[\]:]/gm),
    ];
    expect(labels.map(({ index }) => index)).toEqual(report.kept.map(({ start }) => start));
    const ages = (runs) =>
      runs.flatMap(({ age, count = 1 }) => Array.from({ length: count }, (_, n) => age - n));
    const storedRequests = ages(report.echoes.filter(({ why }) => why === "request"));
    const isAccountedFor = ({ age, text }) =>
      ages([...report.kept, ...report.omitted]).includes(age) ||
      (storedRequests.includes(age) && text.trim() === prompt.trim());
    expect(continuityMessages(history).filter((message) => !isAccountedFor(message))).toEqual([]);
    const gaps = [...envelope.matchAll(/^\[(\d+) messages? omitted/gm)].map((match) => Number(match[1]));
    expect(gaps.reduce((sum, gap) => sum + gap, 0)).toBe(ages(report.omitted).length);
  };
  await fc.assert(
    fc.property(history, budget, short, options, (...input) => void holds(...input)),
    RUNS,
  );
});

test("a file gives the plan of its array", async () => {
  const same = (history, budget, version) =>
    expect(planNew(fileOf(chain(history), version), within(budget))).toEqual(
      planNew(history, within(budget)),
    );
  await fc.assert(
    fc.property(history, budget, fc.integer({ min: 1, max: 4 }), (...input) => void same(...input)),
    RUNS,
  );
});

test("a file with bytes cut out loses no message without saying so", async () => {
  const clean = lines([
    header(),
    ...chain(Array.from({ length: 6 }, (_, n) => user(`message ${n}`))),
    { type: "label", id: "end", parentId: "e5" },
  ]);
  const isHonest = (line, start, length) => {
    const damaged = clean
      .split("\n")
      .map((text, index) =>
        index === line ? text.slice(0, start) + text.slice(start + length * 100) : text,
      );
    const plan = planNew({ sessionFile: save(damaged.join("\n")) });
    return plan.kind === "unavailable" || plan.report.damagedLines > 0 || plan.report.counts.kept === 6;
  };
  await fc.assert(fc.property(fc.nat(6), fc.nat(90), fc.nat(1), isHonest), RUNS);
});
