// Installs the pinned hosts once, and this package, as a packed tarball, on every run.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { OFFLINE_CONFIG, offlineEnv } from "./offline.mjs";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const HOSTS = process.env.CONTINUITY_HOSTS ?? path.join(os.tmpdir(), "codex-continuity-hosts");

const PINS = {
  node: ["node@24.21.0"],
  may: ["openclaw@2026.5.30-beta.1", "@openai/codex@0.135.0"],
  september: ["openclaw@2026.9.5"],
  codexPlugin: ["@openclaw/codex@2026.9.5"],
  newestCodex: ["@openai/codex@0.177.4"],
};

/** A folder is named after its pins, so a new pin never meets an old install. */
export const folderOf = (name) => path.join(HOSTS, PINS[name].join("+").replaceAll("/", "-"));

export const NODE_24 = `${folderOf("node")}/node_modules/node/bin/node`;
export const OPENCLAW_CLI = `${folderOf("september")}/node_modules/openclaw/openclaw.mjs`;

export function codexBinary(name) {
  const [binary] = fs.globSync(`${folderOf(name)}/**/@openai/codex-*/vendor/*/bin/codex`);
  return binary;
}

function npm(...args) {
  const quiet = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"];
  return execFileSync("npm", [...args, ...quiet], { encoding: "utf8" });
}

function installOnce(name, install) {
  const folder = folderOf(name);
  if (fs.existsSync(`${folder}/installed`)) return;
  console.log(`Installing ${PINS[name].join(" and ")}`);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  install(folder, PINS[name]);
  fs.writeFileSync(`${folder}/installed`, "");
}

/** OpenClaw registers the Codex harness only for a plugin that its own installer has recorded. */
function installCodexPlugin(folder, [pin]) {
  const env = offlineEnv(folder);
  const config = { ...OFFLINE_CONFIG, logging: { file: `${folder}/openclaw.log` } };
  fs.writeFileSync(`${env.OPENCLAW_STATE_DIR}/openclaw.json`, JSON.stringify(config));
  execFileSync(NODE_24, [OPENCLAW_CLI, "plugins", "install", `npm:${pin}`, "--pin"], {
    env: {
      ...env,
      PATH: `${path.dirname(NODE_24)}:${env.PATH}`,
      NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
      npm_config_registry: npm("config", "get", "registry").trim(),
      npm_config_audit: "false",
      npm_config_update_notifier: "false",
    },
  });
  for (const leftover of [env.TMPDIR, env.HOME]) fs.rmSync(leftover, { recursive: true });
}

export function installHosts() {
  // The `node` package fetches its binary in an install script.
  installOnce("node", (folder, pins) => npm("install", "--prefix", folder, ...pins));
  for (const name of ["may", "september", "newestCodex"]) {
    installOnce(name, (folder, pins) => npm("install", "--prefix", folder, "--ignore-scripts", ...pins));
  }
  installOnce("codexPlugin", installCodexPlugin);
}

/** Leaves `package.tgz` in `folder`, and its contents in `node_modules` there. */
export function installPackage(folder) {
  const tarball = npm("pack", ROOT, "--ignore-scripts", "--pack-destination", folder).trim();
  fs.renameSync(`${folder}/${tarball}`, `${folder}/package.tgz`);
  npm("install", "--prefix", folder, "--offline", `${folder}/package.tgz`);
}
