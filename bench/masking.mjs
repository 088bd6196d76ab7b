// node bench/masking.mjs [FOLDER...]: the share of made-up secrets that leak, and the masks in the source under each folder.
import fs from "node:fs";
import path from "node:path";
import { FORMS } from "../__test__/secrets/forms.mjs";
import { GRID_FORMS } from "../__test__/secrets/grid-forms.mjs";
import { LAST_FORMS } from "../__test__/secrets/last-forms.mjs";
import { LATER_FORMS } from "../__test__/secrets/later-forms.mjs";
import { leaks } from "../__test__/secrets/made-up.mjs";
import { continuityMessages } from "../index.js";
import { table } from "./timing.mjs";

const SEEDS = 20;
const SOURCE = /\.([cm]?[jt]s|rs|py|[ch]|pm|go|java|rb|php|sh)$/;
/** Larger files are bundles and tables. */
const MOST_BYTES = 400_000;

const masked = (content) =>
  continuityMessages([{ role: "toolResult", toolName: "read", content }])[0]?.text ?? "";
const count = (text, part) => text.split(part).length - 1;

const addSet = table("Made-up secrets", "Set", "Forms", "Leaked, %");
const sets = {
  First: FORMS,
  Later: LATER_FORMS,
  Last: LAST_FORMS,
  Grid: GRID_FORMS,
  All: [...FORMS, ...LATER_FORMS, ...LAST_FORMS, ...GRID_FORMS],
};
for (const [name, forms] of Object.entries(sets)) {
  const trials = forms.flatMap((form) =>
    Array.from({ length: SEEDS }, (_, seed) => leaks(form, seed, masked)),
  );
  addSet(name, forms.length, (100 * trials.filter(Boolean).length) / trials.length);
}

const addFolder = table("Real source", "Folder", "Lines", "Masks", "Lines for a mask");
for (const folder of process.argv.slice(2)) {
  let [lines, masks] = [0, 0];
  for (const entry of fs.readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (!entry.isFile() || !SOURCE.test(file) || fs.statSync(file).size > MOST_BYTES) continue;
    const text = fs.readFileSync(file, "utf8");
    lines += count(text, "\n");
    masks += count(masked(text), "<secret masked>") - count(text, "<secret masked>");
  }
  addFolder(folder, lines, masks, lines / masks);
}
