import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

export const ROOT = join(import.meta.dirname, "../..");
export const folder = mkdtempSync(join(tmpdir(), "codex-continuity-test-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

let files = 0;
export function save(content, name = `${++files}.jsonl`) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export const header = (version = 3) => ({
  type: "session",
  id: "session",
  ...(version > 1 ? { version } : {}),
});
export const lines = (entries) =>
  entries.map((entry) => `${typeof entry === "string" ? entry : JSON.stringify(entry)}\n`).join("");
export const entry = (id, parentId, message) => ({ type: "message", id, parentId, message });
export const chain = (messages) =>
  messages.map((message, index) => entry(`e${index}`, index ? `e${index - 1}` : null, message));
export const fileOf = (entries, version = 3) => ({ sessionFile: save(lines([header(version), ...entries])) });

/** Runs a script in a process of its own, with the addon as `addon`. */
export function inProcess(script, ...flags) {
  const source = `const addon = require(${JSON.stringify(ROOT)}); ${script}`;
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, "-e", source], {
    encoding: "utf8",
    timeout: 100_000,
  });
  return { status, stdout: stdout.trim(), stderr };
}
