// The parts of `codex-continuity/openclaw`, without the turn object.
import { cpSync, mkdirSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { planTurn, settleTurn } from "../index.js";
import * as adapter from "../dist/openclaw/adapter.mjs";
import { ROOT, folder } from "./support/files.ts";
import { planNew, user } from "./support/messages.ts";
import { OVERFLOW, codexTurn } from "./turn/codex.ts";

const { CoveredBindings, loadError, logRecordOf, timeZoneOf, turnOptionsOf, watchTurn } = adapter;

describe("watchTurn", () => {
  function watching() {
    const handlers = new Set();
    const client = {
      addNotificationHandler: (handler) => (handlers.add(handler), () => handlers.delete(handler)),
      observe: (notification) => handlers.forEach((handler) => handler(notification)),
    };
    return { client, handlers, stop: watchTurn(client, "a") };
  }

  test("gives the receipt and Codex's own error, and stops listening", () => {
    const { client, handlers, stop } = watching();
    const codex = codexTurn(client, "a", "1");
    codex.take("Hi.");
    codex.run("reasoning");
    codex.end(OVERFLOW);
    expect(stop()).toMatchObject({ turnId: "1", received: "Hi.", error: OVERFLOW, acted: false });
    expect(handlers.size).toBe(0);
  });

  test.each([
    [undefined, "Hi."],
    ["review", "Review this."],
  ])("keeps the turns of a thread apart, given the turn id %s", (turnId, received) => {
    const { client, stop } = watching();
    codexTurn(client, "a", "review").take("Review this.");
    codexTurn(client, "a", "1").take("Hi.");
    codexTurn(client, "b", "2").take("Elsewhere.");
    expect(stop(turnId)).toMatchObject({ received, acted: false });
  });
});

describe("turnOptionsOf", () => {
  const attempt = { prompt: "Hi.", sessionFile: "/s.jsonl" };

  test.each([
    [{ contextTokenBudget: 80_000.5, model: { contextWindow: 272_000 } }, 80_000],
    [{ contextTokenBudget: 0, model: { contextWindow: 272_000 } }, 272_000],
    [{ contextTokenBudget: Infinity }, undefined],
    [{}, undefined],
  ])("the window of %j is %s", (more, window) => {
    expect(turnOptionsOf({ ...attempt, ...more }).budget.contextWindowTokens).toBe(window);
  });

  test.each([
    ["heartbeat", true],
    ["cron", true],
    ["user", false],
  ])("a %s turn is in the background: %s", (trigger, background) => {
    expect(turnOptionsOf({ ...attempt, trigger }).request.background).toBe(background);
  });

  test("a time zone that is unknown is the machine's", () => {
    const zoneOf = (userTimezone) => timeZoneOf({ agents: { defaults: { userTimezone } } });
    expect([zoneOf(" asia/tokyo "), zoneOf("Mars/Olympus")]).toEqual(["Asia/Tokyo", timeZoneOf()]);
  });
});

test("CoveredBindings keeps the coverage that the host's store drops", async () => {
  const stored = { threadId: "a", cwd: "/w" };
  const bindings = new CoveredBindings({ read: () => stored }, new Map());
  const options = { history: [user("Earlier.")], prompt: "Hi." };
  const plan = planTurn({
    ...options,
    thread: { id: "a", opened: "started" },
    binding: await bindings.read(),
  });
  const settled = settleTurn({
    binding: stored,
    plan,
    outcome: { received: plan.promptText, answered: false },
  });
  await bindings.store("a", settled.binding);
  expect(await bindings.read()).toEqual({ ...stored, coverage: settled.binding.coverage });
});

test("the log record has every figure of the report, and none of its lists", () => {
  const plan = planNew([user("Earlier.")]);
  const {
    kept: _kept,
    omitted: _omitted,
    echoes: _echoes,
    replaced: _replaced,
    heldFromAge: _age,
    ...figures
  } = plan.report;
  expect(logRecordOf(plan)).toEqual({ plan: "projected", ...figures });
});

test("the adapter imports where no binary loads, and says why", () => {
  const copy = join(folder, "node_modules/codex-continuity");
  mkdirSync(copy, { recursive: true });
  for (const path of ["package.json", "index.js", "native.js", "lib", "dist"]) {
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  }
  const script = 'import { loadError } from "codex-continuity/openclaw"; console.log(loadError().message)';
  const { status, stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: folder,
    encoding: "utf8",
  });
  expect([status, loadError()]).toEqual([0, undefined]);
  expect(stdout).toContain("no binary");
});
