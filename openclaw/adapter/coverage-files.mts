import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import type { Coverage } from "codex-continuity";

/** Coverage by thread id. A `Map` is one, and any method may return a promise. */
export interface CoverageStore {
  get(threadId: string): unknown;
  set(threadId: string, coverage: Coverage): unknown;
  delete(threadId: string): unknown;
}

const DAY_MS = 24 * 60 * 60 * 1000;
const KEPT_FOR_MS = 90 * DAY_MS;

const lastPruned = new Map<string, number>();

export const coverageFolderOf = (agentFolder: string): string => path.join(agentFolder, "codex-continuity");

const fileOf = (folder: string, threadId: string) =>
  path.join(folder, `${encodeURIComponent(threadId)}.json`);

/** One file for each thread. */
export const coverageFiles = (folder: string): CoverageStore => ({
  get: (threadId) => readCoverage(folder, threadId),
  set: (threadId, coverage) => writeCoverage(folder, threadId, coverage),
  delete: (threadId) => removeCoverage(folder, threadId),
});

/** A file that is missing or damaged claims nothing, which costs at most a duplicate. */
export async function readCoverage(folder: string, threadId: string): Promise<unknown> {
  try {
    return JSON.parse(await fs.readFile(fileOf(folder, threadId), "utf8"));
  } catch {
    return undefined;
  }
}

async function writeCoverage(folder: string, threadId: string, coverage: Coverage): Promise<void> {
  const draft = path.join(folder, `${randomUUID()}.tmp`);
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  await fs.writeFile(draft, JSON.stringify(coverage), { mode: 0o600 });
  await fs.rename(draft, fileOf(folder, threadId));
  await pruneDaily(folder);
}

/** A file that stays describes a thread that has left its conversation, and is no reason to fail a turn. */
async function removeCoverage(folder: string, threadId: string): Promise<void> {
  await fs.rm(fileOf(folder, threadId)).catch(() => {});
}

/** OpenClaw retires most threads without telling us, so their files go by age. */
async function pruneDaily(folder: string): Promise<void> {
  const now = Date.now();
  if (now - (lastPruned.get(folder) ?? 0) < DAY_MS) return;
  lastPruned.set(folder, now);
  const names = (await fs.readdir(folder)).filter((name) => /\.(json|tmp)$/.test(name));
  // Another process may remove a file first.
  await Promise.allSettled(
    names.map(async (name) => {
      const file = path.join(folder, name);
      if (now - (await fs.stat(file)).mtimeMs > KEPT_FOR_MS) await fs.rm(file);
    }),
  );
}
