// npm run bench -- [comparison | process | calls] [SESSION.jsonl ...]: the figures of docs/performance.md.
import { cpus } from "node:os";
import { calls } from "./speed/calls.mjs";
import { comparison } from "./speed/comparison.mjs";
import { inAProcess } from "./speed/process.mjs";

const TABLES = { comparison, process: inAProcess, calls };
const words = process.argv.slice(2);
const chosen = words.filter((word) => Object.hasOwn(TABLES, word));
const sessionFiles = words.filter((word) => !chosen.includes(word));

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}. Median milliseconds.`);
for (const name of chosen.length > 0 ? chosen : Object.keys(TABLES)) await TABLES[name](sessionFiles);
