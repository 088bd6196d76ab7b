/** Yields a stream's JSON lines. `readline` would also split at U+2028, which Codex does not escape. */
export async function* jsonLines(stream) {
  let rest = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}

export const writeLine = (stream, value) => stream.write(`${JSON.stringify(value)}\n`);
