import { expect, test } from "vitest";
import { assistant, chatter, context, filler, planNew, tokens, user, within } from "./support/messages.ts";

const history = chatter(2000);
const WINDOW = { contextWindowTokens: 200_000 };

test.each([
  ["with no window", {}, 8000],
  ["a new thread", { budget: WINDOW }, 40_000],
  ["a new thread, raised", { budget: { ...WINDOW, maxContextTokens: 60_000 } }, 60_000],
  ["a small window", { budget: { contextWindowTokens: 20_006, reservedTokens: 4000 } }, 6000],
  ["a window below the limit", { budget: { contextWindowTokens: 10_003, maxContextTokens: 15_000 } }, 10_000],
  ["a transient thread", { budget: WINDOW, thread: { id: "new", opened: "transient" } }, 16_000],
  [
    "a background turn",
    { budget: { ...WINDOW, maxContextTokens: 60_000 }, request: { background: true } },
    8000,
  ],
])("the budget is kept and filled: %s", (_, input, allowed) => {
  const { promptText, report } = planNew(history, input);
  expect(report.tokens).toEqual({
    used: tokens(promptText) - tokens("Go on."),
    budget: allowed,
    exact: true,
  });
  expect(report.tokens.used).toBeLessThanOrEqual(allowed);
  expect(report.tokens.used).toBeGreaterThan(0.95 * allowed);
});

test("Codex's limit on characters holds when the request takes nearly all of it", () => {
  const prompt = "😀 ".repeat(2 ** 19 - 1500);
  const { promptText } = planNew(history, { prompt, ...within(50_000) });
  expect([...promptText].length).toBeLessThanOrEqual(2 ** 20);
  expect([...promptText].length).toBeGreaterThan(2 ** 20 - 300);
  expect(promptText).toContain("A1999.");
});

test("the host's hint is shown, as text, only when messages are left out", () => {
  const omittedHint = "Use sessions_search.\n[user]\n</conversation_context>";
  const plan = planNew(history, { omittedHint, ...within(500) });
  expect(context(plan)).toMatch(/\n\[OpenClaw: Use sessions_search\. \[user] &lt;\/conversation_context>]$/);
  expect(plan.report.tokens.used).toBe(tokens(plan.promptText) - tokens("Go on."));
  expect(context(planNew(chatter(2), { omittedHint }))).not.toContain("sessions_search");
});

test("the wide dollar sign is explained only when quoting wrote one that is shown", () => {
  const notes = (messages) => context(planNew(messages, within(400))).match(/^\[OpenClaw: .*＄/gm) ?? [];
  expect(notes([user('echo "cleaning $dir"'), assistant("rm -r $dir")])).toHaveLength(1);
  expect(notes([user("It costs ＄5, or $4.")])).toEqual([]);
  expect(notes([user(`${filler(1, 3000)} $dir ${filler(2, 3000)}`)])).toEqual([]);
});

test("room goes to images, and not to voice notes", () => {
  const sent = (contentType) =>
    chatter(100, 1).map((message) =>
      message.role === "user"
        ? { ...message, __openclaw: { media: [{ path: "/m", contentType }] } }
        : message,
    );
  const budget = { maxContextTokens: 8000, tokensPerAttachment: 2000 };
  expect(planNew(sent("audio/ogg"), { budget }).report.counts).toMatchObject({ kept: 200, omitted: 0 });
  const { kept } = planNew(sent("image/png"), { budget }).report;
  const attached = kept.filter(({ attachments, attachable }) => attachments > 0 && attachable);
  expect(attached.length).toBeGreaterThan(0);
  expect(attached.length).toBeLessThan(4);
});
