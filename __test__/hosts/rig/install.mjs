// Installs the pinned hosts once, and this package, as a packed tarball, on every run.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { offlineConfig, offlineEnv } from "./offline.mjs";
import { NEWEST, NEWEST_CODEX, OLDEST, RELEASES, chosenReleases } from "./releases.mjs";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const HOSTS = process.env.CONTINUITY_HOSTS ?? path.join(os.tmpdir(), "codex-continuity-hosts");

/** A folder is named after its pin, so a new pin never meets an old install. */
const folderOf = (pin) => path.join(HOSTS, pin.replaceAll("/", "-"));

/** The `openclaw` package of a release. */
export const openclawFolder = (release) => `${folderOf(`openclaw@${release}`)}/node_modules/openclaw`;

/** A state folder into which that release has installed `@openclaw/codex`. */
export const codexPluginFolder = (release) =>
  folderOf(`openclaw@${release}+@openclaw/codex@${RELEASES[release].codexPlugin}`);

export function codexBinary(version) {
  const [binary] = fs.globSync(`${folderOf(`@openai/codex@${version}`)}/**/vendor/*/bin/codex`);
  return binary;
}

function npm(...args) {
  const quiet = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"];
  return execFileSync("npm", [...args, ...quiet], { cwd: ROOT, encoding: "utf8" });
}

function installOnce(folder, install) {
  if (fs.existsSync(`${folder}/installed`)) return;
  console.log(`Installing ${path.basename(folder)}`);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  install(folder);
  fs.writeFileSync(`${folder}/installed`, "");
}

const installPin = (pin) =>
  installOnce(folderOf(pin), (folder) => npm("install", "--prefix", folder, "--ignore-scripts", pin));

/** Runs a release's command line once, with its state in `folder`. */
function openclaw(release, folder, ...args) {
  const env = offlineEnv(folder);
  const config = { ...offlineConfig(release), logging: { file: `${folder}/openclaw.log` } };
  fs.writeFileSync(`${env.OPENCLAW_STATE_DIR}/openclaw.json`, JSON.stringify(config));
  execFileSync(process.execPath, [`${openclawFolder(release)}/openclaw.mjs`, ...args], {
    env: {
      ...env,
      PATH: `${path.dirname(process.execPath)}:${env.PATH}`,
      NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
      npm_config_registry: npm("config", "get", "registry").trim(),
      npm_config_audit: "false",
      npm_config_update_notifier: "false",
    },
  });
  for (const leftover of [env.TMPDIR, env.HOME]) fs.rmSync(leftover, { recursive: true });
}

function installRelease(release) {
  const { codex, codexPlugin } = RELEASES[release];
  installPin(`openclaw@${release}`);
  installPin(`@openai/codex@${codex}`);
  if (codexPlugin) {
    // OpenClaw registers the Codex harness only for a plugin that its own installer has recorded.
    const install = ["plugins", "install", `npm:@openclaw/codex@${codexPlugin}`, "--pin"];
    installOnce(codexPluginFolder(release), (folder) => openclaw(release, folder, ...install));
    return;
  }
  // A release's first start removes the files of `dist` that it does not know, so the entry comes after it.
  installOnce(folderOf(`openclaw@${release}+started`), (folder) => openclaw(release, folder, "--version"));
  const entry = `${openclawFolder(release)}/dist/extensions/codex`;
  fs.cpSync(new URL("bridge-entry", import.meta.url), entry, { recursive: true });
}

export function installHosts() {
  installPin(`@openai/codex@${NEWEST_CODEX}`);
  for (const release of new Set([NEWEST, OLDEST, ...chosenReleases()])) installRelease(release);
}

/** Leaves `package.tgz` in `folder`, and its contents in `node_modules` there. */
export function installPackage(folder) {
  const tarball = npm("pack", ROOT, "--ignore-scripts", "--pack-destination", folder).trim();
  fs.renameSync(`${folder}/${tarball}`, `${folder}/package.tgz`);
  npm("install", "--prefix", folder, "--offline", `${folder}/package.tgz`);
}
