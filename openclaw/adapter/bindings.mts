import { mergeBinding, splitBinding, type Binding } from "codex-continuity";
import type { EngineStamp } from "./arguments.mjs";
import { readCoverage, removeCoverage, writeCoverage } from "./coverage-files.mjs";

/** One conversation's binding in OpenClaw's store. A change applies only while `threadId` is bound. */
export interface HostBindings {
  read(): Promise<Binding | undefined> | Binding | undefined;
  clear(threadId: string): Promise<unknown>;
  setEngine(threadId: string, contextEngine: EngineStamp): Promise<unknown>;
}

/** OpenClaw's binding, which drops fields that it does not know, joined with coverage in `folder`. */
export class CoveredBindings {
  readonly #host: HostBindings;
  readonly #folder: string;

  constructor(host: HostBindings, folder: string) {
    this.#host = host;
    this.#folder = folder;
  }

  /** The binding, less an epoch that has no receipt. */
  async read(): Promise<Binding | undefined> {
    const stored = await this.#host.read();
    return stored && mergeBinding(stored, await readCoverage(this.#folder, stored.threadId));
  }

  async clear(threadId: string): Promise<void> {
    await this.#host.clear(threadId);
    await removeCoverage(this.#folder, threadId);
  }

  /** Stores what `settleTurn` returned for a turn on `threadId`. Another thread's binding is left alone. */
  async store(threadId: string, settled: Binding | null): Promise<void> {
    if (!settled) return this.clear(threadId);
    if (settled.threadId !== threadId) return;
    const { host, coverage } = splitBinding(settled);
    if (coverage) await writeCoverage(this.#folder, threadId, coverage);
    if (!host.contextEngine?.projection) await this.#withdrawEpoch(threadId);
  }

  /** OpenClaw stamps the epoch before `turn/start`, and would go on trusting it without us. */
  async #withdrawEpoch(threadId: string): Promise<void> {
    const stamp = (await this.#host.read())?.contextEngine;
    if (stamp?.projection) await this.#host.setEngine(threadId, { ...stamp, projection: undefined });
  }
}
