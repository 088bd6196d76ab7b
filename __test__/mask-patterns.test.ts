import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskPatternsOf } from "../openclaw/adapter/mask-patterns.mts";
import { inProcess } from "./support/files.ts";
import { call, context, planNew, result, thrownBy } from "./support/messages.ts";

const MASK = "<secret masked>";
const UNCHECKED = "<withheld: it could not be checked for secrets>";
const output = (text, maskPatterns) =>
  context(planNew([result("1", text)], { maskPatterns })).slice("[toolResult: bash]\n".length);
const asJavaScript = (text, pattern) =>
  text.replaceAll(new RegExp(pattern, `g${pattern.flags}`), (match) => match && MASK);

test("callers add JavaScript patterns", () => {
  const maskPatterns = [/(acme|corp)-\d+/i, "(?<=pin )\\d+", /(?<="ssn":")\d+/];
  expect(output("ACME-12 acme-3 pin 1234", maskPatterns)).toBe(`${MASK} ${MASK} pin ${MASK}`);
  expect(context(planNew([call("1", { ssn: "123" })], { maskPatterns }))).toContain(`{"ssn":"${MASK}"}`);
  expect(output("ACME-12")).toBe("ACME-12");
});

test("a pattern does not match within our own marker", () => {
  const plan = planNew([call("1", { note: "a secret" })], { maskPatterns: [/secret/] });
  expect(context(plan)).toContain(`{"note":"a ${MASK}"}`);
});

test.each([
  [String.raw`(["'])\w+\1`, "", `say "one' or 'two'`],
  [String.raw`(?<w>\w+)-\k<w>`, "i", "ab-AB ab-cd"],
  [String.raw`\p{Lu}\p{Script=Greek}+`, "u", "Aβγ aβγ"],
  [String.raw`[\p{L}--[a-z]]+|[\d&&[0-4]]`, "v", "abÉÈ 38"],
  [String.raw`[\w-.]+@\x41\u0042\103\cJ`, "", "a-b.c@ABC\nd"],
  [String.raw`a{,2}]\8\k{`, "", "xa{,2}]8k{"],
  [String.raw`^id:.+$`, "m", "a\nid: 7\r\nb"],
  [String.raw`<.+?>`, "s", "a <b\nc> d>"],
  [String.raw`id..|[\ud83c-\ud83e][\udc00-\udfff]`, "", "id😀 x 🎉"],
  [String.raw`\u{1F600}+.`, "u", "a😀😀🎉b"],
  [String.raw`[^]\Wé`, "i", "a É akÉ"],
])("/%s/%s matches as in JavaScript", (source, flags, text) => {
  const pattern = new RegExp(source, flags);
  expect(asJavaScript(text, pattern)).not.toBe(text);
  expect(output(text, [pattern])).toBe(asJavaScript(text, pattern));
});

test("generated patterns match as in JavaScript", async () => {
  const { choice } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "b", "B", "é", ".", "[ab]", "[^a]", "\\w", "\\s", "\\1", "\\2", "\\b", "^", "$"),
      fc
        .tuple(fc.constantFrom("(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!"), tie("choice"))
        .map(([open, body]) => `${open}${body})`),
    ),
    term: fc.tuple(
      tie("atom"),
      fc.constantFrom("", "", "", "*", "+", "?", "*?", "+?", "{2}", "{0,2}", "{1,3}?"),
    ),
    sequence: fc.array(tie("term"), { maxLength: 3 }).map((terms) => terms.flat().join("")),
    choice: fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }).map((branches) => branches.join("|")),
  }));
  const patterns = fc
    .tuple(choice, fc.constantFrom("", "i", "m", "su"))
    .map(([source, flags]) => maskPatternsOf({ logging: { redactPatterns: [`/${source}/${flags}`] } })[0]);
  const texts = fc.string({ unit: fc.constantFrom(..."aabbBé \n"), maxLength: 6 }).map((text) => `a${text}b`);
  const isSame = (pattern, text) => output(text, [pattern]) === asJavaScript(text, pattern);
  await fc.assert(fc.property(patterns.filter(Boolean), texts, isSame), { seed: 1, numRuns: 3000 });
});

/** In a process of its own, which a pattern of the first kind would end. */
function outputApart(texts, pattern) {
  const { status, stdout } = inProcess(`
    const history = ${texts}.map((text, id) => ({ role: "toolResult", toolCallId: String(id), content: text }));
    const thread = { id: "new", opened: "started" };
    console.log(addon.planTurn({ thread, history, prompt: "Go on.", maskPatterns: [${pattern}] }).promptText);`);
  expect(status).toBe(0);
  return stdout;
}

test.each([
  [String.raw`/((\s*)+)+x/`, "cost 12 EUR"],
  [String.raw`/(\w+[-_]?)+secret/`, "pneumonoultramicroscopicsilicovolcanoconiosis".repeat(40)],
  [String.raw`/(a|aa){1,60}b/`, "a".repeat(100)],
  [String.raw`/(?=(a+)+b)a/`, "a".repeat(100)],
])("%s, which backtracks without end in JavaScript, is checked", (pattern, text) => {
  expect(outputApart(JSON.stringify([text]), pattern)).toContain(text);
});

test("a text that takes too many steps is withheld, and the others are sent", () => {
  const sent = outputApart(`["a".repeat(60) + " hidden", "plain words"]`, String.raw`/(a+)+\1x/`);
  expect(sent).toContain(UNCHECKED);
  expect(sent).toContain("plain words");
  expect(sent).not.toContain("hidden");
});

test("arguments that cannot be checked are withheld", () => {
  const plan = planNew([call("1", { note: "a".repeat(60) })], { maskPatterns: [/(a+)+\1x/] });
  expect(context(plan)).toBe(`[assistant]\ntool call: bash ${UNCHECKED}`);
  expect(plan.report.withheld).toBe(1);
});

test.each([
  ["too deep", new RegExp(`${"(".repeat(2000)}a${")".repeat(2000)}`)],
  ["too large", /((ab){1000}){1000}/],
  ["too rare", new RegExp(String.raw`\p{RGI_Emoji}`, "v")],
])("a valid pattern that is %s to run withholds tool traffic, and the turn goes on", (_, pattern) => {
  expect(output("some words", [pattern])).toBe(UNCHECKED);
});

test.each(["(", "a)", "[a", "*a", "[z-a]", "a{2,1}", "\\", "(?x)"])("%j is refused", (source) => {
  expect(thrownBy(() => output("a", [source])).message).toContain("must be a valid regular expression");
});

test("redaction patterns are read as OpenClaw reads them", () => {
  const redactPatterns = ["  acme-\\d+ ", "/ Corp-\\d+ /g", "   ", "(", "/a/b/"];
  expect(maskPatternsOf({ logging: { redactPatterns } })).toEqual([/acme-\d+/i, /Corp-\d+/g, /a\/b/]);
  expect(maskPatternsOf({})).toEqual([]);
});
