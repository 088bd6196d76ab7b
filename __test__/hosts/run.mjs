// node __test__/hosts/run.mjs [part of a file's name] [pattern for test names]
import fs from "node:fs";
import path from "node:path";
import { launch } from "./rig/launch.mjs";

const [filter = "", pattern] = process.argv.slice(2);
const files = fs
  .readdirSync(import.meta.dirname)
  .filter((name) => name.endsWith(".host.mjs") && name.includes(filter))
  .map((name) => path.join(import.meta.dirname, name));
if (files.length === 0) throw new Error(`No host test file has "${filter}" in its name.`);

await launch([
  "--test",
  "--test-concurrency=1",
  "--test-reporter=spec",
  "--test-timeout=1800000",
  ...(pattern ? [`--test-name-pattern=${pattern}`] : []),
  ...files,
]);
