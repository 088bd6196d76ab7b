// Generated conversations. Words are drawn by Zipf's law from the tokenizer's vocabulary, with rare ones mixed in.
import { closeSync, openSync, writeSync } from "node:fs";
import { decode } from "gpt-tokenizer/encoding/o200k_base";

export const STYLES = ["prose", "code", "CJK"];

const vocabulary = Array.from({ length: 190_000 }, (_, token) => decode([token]));
const WORDS = vocabulary.filter((text) => /^ [a-z]{2,}$/.test(text)).map((text) => text.trim());
const HAN = vocabulary.filter((text) => /^\p{Script=Han}{1,3}$/u.test(text));

function writer(style, seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const pick = (list) => list[Math.floor(list.length ** random()) - 1];
  const word = () => pick(WORDS) + (random() < 0.04 ? pick(WORDS) : "");
  const name = () => word() + word().replace(/^./, (letter) => letter.toUpperCase());
  const several = (make, most, joint) =>
    Array.from({ length: 2 + Math.floor(random() * most) }, make).join(joint);
  const statements = [
    () => `  const ${name()} = await ${word()}.${name()}(${several(word, 2, ", ")});\n`,
    () =>
      `  if (${name()}[${Math.floor(random() * 999)}] < ${word()}.length) return { ${word()}: "${word()}" };\n`,
    () => `}\n\n// ${several(word, 8, " ")}\nexport function ${name()}(${word()}: string): void {\n`,
  ];
  const piece = {
    prose: () => `${several(word, 16, " ")}${random() < 0.2 ? ".\n" : ", "}`,
    code: () => statements[Math.floor(random() * statements.length)](),
    CJK: () => several(() => pick(HAN), 8, "") + (random() < 0.3 ? "。" : "，"),
  }[style];
  // As many bytes in every script. Going through JSON gives flat strings, as a host has them.
  return (bytes) => {
    const length = style === "CJK" ? Math.ceil(bytes / 3) : bytes;
    let text = "";
    while (text.length < length) text += piece();
    return JSON.parse(JSON.stringify(text.slice(0, length)));
  };
}

/** Cycles through a request (200 bytes), a tool call, its result (3,000) and an answer (800), minutes apart. */
export function* generate(count, style, seed, after = Date.UTC(2026, 0, 1)) {
  const write = writer(style, seed);
  let timestamp = after;
  for (let index = 0; index < count; index += 4) {
    const id = `call-${seed}-${index}`;
    // Every twentieth exchange comes the next day.
    timestamp += (index % 80 === 76 ? 900 : 5) * 60_000;
    yield { role: "user", content: write(200), timestamp };
    yield {
      role: "assistant",
      content: [{ type: "toolCall", id, name: "bash", arguments: { command: write(60) } }],
      timestamp: (timestamp += 2000),
    };
    yield {
      role: "toolResult",
      toolCallId: id,
      toolName: "bash",
      content: [{ type: "text", text: write(3000) }],
      timestamp: (timestamp += 2000),
    };
    yield {
      role: "assistant",
      content: [{ type: "text", text: write(800) }],
      timestamp: (timestamp += 9000),
    };
  }
}

export const conversation = (...parameters) => [...generate(...parameters)];
export const request = (style, seed) => writer(style, -seed - 2)(120);

export function writeSession(path, ...parts) {
  const file = openSync(path, "w");
  const timestamp = "2027-01-01T00:00:00.000Z";
  const id = (number) => (number < 0 ? null : number.toString(16).padStart(8, "0"));
  writeSync(file, `${JSON.stringify({ type: "session", version: 3, id: "bench", timestamp })}\n`);
  let number = 0;
  for (const messages of parts) {
    for (const message of messages) {
      writeSync(
        file,
        `${JSON.stringify({ type: "message", id: id(number), parentId: id(number++ - 1), timestamp, message })}\n`,
      );
    }
  }
  closeSync(file);
  return path;
}
