import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { settleTurn } from "../index.js";
import { coverageFiles } from "../openclaw/adapter/coverage-files.mts";
import stored from "./stored/coverage-1.json";
import { folder } from "./support/files.ts";
import { planNew, user } from "./support/messages.ts";

const plan = planNew([user("Hello.")]);
const { coverage } = settleTurn({ plan, outcome: { received: plan.promptText } }).binding;
const FIRST_RELEASE = JSON.stringify(stored[0].binding.coverage);

function folderWith(files, daysOld) {
  const store = fs.mkdtempSync(join(folder, "store-"));
  const written = new Date(Date.now() - daysOld * 24 * 60 * 60 * 1000);
  for (const [name, content] of Object.entries(files)) {
    fs.writeFileSync(join(store, name), content);
    fs.utimesSync(join(store, name), written, written);
  }
  return store;
}

const FOREIGN = {
  "settings.json": '{"version":1,"theme":"dark"}',
  [`${randomUUID()}.json`]: '{"version":1,"thread":"general"}',
  [`${randomUUID()}.tmp`]: "half a download",
  "empty.json": "",
  "backup.tmp": FIRST_RELEASE,
};

test("old files of any release are pruned, and other programs' files stay", async () => {
  const ours = {
    "current.json": JSON.stringify(coverage),
    "first.json": FIRST_RELEASE,
    [`${randomUUID()}.tmp`]: FIRST_RELEASE.slice(0, 60),
    [`${randomUUID()}.codex-continuity.tmp`]: "",
  };
  const store = folderWith({ ...FOREIGN, ...ours }, 100);
  await coverageFiles(store).set("new", coverage);
  expect(fs.readdirSync(store).toSorted()).toEqual([...Object.keys(FOREIGN), "new.json"].toSorted());
});

test("recent coverage and a draft that is being written stay", async () => {
  const store = folderWith({ "a.json": FIRST_RELEASE, [`${randomUUID()}.codex-continuity.tmp`]: "" }, 0.5);
  await coverageFiles(store).set("new", coverage);
  expect(fs.readdirSync(store)).toHaveLength(3);
});

test("deleting a thread's coverage spares another program's file of that name", async () => {
  const store = folderWith({ "settings.json": FOREIGN["settings.json"], "ours.json": FIRST_RELEASE }, 0);
  for (const threadId of ["settings", "ours", "missing"]) await coverageFiles(store).delete(threadId);
  expect(fs.readdirSync(store)).toEqual(["settings.json"]);
});

test("a write that fails leaves no draft", async () => {
  const store = folderWith({}, 0);
  fs.mkdirSync(join(store, "blocked.json"));
  await expect(coverageFiles(store).set("blocked", coverage)).rejects.toThrow("blocked.json");
  expect(fs.readdirSync(store)).toEqual(["blocked.json"]);
});
