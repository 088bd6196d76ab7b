// Stands on the standard input and output of each Codex that OpenClaw starts.
import type { ChildProcess } from "node:child_process";
import channels from "node:diagnostics_channel";
import type { Readable, Writable } from "node:stream";
import { LineCutter } from "./lines.mjs";
import { readLine } from "./rpc.mjs";

/** The two ways out. Each takes whole lines. */
export interface Pipe {
  toCodex(bytes: Buffer): void;
  toHost(bytes: Buffer): void;
}

/** Gets each line in place of its receiver, and passes it on through the `Pipe`. */
export interface Listener {
  fromHost(bytes: Buffer): void;
  fromCodex(bytes: Buffer): void;
  /** Codex has gone. This is the last chance to write to the host. */
  closed(): void;
}

export type Connect = (pipe: Pipe) => Listener;

type Callback = (error?: Error | null) => void;
type Write = (chunk: string | Uint8Array, ...rest: (BufferEncoding | Callback | undefined)[]) => boolean;

const NOTHING = Buffer.alloc(0);
const LONGEST_GREETING_BYTES = 64 * 1024;

/** Watches every child process from now on. The result stops that. */
export function watchChildren(connect: Connect): () => void {
  function onChild(event: unknown): void {
    // Node announces a child before it has pipes, and the host may write to them before the next tick.
    const child = (event as { process: ChildProcess }).process;
    const ordinary = { configurable: true, enumerable: true };
    Object.defineProperty(child, "stdout", {
      ...ordinary,
      set(stdout: Readable | null) {
        Object.defineProperty(child, "stdout", { ...ordinary, writable: true, value: stdout });
        if (child.stdin && stdout) awaitGreeting(child.stdin, stdout, connect);
      },
    });
  }
  channels.subscribe("child_process", onChild);
  return () => channels.unsubscribe("child_process", onChild);
}

/** Passes everything on, and does no more unless the first line is OpenClaw's `initialize`. */
function awaitGreeting(stdin: Writable, stdout: Readable, connect: Connect): void {
  const stock = stdin.write.bind(stdin) as Write;
  let unfinished: Buffer | undefined = NOTHING;

  const write: Write = (chunk, ...rest) => {
    if (!unfinished) return stock(chunk, ...rest);
    const sentBefore = unfinished.length;
    const head = Buffer.concat([unfinished, Buffer.from(chunk.slice?.(0, LONGEST_GREETING_BYTES) ?? "")]);
    const end = head.indexOf("\n") + 1;
    unfinished = end === 0 && head.length < LONGEST_GREETING_BYTES ? head : undefined;
    if (end === 0 || !isGreeting(head.subarray(0, end))) return stock(chunk, ...rest);

    const bytes = bytesIn(chunk, rest[0]);
    stock(bytes.subarray(0, end - sentBefore));
    intercept(stdin, stdout, connect);
    return stdin.write(bytes.subarray(end - sentBefore), rest.find(isCallback));
  };
  stdin.write = write;
}

function isGreeting(bytes: Buffer): boolean {
  const { method, params } = readLine(bytes).message;
  return method === "initialize" && params?.clientInfo?.name === "openclaw";
}

const isCallback = (value: unknown): value is Callback => typeof value === "function";

function bytesIn(chunk: string | Uint8Array, encoding: unknown): Buffer {
  if (typeof chunk !== "string") return Buffer.from(chunk);
  return Buffer.from(chunk, typeof encoding === "string" ? (encoding as BufferEncoding) : "utf8");
}

/** Each side ends a call with an empty one to the real stream, whose answer is the true back-pressure. */
function intercept(stdin: Writable, stdout: Readable, connect: Connect): void {
  const write = stdin.write.bind(stdin);
  const end = stdin.end.bind(stdin);
  const push = stdout.push.bind(stdout);
  const hostLines = new LineCutter();
  const codexLines = new LineCutter();
  let open = true;

  const listener = connect({
    toCodex: (bytes) => stdin.writable && write(bytes),
    toHost: (bytes) => open && push(bytes),
  });

  function close(): void {
    if (open) listener.closed();
    open = false;
  }

  const takeFromHost: Write = (chunk, ...rest) => {
    for (const line of hostLines.cut(bytesIn(chunk, rest[0]))) listener.fromHost(line);
    return write(NOTHING, rest.find(isCallback));
  };
  stdin.write = takeFromHost;

  stdin.end = (...rest: unknown[]) => {
    const [chunk, encoding] = rest;
    if (chunk && !isCallback(chunk)) takeFromHost(bytesIn(chunk as string | Uint8Array, encoding));
    const unfinished = hostLines.takeRest();
    if (unfinished.length > 0 && stdin.writable) write(unfinished);
    return end(rest.find(isCallback));
  };

  stdout.push = (chunk: string | Uint8Array | null, encoding) => {
    if (chunk === null) {
      close();
      push(codexLines.takeRest());
      return push(null);
    }
    for (const line of codexLines.cut(bytesIn(chunk, encoding))) listener.fromCodex(line);
    return push(NOTHING);
  };
  stdout.once("close", close);
}
