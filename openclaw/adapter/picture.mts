// A conversation as one line of signs, oldest message first.

/** What a picture tells apart. */
export type Shade = "kept" | "recalled" | "clipped" | "omitted" | "owed" | "held" | "noise";

/** Colours the text that stands for a shade. */
export type Paint = (shade: Shade, text: string) => string;

/** So many neighbouring messages of one shade. */
export interface Stripe {
  shade: Shade;
  count: number;
}

const WIDTH = 64;
/** In the order of the legend, which is also the order in which they win a cell that has several messages. */
const SHADES: [Shade, string, string][] = [
  ["recalled", "▓", "recalled"],
  ["clipped", "▒", "in part"],
  ["kept", "█", "sent"],
  ["owed", "+", "owed"],
  ["omitted", "·", "left out"],
  ["held", "=", "held"],
  ["noise", "~", "noise"],
];

export function draw(stripes: Stripe[], paint: Paint): string {
  const all = stripes.flatMap(({ shade, count }) => Array.from({ length: count }, () => shade));
  const width = Math.min(all.length, WIDTH);
  const edge = (cell: number): number => Math.floor((cell * all.length) / width);
  const cells = Array.from({ length: width }, (_, cell) => new Set(all.slice(edge(cell), edge(cell + 1))));
  return cells.map((present) => drawCell(present, paint)).join("");
}

/** A cell that stands for several messages shows whether all, some or none of the lacking ones are there. */
function drawCell(present: Set<Shade>, paint: Paint): string {
  if (present.has("omitted") && (present.has("kept") || present.has("held"))) present.add("clipped");
  const [shade, sign] = SHADES.find(([known]) => present.has(known))!;
  return paint(shade, sign);
}

/** Explains the signs that these pictures use. */
export function legend(pictures: string[], paint: Paint): string {
  const used = SHADES.filter(([, sign]) => pictures.some((picture) => picture.includes(sign)));
  return `oldest first: ${used.map(([shade, sign, meaning]) => `${paint(shade, sign)} ${meaning}`).join("  ")}`;
}
