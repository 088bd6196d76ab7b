import fs from "node:fs";
import path from "node:path";
import { BRIDGE_PACKAGES } from "./releases.mjs";

/** `module.findPackageJSON` is as new as load hooks, and this runs where they are missing. */
function manifestAbove(file: string): { name: string; version: string } | undefined {
  const folder = path.dirname(file);
  const manifestFile = path.join(folder, "package.json");
  if (fs.existsSync(manifestFile)) return JSON.parse(fs.readFileSync(manifestFile, "utf8"));
  return folder === file ? undefined : manifestAbove(folder);
}

/** `name@version`, if the script that this process runs is OpenClaw's. */
export function runningHost(): string | undefined {
  const [, script] = process.argv;
  try {
    const manifest = script && manifestAbove(fs.realpathSync(script));
    if (manifest && BRIDGE_PACKAGES.includes(manifest.name)) return `${manifest.name}@${manifest.version}`;
  } catch {
    // After `--eval` the argument is no file, and another program's manifest may be anything.
  }
  return undefined;
}
