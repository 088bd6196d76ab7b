import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** This run's folder, which `launch` removes. The packed package is installed in it. */
export const RUN = process.env.CONTINUITY_RUN;

export const scratchFolder = (name) => fs.mkdtempSync(`${RUN}/${name}-`);

export function readJsonLines(file) {
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n") : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** The addon's lines in one of OpenClaw's log files. */
export function loggedTurns(file) {
  return readJsonLines(file)
    .flatMap((entry) => [entry[0], entry[1]])
    .filter((text) => typeof text === "string" && text.startsWith("codex-continuity {"))
    .map((text) => JSON.parse(text.slice(text.indexOf("{"))));
}

export function deleteRollouts(folder) {
  const rollouts = fs.globSync(`${folder}/**/rollout-*.jsonl`);
  if (rollouts.length === 0) throw new Error(`no rollout under ${folder}`);
  for (const file of rollouts) fs.rmSync(file);
}

/** Asks again and again, until the answer is truthy. */
export async function until(probe, seconds = 120) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(200)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`still false: ${probe}`);
}
