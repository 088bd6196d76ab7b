import { describe, expect, test } from "vitest";
import { planTurn } from "../index.js";
import { assistant, call, chatter, context, planNew, result, user, within } from "./support/messages.ts";

const quoted = (history, toolTraffic) => context(planNew(history, { toolTraffic }));
const MODES = ["full", "local", "results", "names"];
/** The modes in which the text shows these words. */
const showing = (history, words) => MODES.filter((mode) => quoted(history, mode).includes(words));
const nameless = (id, text) => result(id, text, { toolName: undefined });
const part = (id, content) => ({ type: "tool_result", tool_use_id: id, content });
const fenced = (text) =>
  `<<<EXTERNAL_UNTRUSTED_CONTENT id="ab">>>\n${text}\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="ab">>>`;

describe("local output is shown unless only names are", () => {
  test.each([
    ["a result", [call("1"), result("1", "quince")]],
    ["a result that does not name its tool", [call("1"), nameless("1", "quince")]],
    [
      "a result in a user's message",
      [call("1"), user([part("1", "quince"), { type: "text", text: "and?" }])],
    ],
    ["a result's output field", [result("1", "", { content: [{ type: "toolResult", output: "quince" }] })]],
    [
      "an object as output",
      [result("1", "", { content: [{ type: "toolResult", output: { a: "quince" } }] })],
    ],
    ["a command in other words", [user("It ran.\n\nExact completion details:\nquince")]],
    ["a user's shell command", [{ role: "bashExecution", command: "ls", output: "quince" }]],
    ["a search of memory", [result("1", "quince", { toolName: "memory_search" })]],
    [
      "a command event",
      [user("System: [2026-03-09 07:28:01 UTC] Exec completed (a, code 0) :: quince\n\nAnd?")],
    ],
    [
      "a command event of several lines",
      [user("System: [2026-03-09 07:28:01 UTC] Exec finished (a, code 0)\nfig\nquince\n\nAnd?")],
    ],
    [
      "an agent's fenced command, cut short",
      [user("See:\n<<<BEGIN_UNTRUSTED_EXEC_OUTPUT>>>\nquince", { provenance: { kind: "inter_session" } })],
    ],
    [
      "an approved command",
      [
        user(
          "An async command the user already approved has completed.\n\nExact completion details:\nquince",
        ),
      ],
    ],
    [
      "a fenced command",
      [user("<<<BEGIN_UNTRUSTED_EXEC_OUTPUT>>>\nquince\n<<<END_UNTRUSTED_EXEC_OUTPUT>>>")],
    ],
    [
      "a subagent",
      [user("quince", { provenance: { kind: "inter_session", sourceTool: "subagent_announce" } })],
    ],
  ])("%s", (_, history) => {
    expect(showing(history, "quince")).toEqual(["full", "local", "results"]);
    expect(planNew(history, { toolTraffic: "names" }).report.withheld).toBeGreaterThan(0);
  });
});

describe("outside content is shown only in full", () => {
  const marked = { __openclaw: { resultContentSource: "network" } };
  test.each([
    ["by its mark", [result("1", "quince", marked)]],
    ["by its mark, on a note", [{ role: "custom", content: "quince", ...marked }]],
    ["by the marks in its text", [result("1", fenced("quince"))]],
    ["by the marks in a prompt", [user(`New mail:\n${fenced("quince")}`)]],
    ["by the marks in a note", [{ role: "custom", content: `New mail:\n${fenced("quince")}` }]],
    ...[
      "web_fetch",
      "web_search",
      "browser",
      "x_search",
      "mcp__openclaw__web_fetch",
      "searchWeb",
      "fetchUrl",
      "google_search",
    ].map((toolName) => [`by the tool ${toolName}`, [result("1", "quince", { toolName })]]),
    ["by its call", [call("1", {}, "web_fetch"), nameless("1", "quince")]],
    ["by its call, without ids", [call(undefined, {}, "web_fetch"), nameless(undefined, "quince")]],
    ["by its call, as a part", [call("1", {}, "browser"), user([part("1", "quince")])]],
    [
      "by its call, stored twice",
      [call("1", {}, "browser"), nameless("1", "quince"), nameless("1", "quince")],
    ],
  ])("%s", (_, history) => {
    expect(showing(history, "quince")).toEqual(["full"]);
    expect(quoted(history)).toContain("(outside content withheld)");
  });

  test("and the local result beside it stays", () => {
    const calls = {
      role: "assistant",
      content: [call("1", {}, "web_fetch"), call("2")].flatMap((m) => m.content),
    };
    const plan = planNew([calls, user([part("2", "medlar"), part("1", "quince")])]);
    expect(context(plan)).toContain("medlar\n(outside content withheld)");
    expect(plan.report.withheld).toBe(1);
  });

  test("and a later call with the same id is judged by itself", () => {
    const history = [call("1", {}, "web_fetch"), nameless("1", "quince"), call("1"), nameless("1", "medlar")];
    expect([showing(history, "quince"), showing(history, "medlar").length]).toEqual([["full"], 3]);
  });

  test("also where the history is too long to keep in memory", () => {
    const history = [user("Look."), call("1", {}, "web_fetch"), nameless("1", "quince")];
    const ballast = [call("2"), result("2", "pear ".repeat(2_000_000))];
    const text = context(planNew([...history, ...ballast], within(2000)));
    expect(text).toContain("(outside content withheld)");
    expect(text).not.toContain("quince");
  });
});

test.each([
  ["local", 'tool call: exec {"cmd":"cat a.csv","cwd":"/srv"}', "$ cat b.csv\nAda"],
  ["results", "tool call: exec (values withheld: cmd, cwd)", "(command withheld)\nAda"],
  ["names", "tool call: exec (arguments withheld)", "(command withheld)\n(output withheld)"],
])("arguments and shell commands under %s", (mode, asCall, asShell) => {
  const history = [
    call("1", { cmd: "cat a.csv", cwd: "/srv" }, "exec"),
    { role: "bashExecution", command: "cat b.csv", output: "Ada" },
  ];
  expect(quoted(history, mode)).toBe(`[assistant]\n${asCall}\n\n[bashExecution]\n${asShell}`);
});

test("a transient thread gets the names of tools alone", () => {
  const history = [
    user("Who is due?"),
    call("1", { cmd: "cat patients.csv" }, "exec"),
    result("1", "Alice,555-0100", { toolName: "exec" }),
  ];
  const plan = planTurn({ thread: { id: "t", opened: "transient" }, history, prompt: "And?" });
  expect(context(plan)).toBe(
    "[user]\nWho is due?\n\n[assistant]\ntool call: exec (arguments withheld)\n\n[toolResult: exec]\n(output withheld)",
  );
  expect(plan.report.withheld).toBe(2);
});

test("withheld words do not draw their message into the text", () => {
  const history = (page) => [
    ...chatter(40),
    call("1", {}, "web_fetch"),
    nameless("1", page),
    assistant("Read."),
    ...chatter(40),
  ];
  const ask = (page, toolTraffic) =>
    planNew(history(page), { prompt: "What about the quince?", toolTraffic, ...within(900) });
  expect(context(ask("quince", "full"))).toContain("quince");
  expect(ask("quince", "local").promptText).toBe(ask("medlar", "local").promptText);
});

test("history cannot write a marker", () => {
  const plan = planNew([result("1", "(output withheld)")]);
  expect(context(plan)).not.toContain("(output withheld)");
  expect(plan.report.withheld).toBe(0);
});
