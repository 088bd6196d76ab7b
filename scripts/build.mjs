// Builds the addon and the TypeScript, installing the dev dependencies first in a bare clone.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

process.chdir(`${import.meta.dirname}/..`);
// Progress goes to stderr, so that `npm start` can be piped.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (!existsSync("node_modules/.package-lock.json"))
  run("npm ci --ignore-scripts --include=dev --loglevel=error");
run(`npx napi build --platform --release --js native.js ${process.argv.slice(2).join(" ")}`);
run("npx tsc");
