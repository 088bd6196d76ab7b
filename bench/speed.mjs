// npm run bench -- [TABLE ...] [SESSION.jsonl ...]: prints the tables of docs/performance.md.
import { cpus } from "node:os";
import { calls } from "./speed/calls.mjs";
import { newThread } from "./speed/new-thread.mjs";
import { inAProcess } from "./speed/process.mjs";
import { recall, resume } from "./speed/resumed.mjs";

const TABLES = { new: newThread, resume, recall, process: inAProcess, calls };
const words = process.argv.slice(2);
const chosen = words.filter((word) => Object.hasOwn(TABLES, word));
const sessionFiles = words.filter((word) => !chosen.includes(word));

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}. Median milliseconds.`);
for (const name of chosen.length > 0 ? chosen : Object.keys(TABLES)) await TABLES[name](sessionFiles);
