// All or nothing: where the swap cannot attach, it says so and the host behaves as stock.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, test } from "node:test";
import { openChat } from "./rig/chat.mjs";
import { MAY_DIST, REGISTER, startMay } from "./rig/may.mjs";
import { RUN, scratchFolder } from "./rig/scratch.mjs";
import { ENGINE, RESTRICTED } from "./scenarios.mjs";

const preload = (pattern) => ["--import", fs.globSync(`${MAY_DIST}/${pattern}`)[0]];

/** Makes the host look like a build in which one function has another name. */
function renaming(name) {
  const file = `${scratchFolder("rename")}/rename.mjs`;
  const load = `(url, context, next) => {
    const loaded = next(url, context);
    if (!url.includes("/run-attempt-")) return loaded;
    return { ...loaded, source: String(loaded.source).replaceAll("${name}", "renamed") };
  }`;
  fs.writeFileSync(file, `import { registerHooks } from "node:module"; registerHooks({ load: ${load} });`);
  return ["--import", file];
}

const CASES = {
  "a seam is missing": [
    [...renaming("prependCodexOpenClawPromptContext"), ...REGISTER],
    /prependCodex\w+ is missing/,
  ],
  "one chunk was loaded first": [
    [...preload("thread-lifecycle-*.js"), ...REGISTER],
    /thread-lifecycle.*loaded first/,
  ],
  "the whole bridge was loaded first": [
    [...preload("run-attempt-*.js"), ...REGISTER],
    /bridge was loaded first/,
  ],
};

for (const [name, [execArgv, why]] of Object.entries(CASES)) {
  test(name, async (t) => {
    const host = await startMay({ execArgv });
    t.after(host.stop);
    const chat = openChat(host);
    for (const options of [ENGINE, { ...ENGINE, ...RESTRICTED }, ENGINE]) await chat.say(options);
    // Half a swap would have muted the engine at turn 2, and a whole one would have mended turn 3.
    assert.deepEqual(chat.faults, ["turn 3 lacks U2 A2"]);
    assert.match(host.stderr(), /NOT ACTIVE on openclaw@2026\.5\.30-beta\.1/);
    assert.match(host.stderr(), why);
  });
}

function runBridgeOf(manifest, execArgv = REGISTER) {
  const folder = scratchFolder("package");
  const bridge = `${folder}/run-attempt-0123abcd.mjs`;
  fs.writeFileSync(`${folder}/package.json`, JSON.stringify(manifest));
  fs.writeFileSync(bridge, 'console.log("ran");');
  return spawnSync(process.execPath, [...execArgv, bridge], { cwd: RUN, encoding: "utf8" });
}

test("the release is unknown", () => {
  const { stdout, stderr } = runBridgeOf({ name: "@openclaw/codex", version: "2099.1.1" });
  assert.equal(stdout, "ran\n");
  assert.match(stderr, /NOT ACTIVE on @openclaw\/codex@2099\.1\.1: it supports .*2026\.9\.5/);
});

test("another package's file of the same name is left alone", () => {
  const { stdout, stderr } = runBridgeOf({ name: "another-package", version: "1.0.0" });
  assert.deepEqual({ stdout, stderr }, { stdout: "ran\n", stderr: "" });
});

describe("on a Node without load hooks", () => {
  const source = 'import m from "node:module"; delete m.registerHooks; delete m.findPackageJSON;';
  const OLD_NODE = ["--import", `data:text/javascript,${source}`];

  test("a program that inherits the flag runs undisturbed", () => {
    const { stdout, stderr } = runBridgeOf({ name: "another-package" }, [...OLD_NODE, ...REGISTER]);
    assert.deepEqual({ stdout, stderr }, { stdout: "ran\n", stderr: "" });
  });

  test("OpenClaw is told", () => {
    const manifest = { name: "openclaw", version: "2026.9.5" };
    const { stdout, stderr } = runBridgeOf(manifest, [...OLD_NODE, ...REGISTER]);
    assert.equal(stdout, "ran\n");
    assert.match(stderr, /NOT ACTIVE on openclaw@2026\.9\.5: Node .* has no module\.registerHooks/);
  });

  test("the plugin says so, also in /continuity", () => {
    const script = `import plugin from "${RUN}/node_modules/codex-continuity/dist/openclaw/plugin.mjs";
      plugin.register({ registerCommand: ({ handler }) => console.log(handler({}).text) });`;
    const args = [...OLD_NODE, ...REGISTER, "--input-type=module", "--eval", script];
    const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: RUN, encoding: "utf8" });
    for (const text of [stdout, stderr]) assert.match(text, /NOT ACTIVE .* has no module\.registerHooks/);
  });
});
