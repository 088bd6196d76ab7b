const NEWLINE = 0x0a;

/** Cuts a stream into lines, each with its newline. It works on bytes, so a line that passes is unchanged. */
export class LineCutter {
  #unfinished: Buffer[] = [];

  cut(chunk: Buffer): Buffer[] {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#unfinished.push(chunk.subarray(start, end + 1));
      lines.push(this.takeRest());
      start = end + 1;
    }
    if (start < chunk.length) this.#unfinished.push(chunk.subarray(start));
    return lines;
  }

  /** What has come since the last newline. */
  takeRest(): Buffer {
    return Buffer.concat(this.#unfinished.splice(0));
  }
}
