import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { ROOT, openclawFolder } from "./rig/install.mjs";
import { NEWEST, OLDEST } from "./rig/releases.mjs";
import { scratchFolder } from "./rig/scratch.mjs";

function assertCompiles(...args) {
  const tsc = `${ROOT}/node_modules/typescript/bin/tsc`;
  const { status, stdout } = spawnSync(process.execPath, [tsc, ...args], { cwd: ROOT, encoding: "utf8" });
  assert.equal(status, 0, stdout);
}

for (const release of [OLDEST, NEWEST]) {
  test(`the published types of ${release} fit ours with no cast`, () => {
    const folder = scratchFolder("types");
    fs.mkdirSync(`${folder}/node_modules`);
    fs.symlinkSync(openclawFolder(release), `${folder}/node_modules/openclaw`);
    fs.copyFileSync(new URL("rig/published-types.mts", import.meta.url), `${folder}/check.mts`);
    const options = ["--ignoreConfig", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
    assertCompiles(...options, `${folder}/check.mts`);
  });
}

test("the example bridge compiles", () => assertCompiles("--project", "openclaw/example"));
