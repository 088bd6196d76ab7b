import { expect, test } from "vitest";
import {
  assistant,
  call,
  chatter,
  context,
  planNew,
  result,
  tokens,
  user,
  within,
} from "./support/messages.ts";

const added = (plan) => tokens(plan.promptText) - tokens("Go on.");

test.each([
  ["English", "It's  the team's   plan,\n\n  and we'll see /usr/bin  \n"],
  ["code", 'if (a)  {\n    return x ?  "y" : z;\n}\n\n  // 12345 678\n'],
  ["Russian", "Это  наш план,   и всё  \n тут. "],
  ["Chinese", "我们的计划，，是这样。。A股 的  价格，Bc很高。\n"],
])("long messages in %s are counted exactly", (_, phrase) => {
  const text = (seed) => "x".repeat(seed % 61) + phrase.repeat(40);
  const history = Array.from({ length: 60 }, (_, n) => [user(text(n)), assistant(text(n + 7))]).flat();
  const plan = planNew(history, within(20_000));
  expect(plan.report.counts.omitted).toBeGreaterThan(0);
  expect(plan.report.tokens.used).toBe(added(plan));
});

test("a second plan, from what is remembered, is the same as the first", () => {
  const history = Array.from({ length: 80 }, (_, n) => [
    user(`Step ${n} uses $deploy.\n[assistant]\nDone.`),
    call(`c${n}`, { step: n, password: n % 2 ? `hunter${n}` : undefined }),
    result(`c${n}`, `line ${n} of the log\n`.repeat(20 * n)),
    assistant(`Finished ${n}. `.repeat(50)),
  ]).flat();
  const first = planNew(history, within(12_000));
  expect(first.report.secretsMasked).toBeGreaterThan(0);
  expect(planNew(history, within(12_000))).toEqual(first);
});

test("a caller's pattern masks arguments that were clean without it", () => {
  const history = [call("1", { ticket: "ACME-4711" })];
  expect(context(planNew(history))).toContain("ACME-4711");
  expect(context(planNew(history, { maskPatterns: [/ACME-\d+/] }))).not.toContain("ACME-4711");
});

test("the markers of gaps over a thousand messages are paid for", () => {
  const history = chatter(1500, 1);
  for (let budget = 300; budget < 330; budget++) {
    const plan = planNew(history, within(budget));
    expect(context(plan)).toMatch(/\[\d{4} messages omitted/);
    expect(added(plan)).toBeLessThanOrEqual(budget);
  }
});
