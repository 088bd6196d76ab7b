import { basename } from "node:path";
import { STYLES, conversation } from "../conversations.mjs";
import { openClawReader } from "../openclaw.mjs";
import { figure, table, times } from "../timing.mjs";
import { fromFile, langChain, repeated, unchanged, unseen } from "./new-thread.mjs";
import { recall, resume } from "./resumed.mjs";
import { sessionOf } from "./turns.mjs";

const PROSE = ["prose"];

/** The times are those for prose. `measure` gives `{ ours, theirs }`, and `plain` where `theirs` includes a count. */
export async function comparison(sessionFiles) {
  const row = table("Beside OpenClaw", "Case", "Ours", "OpenClaw", "Bounded", "Gain", "Code", "CJK");
  async function report(name, styles, measure) {
    const results = await Array.fromAsync(styles, (style) => measure(style));
    const [{ ours, theirs, plain }] = results;
    const gains = STYLES.map(
      (_, index) => results[index] && times(results[index].theirs / results[index].ours),
    );
    row(name, ours, plain ?? theirs, plain && theirs, ...gains);
  }
  const file = (length, style) => sessionOf(conversation(length, style, 0));

  await report("New thread, 40", STYLES, (style) => unseen(40, style, 60));
  await report("New thread, 1,000", STYLES, (style) => unseen(1000, style, 15));
  await report("The same, repeated", STYLES, (style) => repeated(conversation(1000, style, 1000), style));
  await report("New thread, 10,000", PROSE, (style) => unseen(10_000, style, 6));
  await report("New thread, 100,000", PROSE, (style) => unchanged(conversation(100_000, style, 0), style, 3));
  await report("File of 10,000", STYLES, (style) => fromFile(file(10_000, style), style, 12));
  await report("File of 100,000", PROSE, (style) => fromFile(file(100_000, style), style, 3));
  await report("Resume, file of 100", PROSE, (style) => resume(100, style));
  await report("Resume, file of 10,000", STYLES, (style) => resume(10_000, style));
  await report("Recall, array of 10,000", STYLES, (style) => recall(style, "array"));
  await report("Recall, file of 10,000", STYLES, (style) => recall(style, "file"));

  for (const path of sessionFiles) {
    const history = await openClawReader(path)();
    await report(`${basename(path)}, repeated`, PROSE, (style) => repeated(history, style));
    await report(`${basename(path)}, file`, PROSE, (style) => fromFile(path, style, 30));
  }
  const trimming = await langChain(conversation(400, "prose", 1));
  console.log(`\nLangChain's \`trimMessages\` takes ${figure(trimming)} for 400 messages of prose.`);
}
