import { RecentMap } from "../adapter/recent-map.mjs";
import { inWords, type Problem } from "./problems.mjs";

const REMEMBERED_CONVERSATIONS = 1000;

/** What each conversation must still be told. Whichever way to the chat comes first takes the notice. */
export class Notices {
  readonly #notices = new RecentMap<string | undefined, { problem: Problem; told: boolean }>(
    REMEMBERED_CONVERSATIONS,
  );

  /** A conversation hears of a problem once, for as long as that lasts. */
  unprotected(sessionKey: string | undefined, problem: Problem): void {
    if (this.problemOf(sessionKey)?.why !== problem.why)
      this.#notices.set(sessionKey, { problem, told: false });
  }

  protected(sessionKey: string | undefined): void {
    this.#notices.delete(sessionKey);
  }

  /** Why the conversation's last turn ran without the plugin, if it did. */
  problemOf(sessionKey: string | undefined): Problem | undefined {
    return this.#notices.get(sessionKey)?.problem;
  }

  take(sessionKey: string | undefined): string | undefined {
    const notice = this.#notices.get(sessionKey);
    if (!notice || notice.told) return undefined;
    notice.told = true;
    return `Note: this reply may lack earlier context. It was made without codex-continuity, because ${inWords(notice.problem)}`;
  }
}
