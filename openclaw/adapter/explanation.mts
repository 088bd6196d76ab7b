// A turn's decision and plan, for people. It is made from the report alone, so it holds no message text.
import type { BindingFault, Decision, Place, Plan, Report, Run } from "codex-continuity";

export type Fate = "kept" | "clipped" | "omitted" | "held" | "copy" | "request";

/** Colours the text that stands for a fate. */
export type Paint = (fate: Fate, text: string) => string;

export interface Turn {
  decision: Decision;
  plan: Plan;
  faults: BindingFault[];
}

const PICTURE_WIDTH = 64;
const GLYPHS: Record<Fate, string> = {
  kept: "█",
  clipped: "▒",
  omitted: "·",
  held: "=",
  copy: "~",
  request: "~",
};
const LEGEND: [Fate, string][] = [
  ["kept", "kept"],
  ["clipped", "kept in part"],
  ["omitted", "left out"],
  ["held", "already held"],
  ["copy", "echo"],
];

export function explainTurn({ decision, plan, faults }: Turn, paint: Paint = (_, text) => text): string {
  const { counts, tokens, secretsMasked, damagedLines, partial, reason } = plan.report;
  const used = `${tokens.exact || tokens.used === 0 ? "" : "at most "}${number(tokens.used)}`;
  const rows: [string, string | false][] = [
    [
      "Decision",
      `${decision.action}: ${decision.action === "resume" ? `thread ${decision.threadId}` : decision.reason}`,
    ],
    ...faults.map(({ message }): [string, string] => ["Binding", message]),
    ["Plan", `${plan.kind}: ${reason}`],
    ["Tokens", `${used} of ${number(tokens.budget)}`],
    [
      "Messages",
      `${number(counts.kept)} kept (${number(counts.clipped)} clipped), ${number(counts.omitted)} left out, ` +
        `${number(counts.echoes)} skipped as echoes`,
    ],
    ["Secrets", secretsMasked > 0 && `${number(secretsMasked)} masked`],
    ["Damage", damagedLines > 0 && `${number(damagedLines)} torn lines or broken links in the session file`],
    ["Partial", partial && "older messages exist that the host did not read"],
  ];
  const lines = rows.flatMap(([label, text]) => (text ? [line(label, printable(text))] : []));
  return [...lines, ...pictures(plan.report, paint)].join("\n");
}

/** `undefined` for a message that played no part: a hidden one, or one that an engine's assembly replaced. */
export function fateOf(report: Report, { source, age }: Place): Fate | undefined {
  const covers = (run: Run): boolean => run.source === source && age <= run.age && age > run.age - run.count;
  const kept = report.kept.find((message) => message.source === source && message.age === age);
  if (kept) return kept.clipped ? "clipped" : "kept";
  if (report.omitted.some(covers)) return "omitted";
  const isHeld = source === "history" && age >= (report.heldFromAge ?? Infinity);
  return report.echoes.find(covers)?.why ?? (isHeld ? "held" : undefined);
}

/** Shows control characters and direction overrides as escapes, so that text cannot drive a terminal. */
export function printable(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escape);
}

function pictures(report: Report, paint: Paint): string[] {
  const drawn = (["engine", "history"] as const).flatMap((source) => {
    const cells = condense(fates(report, source));
    const held = source === "history" && report.heldFromAge !== undefined ? paint("held", "…=") : "";
    const picture = held + cells.map((fate) => paint(fate, GLYPHS[fate])).join("");
    return picture ? [line(source === "engine" ? "Engine" : "History", picture)] : [];
  });
  const legend = LEGEND.map(([fate, meaning]) => `${paint(fate, GLYPHS[fate])} ${meaning}`).join("  ");
  return drawn.length > 0 ? [...drawn, line("", `oldest first: ${legend}`)] : [];
}

/** Oldest first. */
function fates(report: Report, source: Place["source"]): Fate[] {
  const runs: (Run & { fate: Fate })[] = [
    ...report.kept.map((kept) => ({
      ...kept,
      count: 1,
      fate: kept.clipped ? ("clipped" as const) : ("kept" as const),
    })),
    ...report.omitted.map((run) => ({ ...run, fate: "omitted" as const })),
    ...report.echoes.map((run) => ({ ...run, fate: run.why })),
  ];
  const ordered = runs.filter((run) => run.source === source).toSorted((a, b) => b.age - a.age);
  return ordered.flatMap(({ count, fate }) => Array.from({ length: count }, () => fate));
}

/** A cell that stands for several messages shows whether all, some or none of the lacking ones were kept. */
function condense(all: Fate[]): Fate[] {
  const width = Math.min(all.length, PICTURE_WIDTH);
  const edge = (cell: number): number => Math.floor((cell * all.length) / width);
  return Array.from({ length: width }, (_, cell) => {
    const present = new Set(all.slice(edge(cell), edge(cell + 1)));
    if (present.has("kept") && present.has("omitted")) return "clipped";
    return (["clipped", "kept", "omitted", "held"] as const).find((fate) => present.has(fate)) ?? "copy";
  });
}

function line(label: string, text: string): string {
  return label.padEnd(10) + text;
}

function number(value: number): string {
  return value.toLocaleString("en-US");
}
