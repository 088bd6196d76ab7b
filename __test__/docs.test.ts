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

test("the README's program carries the history in its first turn alone", () => {
  expect(run(block("README.md", "js"))).toMatch(
    /^OpenClaw assembled [^]*\nNever restart db-1\.\n[^]*\nWhat must you avoid\?\nThanks\.\n$/,
  );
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
