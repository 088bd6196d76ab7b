import { readFileSync } from "node:fs";
import { planTurnAsync } from "codex-continuity";
import { CoveredBindings } from "codex-continuity/openclaw";

const plan = await planTurnAsync(JSON.parse(readFileSync("input.json", "utf8")));
console.log(plan.kind, typeof CoveredBindings);
