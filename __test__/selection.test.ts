import { describe, expect, test } from "vitest";
import { countTokens } from "../index.js";
import {
  assistant,
  call,
  chatter,
  context,
  filler,
  planNew,
  result,
  summary,
  tokens,
  user,
  within,
} from "./support/messages.ts";

const work = (steps) =>
  Array.from({ length: steps }, (_, n) => [
    user(`Rule ${n}: keep it so.`),
    call(`c${n}`, { step: n }),
    result(`c${n}`, filler(n, 900)),
    assistant(filler(n, 120)),
  ]).flat();

test("everything that the user asked for outlasts replies and tool output, with the summaries and the last exchange", () => {
  const history = [
    summary(`Summary. ${filler(1, 200)}`),
    user("<summary id='1'>An engine's.</summary>"),
    ...work(100),
  ];
  const { promptText } = planNew(history, within(4000));
  for (const said of [history[0].summary, "An engine's.", history.at(-1).content[0].text])
    expect(promptText).toContain(said);
  expect([...promptText.matchAll(/Rule (\d+):/g)].map((match) => Number(match[1]))).toEqual([
    ...Array(100).keys(),
  ]);
});

test("when the user's messages do not all fit, the first and the newest do", () => {
  const { promptText } = planNew(chatter(2000), within(2000));
  for (const said of ["Q0. ", "Q1. ", "Q1998. ", "A1998. ", "Q1999. ", "A1999. "])
    expect(promptText).toContain(said);
});

test("a long message loses its middle, and says how much", () => {
  const text = `BEGIN ${filler(1, 5000)} END`;
  const plan = planNew([user(text)], within(300));
  const [, head, missing, tail] = /^\[user\]\n(BEGIN.*)\n\[(\d+) characters omitted\]\n(.*END)$/.exec(
    context(plan),
  );
  expect(head.length + Number(missing) + tail.length).toBe(text.length);
  expect(plan.report.kept).toMatchObject([{ clipped: true }]);
});

test("a history that fits to the token is carried whole", () => {
  const history = [...work(6), ...chatter(30, 1)];
  const whole = planNew(history, within(1e6)).promptText;
  const exact = tokens(whole) - tokens("Go on.");
  expect(planNew(history, within(exact))).toMatchObject({
    promptText: whole,
    report: { tokens: { used: exact, exact: true } },
  });
  expect(planNew(history, within(exact - 1)).promptText).not.toBe(whole);
});

test.each([0, 30, 70])("a budget of %i holds nothing useful, so the plan is unavailable", (budget) => {
  expect(planNew(chatter(3), within(budget))).toMatchObject({
    kind: "unavailable",
    report: { counts: { omitted: 6 } },
  });
});

describe.each([
  ["English", (n) => `${n} the quick brown fox jumps over the lazy dog. `],
  ["Chinese", (n) => `${n}数据库迁移安排在星期四晚上，鱻麤龘。`],
  ["Thai", (n) => `${n}ช่วยสรุปรายงานการประชุมเมื่อวาน`],
  ["emoji", (n) => `${n}🧑‍🚀🦩🪐`],
  ["hex", (n) => Buffer.from(filler(n, 4)).toString("hex")],
  ["base64", (n) => Buffer.from(filler(n, 6)).toString("base64")],
  ["special tokens", () => "<|endoftext|><|im_start|>"],
])("in %s", (_, piece) => {
  test.each([
    [500, 3],
    [4000, 3],
    [4000, 60],
    [4000, 600],
  ])("a budget of %i is kept and filled, by messages of %i pieces", (budget, pieces) => {
    const text = (n) => Array.from({ length: pieces }, (_, index) => piece(n + index)).join("");
    const plan = planNew(
      Array.from({ length: Math.ceil(3000 / pieces) }, (_, n) => (n % 2 ? assistant : user)(text(n))),
      within(budget),
    );
    const added = tokens(plan.promptText) - tokens("Go on.");
    expect(added).toBe(plan.report.tokens.used);
    expect(added).toBeLessThanOrEqual(budget);
    expect(added).toBeGreaterThanOrEqual(0.9 * budget);
    expect(countTokens(text(1))).toBe(tokens(text(1)));
  });
});

test("the report gives each kept message's range in UTF-16 units, and sets room aside for attachments", () => {
  const photo = (text) =>
    user([
      { type: "text", text },
      { type: "image", data: "AAAA" },
    ]);
  const history = [photo("😀 old"), assistant("é"), photo("new")];
  const { promptText, report } = planNew(history, {
    budget: { maxContextTokens: 1500, tokensPerAttachment: 1000 },
  });
  expect(
    report.kept.map(({ age, start, end, attachments, attachable }) => [
      age,
      promptText.slice(start, end),
      attachments,
      attachable,
    ]),
  ).toEqual([
    [2, "[user]\n😀 old\n(image)", 1, false],
    [1, "[assistant]\né", 0, true],
    [0, "[user]\nnew\n(image)", 1, true],
  ]);
});

describe("the last reply survives", () => {
  const asking = (text, count, output) => {
    const calls = Array.from({ length: count }, (_, n) => call(`c${n}`, { file: n }).content[0]);
    const reply = { role: "assistant", content: [{ type: "text", text }, ...calls] };
    return [...chatter(50), user("Read them."), reply, ...calls.map(({ id }) => result(id, output))];
  };

  test("more tool calls than fit, which go with their results", () => {
    const text = context(planNew(asking("Shall I drop the table?", 50, filler(1, 300)), within(1000)));
    expect(text).toMatch(/drop the table\?\n\(tool calls omitted\)\n\n\[50 messages omitted]$/);
  });

  test("whole, beside a result that must be clipped", () => {
    const words = filler(2, 350);
    expect(context(planNew(asking(words, 1, filler(1, 20_000)), within(8000)))).toContain(words);
  });

  const said = { type: "text", text: filler(2, 400) };
  const [small, large] = [10, 20_000].map((size) => call(`${size}`, { text: filler(3, size) }).content[0]);
  const pictured = { type: "text", text: `${said.text} data:image/png;base64,${"QUJD".repeat(20_000)}` };
  test.each([
    ["before them", [said, large], `${said.text}\ntool call: bash`],
    ["after them", [large, said], `"}\n${said.text}`],
    [
      "after a small call",
      [{ type: "text", text: "First." }, small, said, large],
      `${said.text}\ntool call: bash`,
    ],
    [
      "with a data URL",
      [pictured, large],
      `${said.text} data:image/png;base64,<binary data omitted>\ntool call: bash`,
    ],
  ])("whole, beside arguments that must be clipped: %s", (_, content, joint) => {
    const history = [...chatter(200), { role: "assistant", content }, result("20000", "ok")];
    const sent = context(planNew(history));
    expect([joint, "tool call: bash", "characters omitted"].filter((text) => !sent.includes(text))).toEqual(
      [],
    );
  });

  test("in a script that takes many tokens", () => {
    expect(planNew([user("𓀀".repeat(900)), assistant("𓀁".repeat(900))], within(400)).kind).toBe("projected");
  });
});

test("a clip fills the budget although its text is uneven", () => {
  const text = "-".repeat(200_000) + "𓀀".repeat(20_000) + "=".repeat(200_000);
  expect(planNew([user(text)], within(8000)).report.tokens.used).toBeGreaterThan(7200);
});
