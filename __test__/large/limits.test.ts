// npm run test:large: the largest sizes, each in a process with a cap on its memory and its time. Linux only.
import { spawnSync } from "node:child_process";
import { appendFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { generate, writeSession } from "../../bench/conversations.mjs";
import { ROOT, entry, fileOf, folder, lines } from "../support/files.ts";
import { user } from "../support/messages.ts";

const MB = 2 ** 20;

/** Plans a new thread. It is killed after a minute of processor time, and cannot allocate over 2 GiB. */
function capped(name, history) {
  const script = `
    const { countTokens, planTurn } = require(${JSON.stringify(ROOT)});
    const history = ${typeof history === "string" ? history : JSON.stringify(history)};
    countTokens("load");
    const [before, start] = [process.resourceUsage().maxRSS, performance.now()];
    const { kind, reason, report } = planTurn({ thread: { id: "t", opened: "started" }, history, prompt: "the release?", budget: { maxContextTokens: 64000 } });
    const [ms, mb] = [performance.now() - start, (process.resourceUsage().maxRSS - before) / 1024].map(Math.round);
    console.log(JSON.stringify({ kind, reason, ms, mb, ...report.counts, damaged: report.damagedLines }));`;
  const { stdout, stderr } = spawnSync(
    "prlimit",
    ["--cpu=60", `--data=${2048 * MB}`, process.execPath, "-e", script],
    { encoding: "utf8" },
  );
  expect(stderr).toBe("");
  console.log(
    name,
    history.sessionFile ? `${Math.round(statSync(history.sessionFile).size / 1e6)} MB` : "",
    stdout.trim(),
  );
  if (history.sessionFile) rmSync(history.sessionFile);
  return JSON.parse(stdout);
}

function appended(count, make) {
  const history = fileOf([]);
  for (let from = 0; from < count; from += 10_000) {
    appendFileSync(
      history.sessionFile,
      lines(Array.from({ length: Math.min(10_000, count - from) }, (_, index) => make(from + index))),
    );
  }
  return history;
}
const linked = (n) => entry(`e${n}`, n ? `e${n - 1}` : null, user(`message ${n}`));

test.each([114_000, 1_140_000])("a file of %i messages is planned in under 512 bytes a message", (count) => {
  const { kept, omitted, mb } = capped(`${count} messages`, {
    sessionFile: writeSession(`${folder}/long.jsonl`, generate(count, "prose", 1)),
  });
  expect(kept + omitted).toBe(count);
  expect(mb).toBeLessThan(16 + (512 * count) / MB);
});

test.each([20_000, 200_000])("%i missing parents are each passed once", (count) => {
  expect(
    capped(
      `${count} orphans`,
      appended(count, (n) => entry(`e${n}`, "gone", user(`message ${n}`))),
    ),
  ).toMatchObject({ kind: "projected", damaged: count });
});

test("2,000,000 messages are planned, and one more is refused", () => {
  expect(capped("at the limit", appended(2_000_000, linked)).kind).toBe("projected");
  expect(capped("over the limit", appended(2_000_001, linked)).reason).toMatch(/2,000,000 messages/);
});

test.each([10, 100])("a string of %i MB is clipped, in an array and in a file", (size) => {
  expect(
    capped(
      `array, ${size} MB string`,
      `[{ role: "user", content: Buffer.alloc(${size * MB}, "lorem ").toString() }]`,
    ).clipped,
  ).toBe(1);
  expect(capped("one line", fileOf([entry("a", null, user("lorem ".repeat((size * MB) / 6)))])).clipped).toBe(
    1,
  );
});

test.each([
  [300 * MB, /256 MiB in a line/],
  [4097 * MB, /4 GiB in a file/],
])("%i bytes without a line feed are refused", (size, cause) => {
  const history = fileOf([]);
  truncateSync(history.sessionFile, size);
  expect(capped("refused", history).reason).toMatch(cause);
});
