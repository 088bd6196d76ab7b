// Plans and threads, for people. It is all made from reports, so it holds no message text.
import type {
  BindingFault,
  Decision,
  Fate,
  Noise,
  Place,
  Plan,
  Report,
  Run,
  ThreadDescription,
} from "codex-continuity";
import { draw, legend, type Paint, type Shade, type Stripe } from "./picture.mjs";

export interface Turn {
  decision: Decision;
  plan: Plan;
  faults: BindingFault[];
}

type Row = [label: string, text: string | false];

const MOST_LISTED = 20;
const unpainted: Paint = (_, text) => text;

const NOISE: Record<Noise, string> = {
  copy: "a second copy of another message",
  request: "the current request",
  heartbeat: "part of a wake that ended quietly",
  memoryFlush: "part of a memory flush",
  silence: "a reply that says nothing",
  error: "the stub of a failed turn",
  command: "a command or its acknowledgement",
  reasoning: "the model's reasoning",
  delivery: "part of sending a reply",
  repeat: "a repeat of a later message",
};

const FATES: Record<Fate, [Shade, string]> = {
  held: ["held", "held by the thread"],
  heldInPart: ["clipped", "held in part; a request that bears on the rest recalls it"],
  owed: ["owed", "owed: it goes with the next turn, if it fits"],
  leftOut: ["omitted", "left out; a request that bears on it recalls it"],
  replaced: ["omitted", "not sent: the context engine's assembly stands in for it"],
  noise: ["noise", "not sent"],
};

/** What a turn is sent, and why. */
export function explainTurn({ decision, plan, faults }: Turn, paint: Paint = unpainted): string {
  const { counts, tokens, recalled, secretsMasked, withheld, damagedLines, partial, reason } = plan.report;
  const used = `${tokens.exact || tokens.used === 0 ? "" : "at most "}${number(tokens.used)}`;
  const sent = `${number(counts.kept)} sent (${number(recalled)} recalled, ${number(counts.clipped)} clipped)`;
  const rows: Row[] = [
    [
      "Decision",
      `${decision.action}: ${decision.action === "resume" ? `thread ${decision.threadId}` : decision.reason}`,
    ],
    ...faults.map(({ message }): Row => ["Binding", message]),
    ["Plan", `${plan.kind}: ${reason}`],
    ["Tokens", `${used} of ${number(tokens.budget)}`],
    ["Messages", `${sent}, ${number(counts.omitted)} left out`],
    ["Noise", countNoise(plan.report.echoes)],
    ["Secrets", secretsMasked > 0 && `${number(secretsMasked)} masked`],
    ["Withheld", withheld > 0 && `${number(withheld)} parts of tool traffic`],
    ["Damage", damagedLines > 0 && `${number(damagedLines)} torn lines or broken links in the session file`],
    ["Partial", partial && "older messages exist that the host did not read"],
  ];
  const older = plan.report.heldFromAge === undefined ? "" : paint("held", "…=");
  const engine = draw(stripesOf(plan.report, "engine"), paint);
  return table(
    rows,
    { Engine: engine, History: older + draw(stripesOf(plan.report, "history"), paint) },
    paint,
  );
}

/** What a thread holds and lacks between turns. */
export function explainThread(thread: ThreadDescription, paint: Paint = unpainted): string {
  const { held, heldInPart, owed, leftOut, replaced } = thread.counts;
  const rows: Row[] = [
    ["Holds", messages(held) + (heldInPart > 0 ? `, and ${number(heldInPart)} in part` : "")],
    ["Owed", owed > 0 && `${messages(owed)}, for the next turn`],
    ["Left out", leftOut > 0 && `${messages(leftOut)}, recalled when a request bears on them`],
    ["Engine", replaced > 0 && `its assembly stands in for ${messages(replaced)}`],
    ["Lacks", owed + leftOut + heldInPart + replaced === 0 && !thread.partial && "nothing"],
    ["Noise", countNoise(thread.runs)],
    ["Compacted", thread.restorationDue && "the next turn restores the instructions and the last exchange"],
    ["Rewound", thread.rewound && "it remembers what was taken back, so the next turn starts afresh"],
    ["Partial", thread.partial && "older messages exist that the host did not read"],
  ];
  const stripes = thread.runs.map(({ fate, count }) => ({ shade: FATES[fate][0], count }));
  return table(rows, { History: draw(stripes, paint) }, paint);
}

/** What became of the messages of these ages, which are given oldest first. Only the newest few get a line each. */
export function explainFound(thread: ThreadDescription, found: readonly number[]): string {
  // An earlier search has the text too, and is not what the user is looking for.
  const commands = thread.runs.filter(({ why }) => why === "command");
  const ages = found.filter((age) => !commands.some((run) => hasAge(run, age)));
  const listed = ages.slice(-MOST_LISTED);
  const heading = `Found in ${messages(ages.length)}${listed.length < ages.length ? `. The newest ${MOST_LISTED}:` : "."}`;
  return [heading, ...listed.map((age) => `${placeInWords(age)}: ${fateInThread(thread, age)[1]}`)].join(
    "\n",
  );
}

/** What one message is to a thread: its shade, and the same in words. */
export function fateInThread(thread: ThreadDescription, age: number): [Shade, string] {
  const run = thread.runs.find((run) => hasAge(run, age));
  return fateInWords(run?.fate ?? "noise", run?.why);
}

/** The same for what a plan does with a message of the history, if its report says. */
export function fateInPlan(report: Report, age: number): [Shade, string] | undefined {
  const covers = (run: Run): boolean => run.source === "history" && hasAge(run, age);
  const kept = report.kept.find((message) => covers({ ...message, count: 1 }));
  if (kept)
    return [
      shadeOfKept(kept),
      `${kept.recalled ? "recalled" : "sent"} ${kept.clipped ? "in part" : "whole"}`,
    ];
  if (report.omitted.some(covers)) return FATES.leftOut;
  const why = report.echoes.find(covers)?.why;
  return why && (why === "held" ? FATES.held : fateInWords("noise", why));
}

export function placeInWords(age: number): string {
  return age === 0 ? "the newest message" : `${number(age)} before the newest`;
}

/** Shows control characters and direction overrides as escapes, so that text cannot drive a terminal. */
export function printable(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escape);
}

function hasAge(run: { age: number; count: number }, age: number): boolean {
  return age <= run.age && age > run.age - run.count;
}

function fateInWords(fate: Fate, why?: Noise): [Shade, string] {
  const [shade, words] = FATES[fate];
  return [shade, why ? `${words}: it is ${NOISE[why]}` : words];
}

function shadeOfKept({ recalled, clipped }: Report["kept"][number]): Shade {
  if (recalled) return "recalled";
  return clipped ? "clipped" : "kept";
}

function stripesOf(report: Report, source: Place["source"]): Stripe[] {
  const runs: (Run & Stripe)[] = [
    ...report.kept.map((kept) => ({ ...kept, count: 1, shade: shadeOfKept(kept) })),
    ...report.omitted.map((run) => ({ ...run, shade: "omitted" as const })),
    ...report.echoes.map((run) => ({ ...run, shade: run.why === "held" ? run.why : ("noise" as const) })),
  ];
  return runs.filter((run) => run.source === source).toSorted((a, b) => b.age - a.age);
}

/** Such as `not sent: heartbeat 6, copy 1`. */
function countNoise(runs: { why?: Noise | "held"; count: number }[]): string {
  const counts = new Map<Noise, number>();
  for (const { why, count } of runs) {
    if (why && why !== "held") counts.set(why, (counts.get(why) ?? 0) + count);
  }
  const reasons = Array.from(counts, ([why, count]) => `${why} ${number(count)}`);
  return reasons.length > 0 ? `not sent: ${reasons.join(", ")}` : "";
}

function table(rows: Row[], pictures: Record<string, string>, paint: Paint): string {
  const drawn = Object.entries(pictures).filter(([, picture]) => picture);
  const lines = rows.flatMap(([label, text]) => (text ? [[label, printable(text)]] : []));
  if (drawn.length > 0) lines.push(...drawn, ["", legend(Object.values(pictures), paint)]);
  return lines.map(([label = "", text]) => label.padEnd(10) + text).join("\n");
}

function messages(count: number): string {
  return count === 1 ? "1 message" : `${number(count)} messages`;
}

function number(value: number): string {
  return value.toLocaleString("en-US");
}
