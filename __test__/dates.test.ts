import { describe, expect, test } from "vitest";
import { from, quiet, send, sendResult, stub } from "./everyday-rows.ts";
import {
  assistant,
  call,
  chatter,
  context,
  delivery,
  filler,
  planNew,
  result,
  tokens,
  user,
  within,
} from "./support/messages.ts";

const at = (time) => ({ timestamp: Date.parse(time) });
const dateLines = (plan) => context(plan).match(/^\[\d{4}-.*$/gm) ?? [];

test("a date stands before the first message, at each change of day and after a long pause", () => {
  const history = [
    user("The dentist is tomorrow.", at("2026-03-14T08:30Z")),
    assistant("Noted.", at("2026-03-14T08:31Z")),
    user("Late shift.", at("2026-03-14T22:55Z")),
    assistant("Good night.", at("2026-03-14T23:05Z")),
  ];
  expect(context(planNew(history, { timeZone: "Europe/Oslo" })).split("\n\n")).toEqual([
    "[2026-03-14 09:30 Sat Europe/Oslo]",
    "[user]\nThe dentist is tomorrow.",
    "[assistant]\nNoted.",
    "[2026-03-14 23:55 Sat]",
    "[user]\nLate shift.",
    "[2026-03-15 00:05 Sun]",
    "[assistant]\nGood night.",
  ]);
  expect(dateLines(planNew(history))).toEqual(["[2026-03-14 08:30 Sat UTC]", "[2026-03-14 22:55 Sat]"]);
});

test.each([undefined, 0, -5, 1_773_000_000, 1.8e15])("the timestamp %s gives no date", (timestamp) => {
  expect(dateLines(planNew([user("Hello.", { timestamp })]))).toEqual([]);
});

test("a clock that went back does not reorder messages", () => {
  const history = [user("First.", at("2026-03-14T08:30Z")), assistant("Second.", at("2025-01-01T08:30Z"))];
  expect(context(planNew(history))).toMatch(/First\.\n\n\[2025-01-01 08:30 Wed]\n\n\[assistant]\nSecond\./);
});

test("each kept message stands under its own day, and the dates are paid for", () => {
  const dayOf = (index) => new Date(Date.UTC(2026, 0, 1 + Math.floor(index / 6), 9));
  const history = chatter(300, 5).map((message, index) => ({ ...message, timestamp: +dayOf(index) }));
  const { promptText, report } = planNew(history, within(1500));
  for (const { age, start } of report.kept) {
    const dates = promptText.slice(0, start).match(/\d{4}-\d\d-\d\d/g);
    expect(dates.at(-1)).toBe(
      dayOf(history.length - 1 - age)
        .toISOString()
        .slice(0, 10),
    );
  }
  expect(tokens(promptText) - tokens("Go on.")).toBe(report.tokens.used);
  expect(report.tokens.used).toBeLessThanOrEqual(1500);
});

test("the gap after a request says that it was answered, only if it was", () => {
  const long = (seed) => filler(seed, 400);
  const history = [
    user("Cancel the order."),
    assistant(long(1)),
    user("Call the bank."),
    { role: "toolResult", toolName: "phone", content: long(2) },
    ...chatter(20, 1),
  ];
  const text = context(planNew(history, within(420)));
  expect(text).toContain("Cancel the order.\n\n[1 message omitted; already answered]");
  expect(text).toContain("Call the bank.\n\n[1 message omitted]");
});

describe("a request counts as answered", () => {
  const long = filler(1, 400);
  const toBo = [send("1", long, { target: "bo" }), sendResult("1")];
  const sendAndSave = assistant("", { content: [...send("1", long).content, ...call("2").content] });
  const gapAfter = (rows, more) =>
    context(planNew([user("Book the vet.", more), ...rows, ...chatter(20, 1)], within(420))).match(
      /the vet\.\n\n(.*)/,
    )[1];

  test.each([
    ["by words that were sent beside another call", [sendAndSave, sendResult("1"), result("2", long)]],
    ["by sent words, whatever follows", [send("1", long), sendResult("1"), call("2"), result("2", long)]],
    ["by work that ended in silence", [...toBo, assistant("NO_REPLY")]],
    ["by a mirror that is the only copy", [delivery(long), assistant("NO_REPLY")]],
    ["by a second try", [stub(), assistant(long)]],
  ])("%s", (_, rows) => {
    expect(gapAfter(rows)).toMatch(/omitted; already answered/);
  });

  test("also if another agent made it", () => {
    expect(gapAfter([assistant(long)], from("inter_session"))).toMatch(/omitted; already answered/);
  });

  test.each([
    ["an answer that broke off", [assistant(long, { stopReason: "error" })]],
    ["an answer that was stopped", [assistant(long, { stopReason: "aborted" })]],
    ["work that never ended", toBo],
    ["words before work that failed", [assistant(long), call("2"), result("2", long), stub()]],
    ["sent words before a failure", [send("1", long), sendResult("1"), stub()]],
    ["a send that failed", [send("1", long), sendResult("1", { isError: true }), assistant("NO_REPLY")]],
    ["a delivery after a failure", [stub(), delivery(long)]],
    ["a delivery after a later heartbeat", [...quiet(), delivery(long)]],
  ])("but not by %s", (_, rows) => {
    expect(gapAfter(rows)).toMatch(/omitted\]/);
  });
});

test("a background turn is told that no person has replied", () => {
  const history = [user("Tidy up."), assistant("Shall I delete the old data?")];
  expect(context(planNew(history, { request: { background: true } }))).toMatch(/no person has replied since/);
  expect(context(planNew(history))).not.toContain("no person");
});

test("automatic turns do not take the place of the last exchange", () => {
  const alerts = Array.from({ length: 30 }, (_, n) => [
    user("[OpenClaw heartbeat poll]"),
    assistant(`Alert ${n}: ${filler(n, 60)}`),
  ]);
  const history = [
    ...chatter(100),
    user("Which flight?"),
    assistant("The 9:40 or the 12:15?"),
    ...alerts.flat(),
  ];
  expect(context(planNew(history, within(500)))).toContain(
    "Which flight?\n\n[assistant]\nThe 9:40 or the 12:15?",
  );
});
