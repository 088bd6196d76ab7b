// Whether the plugin is working. The Gateway writes that down, since the command line is another process.
import path from "node:path";
import type { Host } from "./host/host.mjs";
import { inWords, problemInSetup, type Problem } from "./problems.mjs";
import { Store } from "./records.mjs";

export interface Verdict {
  active: boolean;
  text: string;
}

interface GatewayStatus extends Verdict {
  pid: number;
}

const statusStoreOf = (host: Host): Store<GatewayStatus> => new Store(path.join(host.folder, "status"));
const GATEWAY = "gateway";

const notActive = (problem: Problem): Verdict => ({ active: false, text: `NOT ACTIVE: ${inWords(problem)}` });

export class Status {
  /** The settings that the process started with. A change of them needs a restart. */
  #setup?: { problem?: Problem };
  #lastTurn: "none" | "served" | Problem = "none";
  #published?: { store: Store<GatewayStatus>; text?: string };

  problemInSetup(host: Host): Problem | undefined {
    return (this.#setup ??= { problem: problemInSetup(host.config) }).problem;
  }

  verdict(host: Host): Verdict {
    const lastTurn = this.#lastTurn;
    if (lastTurn === "served") return active("The last Codex turn went through it.");
    const problem = this.problemInSetup(host) ?? (lastTurn === "none" ? undefined : lastTurn);
    return problem ? notActive(problem) : active("No Codex turn has run since OpenClaw started.");
  }

  /** The Gateway has started. */
  async start(host: Host): Promise<void> {
    this.#setup = undefined;
    this.#published = { store: statusStoreOf(host) };
    const { active, text } = this.verdict(host);
    host.log[active ? "info" : "warn"](`codex-continuity is ${text}`);
    await this.#publish(host);
  }

  turnRan(host: Host, problem?: Problem): void {
    this.#lastTurn = problem ?? "served";
    void this.#publish(host);
  }

  async #publish(host: Host): Promise<void> {
    const verdict = this.verdict(host);
    if (!this.#published || this.#published.text === verdict.text) return;
    this.#published.text = verdict.text;
    await this.#published.store
      .set(GATEWAY, { ...verdict, pid: process.pid })
      .catch((error) => host.log.warn(`codex-continuity could not write its status: ${error}`));
  }
}

function active(detail: string): Verdict {
  return { active: true, text: `active. ${detail}` };
}

/** For `openclaw continuity status`. */
export async function verdictFromOutside(host: Host): Promise<Verdict> {
  const problem = problemInSetup(host.config);
  if (problem) return notActive(problem);
  const gateway = await statusStoreOf(host).get(GATEWAY);
  if (gateway && isRunning(gateway.pid)) return gateway;
  return notActive({
    why: "it is set up, but no running Gateway has loaded it",
    fix: "Start or restart the Gateway.",
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
