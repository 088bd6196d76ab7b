#!/usr/bin/env node
// The command line: flags in, text and an exit code out.

import { createRequire } from "node:module";
import { parseArgs } from "node:util";

import { findBinding, planNextTurn } from "./explain.mjs";
import { whatBecameOf } from "./find.mjs";
import { explainTurn, printable } from "../openclaw/adapter/explanation.mjs";
import { textOf } from "../openclaw/adapter/plan.mjs";
import { paint } from "./terminal.mjs";

const HELP = `Usage: codex-continuity explain SESSION.jsonl [options]

Shows what the next turn of an OpenClaw session would send to Codex, and why.

  --prompt TEXT     the next request; older messages that bear on it are preferred, or recalled
  --window TOKENS   the model's context window
  --budget TOKENS   the most to add to the prompt (default: up to 40000 with --window, else 8000)
  --time-zone ZONE  the IANA zone in which messages are dated (default: UTC)
  --restricted      a restricted turn, which runs on a transient thread
  --binding FILE    the binding (default: SESSION.jsonl.codex-app-server.json)
  --fresh           no binding: plan a new thread
  --find TEXT       say what became of the messages that contain TEXT
  --print           print only the text for Codex
  --json            print only the plan, as JSON
  -h, --help        show this
  -v, --version     show the version

Exit codes: 0 planned, 1 context unavailable, 2 wrong usage or a missing file, 3 nothing found.`;

const EXIT = { planned: 0, unavailable: 1, usage: 2, notFound: 3 };

const OPTIONS = {
  prompt: { type: "string", default: "" },
  window: { type: "string" },
  budget: { type: "string" },
  "time-zone": { type: "string" },
  restricted: { type: "boolean" },
  binding: { type: "string" },
  fresh: { type: "boolean" },
  find: { type: "string" },
  print: { type: "boolean" },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help || values.version) {
    const { version } = createRequire(import.meta.url)("codex-continuity/package.json") as {
      version: string;
    };
    console.log(values.help ? HELP : version);
    return EXIT.planned;
  }
  const [command, sessionFile, ...extra] = positionals;
  if (command !== "explain" || !sessionFile || extra.length > 0)
    throw new Error("expected: explain SESSION.jsonl; see --help");
  for (const flags of [
    ["find", "print", "json"],
    ["binding", "fresh"],
  ] as const) {
    if (flags.filter((flag) => values[flag] !== undefined).length > 1)
      throw new Error(`use only one of --${flags.join(", --")}`);
  }

  const binding = values.fresh ? null : await findBinding(sessionFile, values.binding);
  const turn = planNextTurn({
    sessionFile,
    prompt: values.prompt,
    restricted: values.restricted,
    binding,
    timeZone: values["time-zone"],
    budget: {
      contextWindowTokens: tokens("window", values.window),
      maxContextTokens: tokens("budget", values.budget),
    },
  });
  const { plan } = turn;
  if (values.print) {
    process.stdout.write(process.stdout.isTTY ? `${printable(textOf(plan))}\n` : textOf(plan));
    if (plan.kind === "unavailable") console.error(`codex-continuity: ${printable(plan.reason)}`);
  } else {
    console.log(values.json ? printable(JSON.stringify(plan, null, 2)) : explainTurn(turn, paint));
  }
  if (plan.kind === "unavailable") return EXIT.unavailable;
  if (values.find === undefined) return EXIT.planned;

  const found = whatBecameOf(values.find, { sessionFile }, plan, binding);
  const heading = `${found.length === 1 ? "1 message contains" : `${found.length} messages contain`} ${JSON.stringify(values.find)}`;
  console.log([`\n${printable(heading)}`, ...found].join("\n  "));
  return found.length > 0 ? EXIT.planned : EXIT.notFound;
}

function tokens(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text)) throw new Error(`--${flag} must be a whole number of tokens, such as 128000`);
  return Number(text);
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
try {
  process.exitCode = await main();
} catch (error) {
  console.error(`codex-continuity: ${printable((error as Error).message)}`);
  process.exitCode = EXIT.usage;
}
