import type { Binding } from "codex-continuity";
import { addon } from "./addon.mjs";
import type { EngineStamp } from "./arguments.mjs";
import { coverageFiles, type CoverageStore } from "./coverage-files.mjs";

/** One conversation's binding in OpenClaw's store. A change applies only while `threadId` is bound. */
export interface HostBindings {
  read(): Promise<Binding | undefined> | Binding | undefined;
  clear(threadId: string): Promise<unknown>;
  setEngine(threadId: string, contextEngine: EngineStamp): Promise<unknown>;
}

/** After `/codex resume`, OpenClaw's next turn resumes that very thread or fails. Do not clear it. */
export const awaitsAttachment = (binding: Binding): boolean =>
  "pendingResumeConfiguration" in binding && binding.pendingResumeConfiguration === true;

/** OpenClaw's binding, which drops fields that it does not know, joined with our coverage. */
export class CoveredBindings {
  readonly #host: HostBindings;
  readonly #coverage: CoverageStore;

  /** `coverage` is a folder, or a store of your own. */
  constructor(host: HostBindings, coverage: string | CoverageStore) {
    this.#host = host;
    this.#coverage = typeof coverage === "string" ? coverageFiles(coverage) : coverage;
  }

  /** The binding, less an epoch that has no receipt. */
  async read(): Promise<Binding | undefined> {
    const stored = await this.#host.read();
    // What is known of a thread that was just attached describes the transcript that it came from.
    if (stored && awaitsAttachment(stored)) await this.#coverage.delete(stored.threadId);
    return stored && addon().mergeBinding(stored, await this.#coverage.get(stored.threadId));
  }

  async clear(threadId: string): Promise<void> {
    await this.#host.clear(threadId);
    await this.#coverage.delete(threadId);
  }

  /** Stores what `settleTurn` returned for a turn on `threadId`. Another thread's binding is left alone. */
  async store(threadId: string, settled: Binding | null): Promise<void> {
    if (!settled) return this.clear(threadId);
    if (settled.threadId !== threadId) return;
    const { host, coverage } = addon().splitBinding(settled);
    if (coverage) await this.#coverage.set(threadId, coverage);
    if (!host.contextEngine?.projection) await this.#withdrawEpoch(threadId);
  }

  /** OpenClaw stamps the epoch before `turn/start`, and would go on trusting it without us. */
  async #withdrawEpoch(threadId: string): Promise<void> {
    const stamp = (await this.#host.read())?.contextEngine;
    if (stamp?.projection) await this.#host.setEngine(threadId, { ...stamp, projection: undefined });
  }
}
