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

const OWN_NAME = /\.json$|^[0-9a-f-]{36}(\.codex-continuity)?\.tmp$/;
/** Every release begins its files so. The folder may be shared, and other files are not ours to remove. */
const OWN_MARK = /^\{"version":\d+,("thread":"[0-9a-f]{16}"|"continuityRecord":)/;
const OWN_MARK_BYTES = 64;
/** A process that is killed while it writes leaves a draft, perhaps an empty one. */
const DRAFT_SUFFIX = ".codex-continuity.tmp";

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
  const draft = path.join(folder, randomUUID() + DRAFT_SUFFIX);
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await fs.writeFile(draft, JSON.stringify(coverage), { mode: 0o600 });
    await fs.rename(draft, fileOf(folder, threadId));
  } catch (error) {
    await fs.rm(draft, { force: true });
    throw error;
  }
  await pruneDaily(folder);
}

/** A file that stays describes a thread that has left its conversation, and is no reason to fail a turn. */
async function removeCoverage(folder: string, threadId: string): Promise<void> {
  await removeIfOurs(fileOf(folder, threadId), Infinity).catch(() => {});
}

/** OpenClaw retires most threads without telling us, so their files go by age. */
async function pruneDaily(folder: string): Promise<void> {
  const now = Date.now();
  if (now - (lastPruned.get(folder) ?? 0) < DAY_MS) return;
  lastPruned.set(folder, now);
  const names = (await fs.readdir(folder)).filter((name) => OWN_NAME.test(name));
  // One at a time, so that a large folder does not fill the host's thread pool.
  for (const name of names) {
    const keptForMs = name.endsWith(".tmp") ? DAY_MS : KEPT_FOR_MS;
    // Another process may remove a file first.
    await removeIfOurs(path.join(folder, name), now - keptForMs).catch(() => {});
  }
}

async function removeIfOurs(file: string, writtenBeforeMs: number): Promise<void> {
  const stats = await fs.lstat(file);
  if (!stats.isFile() || stats.mtimeMs >= writtenBeforeMs) return;
  if (file.endsWith(DRAFT_SUFFIX) || (await holdsCoverage(file))) await fs.rm(file);
}

async function holdsCoverage(file: string): Promise<boolean> {
  const handle = await fs.open(file);
  try {
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(OWN_MARK_BYTES) });
    return OWN_MARK.test(buffer.toString("utf8", 0, bytesRead));
  } finally {
    await handle.close();
  }
}
