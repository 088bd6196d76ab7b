import { execFileSync } from "node:child_process";
import { generate } from "../conversations.mjs";
import { median, table } from "../timing.mjs";
import { sessionOf } from "./turns.mjs";

export function inAProcess() {
  const row = table("Memory and the event loop", "Case", "Time", "Longest pause", "MB added");
  function report(name, ...task) {
    const run = () => execFileSync(process.execPath, [`${import.meta.dirname}/child.mjs`, ...task]);
    const runs = Array.from({ length: 3 }, () => JSON.parse(run()));
    row(name, ...["ms", "pause", "mb"].map((field) => median(runs.map((each) => each[field]))));
  }

  report("`require`", "require");
  report("Loading the tokenizer", "tokenizer");
  report("`fs.stat` beside 200 plans", "crowd", sessionOf(generate(1000, "prose", 3)));
  const file = sessionOf(generate(100_000, "prose", 3));
  report("`planTurnAsync`, array of 100,000", "array", file);
  report("`planTurnAsync`, file of 100,000", "file", file);
}
