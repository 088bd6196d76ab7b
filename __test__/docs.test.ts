// The manual's examples are run as they are printed.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/files.ts";

const page = (path) => readFileSync(join(ROOT, path), "utf8");
const block = (path, language) => page(path).split(`\`\`\`${language}\n`)[1].split("```")[0];
const node = (...args) => execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
const run = (source) => node("--input-type=module", "-e", source);

test("the README's turn carries the history, and again after an overflow", () => {
  const output = run(`${block("README.md", "js")}
    let threads = 0, turns = 0;
    const codex = {
      open: ({ threadId }) => (threadId ? { id: threadId, opened: "resumed" } : { id: "t" + ++threads, opened: "started" }),
      run(thread, received) {
        console.log(thread.id, received.includes("earlier"));
        return { received, turnId: "u" + ++turns, error: turns === 2 ? "contextWindowExceeded" : undefined };
      },
    };
    const [store, history] = [{}, [{ role: "user", content: "earlier" }]];
    const answer = { role: "assistant", content: "ok", idempotencyKey: "codex-app-server:t1:u1:assistant" };
    await runTurn(codex, store, history, "one");
    await runTurn(codex, store, [...history, { role: "user", content: "one" }, answer], "two");
    console.log(store.binding.threadId);`);
  expect(output).toBe("t1 true\nt1 false\nt2 true\nt2\n");
});

test("the projection example prints what its page shows", () => {
  expect(run(block("docs/projection.md", "js"))).toBe(block("docs/projection.md", "text"));
});

test("the explain example prints what its page shows", () => {
  const [command, ...output] = block("docs/explain.md", "console").split("\n");
  expect(node("dist/cli/main.mjs", ...command.split(" ").slice(2))).toBe(output.join("\n"));
});

test.each(["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)])(
  "the links of %s lead somewhere",
  (path) => {
    const targets = [...page(path).matchAll(/\]\(([\w./-]+)[#)]/g)].map((match) =>
      join(ROOT, dirname(path), match[1]),
    );
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  },
);
