import type { Plan } from "codex-continuity";

/** What a turn does when the thread may lack history that cannot be sent. */
export type OnUnavailable = "warn" | "fail";

/** The text for `turn/start`. Throws `HISTORY_UNAVAILABLE` where the turn must fail instead. */
export function textOf(plan: Plan, onUnavailable: OnUnavailable = "warn"): string {
  if (plan.kind !== "unavailable") return plan.promptText;
  if (onUnavailable === "warn") return plan.fallbackPromptText;
  const message = `The earlier conversation is unavailable, so this turn was not sent: ${plan.reason}`;
  throw Object.assign(new Error(message), { code: "HISTORY_UNAVAILABLE" });
}

/** What the user must be told, if anything. The reason can name a file, so it goes to the log alone. */
export function noticeOf(plan: Plan): string | undefined {
  if (plan.kind !== "unavailable") return undefined;
  return "Note: the earlier conversation was unavailable, so this reply may lack context.";
}

/** The report without its long lists. It holds no message text. */
export function logRecordOf({ kind, report }: Plan) {
  const { reason, counts, tokens, recalled, withheld, secretsMasked, damagedLines, partial } = report;
  return { plan: kind, reason, counts, tokens, recalled, withheld, secretsMasked, damagedLines, partial };
}
