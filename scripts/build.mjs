// Builds the addon and the TypeScript, installing the dev dependencies first in a bare clone.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

process.chdir(`${import.meta.dirname}/..`);
// Progress goes to stderr, so that `npm start` can be piped.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (!existsSync("node_modules/.package-lock.json"))
  run("npm ci --ignore-scripts --include=dev --loglevel=error");
run(`npx napi build --platform --release ${process.argv.slice(2).join(" ")}`);

// The generated loader blames a missing binary on registry packages that this one does not use.
const ADVICE = /`Cannot find native binding\. ` \+[^]*?node_modules directory\.'/;
const OUR_ADVICE =
  "`codex-continuity has no binary that loads on ${process.platform}-${process.arch}. Install Rust, run " +
  '"npm pack" in a checkout of codex-continuity on this platform, and install that tarball.`';
const loader = readFileSync("index.js", "utf8");
writeFileSync("index.js", loader.replace(ADVICE, OUR_ADVICE));

run("npx tsc");
