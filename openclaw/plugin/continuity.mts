// The plugin's state in one process. It joins the host's hooks to the wire.
import { addon } from "../adapter/addon.mjs";
import { answerCommand } from "./command.mjs";
import type { Reply, RunContext, Session } from "./host/api.mjs";
import { observeAssemblies } from "./host/assemblies.mjs";
import { Histories } from "./host/history.mjs";
import type { Host } from "./host/host.mjs";
import { Runs } from "./host/runs.mjs";
import { Notices } from "./notices.mjs";
import { MISSED_PIPE, UNANNOUNCED, inWords, type Problem } from "./problems.mjs";
import { Records } from "./records.mjs";
import { Status } from "./status.mjs";
import type { Stores } from "./turn/conversation-turn.mjs";
import { TurnGuide, refusalFor } from "./turn/guide.mjs";
import type { Service } from "./wire/connection.mjs";
import { isSilent } from "./wire/notice.mjs";
import { textOfInput, type Params } from "./wire/rpc.mjs";
import type { WireThread } from "./wire/thread.mjs";
import type { Guide } from "./wire/turn.mjs";

const PERSONAL_TRIGGERS = new Set([undefined, "user", "manual"]);
const CODEX_PROVIDERS = new Set([undefined, "codex", "openai", "openai-codex"]);

export class Continuity implements Service {
  readonly runs = new Runs();
  readonly status = new Status();
  readonly #notices = new Notices();
  readonly histories = new Histories();
  #records?: Records;
  #observesAssemblies = false;

  /** OpenClaw registers a plugin several times, and retires some. This is the one whose hook ran last. */
  host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  get #stores(): Stores {
    return { records: (this.#records ??= new Records(this.host.folder)), histories: this.histories };
  }

  /** It must come before OpenClaw loads its Codex bridge. Without an engine, no module is touched. */
  observeEngine(): void {
    if (this.#observesAssemblies) return;
    this.#observesAssemblies = true;
    observeAssemblies((sessionId, engine) => this.runs.assembled(sessionId, engine));
  }

  guideFor(thread: WireThread, params: Params): Guide | undefined {
    const announcement = this.runs.take(thread.id, textOfInput(params.input ?? []));
    if (!announcement) return undefined;
    const { host } = this;
    const { run, sessionKey } = announcement;
    const attempt = run?.attempt;
    return new TurnGuide({
      host,
      arrival: run && attempt && { host, run, attempt, thread, origin: thread.origin, params },
      stores: this.#stores,
      problemInSetup: this.status.problemInSetup(host),
      isForPerson: PERSONAL_TRIGGERS.has(run?.trigger ?? params.turnTrigger),
      report: (problem) => this.#report(sessionKey, problem),
      takeNotice: () => this.#notices.take(sessionKey),
    });
  }

  compacted({ id, ephemeral }: WireThread): void {
    const { threads } = this.#stores.records;
    const updated = threads.update(id, { inMemory: ephemeral }, (record) => {
      const { coverage } = addon().recordCompaction({ threadId: id, coverage: record.coverage });
      return { ...record, coverage, usage: undefined };
    });
    updated.catch((error) => this.failed(error));
  }

  failed(error: unknown): void {
    this.host.log.warn(`codex-continuity failed: ${error}`);
  }

  /** The host has stored the turn, whichever runtime ran it. */
  async attemptEnded(succeeded: boolean, context: RunContext): Promise<void> {
    const { run, attempt } = this.runs.end(context) ?? {};
    if (succeeded && attempt?.progress === "unannounced") this.#report(run?.sessionKey, UNANNOUNCED);
    if (succeeded && attempt?.progress === "announced") {
      this.#report(run?.sessionKey, this.status.problemInSetup(this.host) ?? MISSED_PIPE);
    }
    await attempt?.confirm?.();
  }

  /** From now on its threads are no longer ours, so one that the user attaches again is not emptied. */
  async conversationEnded(session: Session): Promise<void> {
    this.histories.forget(session);
    await this.#stores.records.endConversation(session);
  }

  async conversationMoved(session: Session, sessionId: string): Promise<void> {
    await this.#stores.records.moveConversation(session, sessionId);
  }

  /** A turn that will not pass our pipe can be failed only before it begins. */
  refusal({ sessionKey, modelProviderId }: RunContext): Reply | undefined {
    if (this.host.settings.onUnavailable !== "fail" || !CODEX_PROVIDERS.has(modelProviderId))
      return undefined;
    const last = this.#notices.problemOf(sessionKey);
    const lasting = last === MISSED_PIPE || last === UNANNOUNCED ? last : undefined;
    const problem = this.status.problemInSetup(this.host) ?? lasting;
    return problem && { text: refusalFor(problem), isError: true };
  }

  /** The reply with the notice that the wire could not give, if there is one. */
  withNotice(reply: Reply, sessionKey?: string): Reply | undefined {
    const notice = sessionKey && !isSilent(reply.text) && this.#notices.take(sessionKey);
    return notice ? { ...reply, text: `${notice}\n\n${reply.text}` } : undefined;
  }

  async command(session: Session, args?: string): Promise<Reply> {
    const { host } = this;
    const paragraphs = [`The plugin is ${this.status.verdict(host).text}`];
    const problem = this.#notices.problemOf(session.sessionKey);
    if (problem && this.status.verdict(host).active) {
      paragraphs.push(`This conversation's last turn ran without it, because ${inWords(problem)}`);
    }
    try {
      paragraphs.push(...(await answerCommand(host, this.#stores, session, args)));
    } catch (error) {
      this.failed(error);
      paragraphs.push("The conversation could not be read. OpenClaw's log says why.");
    }
    // The addon knows the reply by its first two words, and keeps it out of later context.
    return { text: ["Continuity report", ...paragraphs].join("\n\n") };
  }

  #report(sessionKey: string | undefined, problem?: Problem): void {
    this.status.turnRan(this.host, problem);
    if (!problem) return this.#notices.protected(sessionKey);
    this.#notices.unprotected(sessionKey, problem);
    this.host.log.warn(`codex-continuity did not serve a turn, because ${inWords(problem)}`);
  }
}
