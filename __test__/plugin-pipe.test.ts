import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { Connection } from "../dist/openclaw/plugin/wire/connection.mjs";
import { watchChildren } from "../dist/openclaw/plugin/wire/pipe.mjs";
import { spawnRelay } from "./plugin/codex.ts";
import { GREETING, eventually } from "./plugin/openclaw.ts";

const HELLO = `${JSON.stringify(GREETING)}\n`;

const ODD_TRAFFIC = Buffer.concat([
  Buffer.from(
    '{ "id" : 1, "method":"turn/start","params":{"threadId":"t","input":[{"type":"text","text":"é\u2028😀"}]}}\r\n',
  ),
  Buffer.from(
    '{"id":2,"method":"thread/start","params":{"dynamicTools":7}}\n{"id":2,"result":{"thread":{"id":"t"}}}\n',
  ),
  Buffer.from('\nnull\n[1]\n"text"\nnot json\n{"id":9007199254740993,"result":1.0}\n'),
  Buffer.from('{"id":3,"method":"turn/start","params":{"threadId":"t","input":null}}\n'),
  Buffer.from('{"id":4,"method":"thread/inject_items","params":{"threadId":"t","items":[null]}}\n'),
  Buffer.from([0xff, 0xfe, 0x00, 0x0a]),
  Buffer.from("no newline at the end"),
]);

function relay() {
  const service = { guideFor: () => undefined, compacted() {}, failed() {} };
  const connect = vi.fn((pipe) => new Connection(pipe, service));
  const unwatch = watchChildren(connect);
  const { child, side } = spawnRelay();
  unwatch();
  onTestFinished(() => void child.kill());
  return { child, side, connect };
}

test.each([1, 7, 10_000])("traffic that is not ours passes byte for byte, in chunks of %i", async (size) => {
  const { child, side, connect } = relay();
  const traffic = Buffer.concat([Buffer.from(HELLO), ODD_TRAFFIC]);
  const toCodex = [];
  side.on("data", (chunk) => toCodex.push(chunk)).pipe(side);
  for (let at = 0; at < traffic.length; at += size) child.stdin.write(traffic.subarray(at, at + size));
  child.stdin.end();
  expect(await buffer(child.stdout)).toEqual(traffic);
  expect(Buffer.concat(toCodex)).toEqual(traffic);
  expect(connect).toHaveBeenCalledOnce();
});

test.each([
  ["another client", HELLO.replace("openclaw", "editor")],
  ["another first line", `plain text\n${HELLO}`],
  ["no line at all", "x".repeat(100_000)],
])("a child with %s is left alone", async (_, text) => {
  const { child, side, connect } = relay();
  side.pipe(side);
  child.stdin.write(text);
  child.stdin.end(HELLO);
  expect(String(await buffer(child.stdout))).toBe(text + HELLO);
  expect(connect).not.toHaveBeenCalled();
});

const BIG_LINE = `${JSON.stringify({ method: "noise", params: { text: "x".repeat(100_000) } })}\n`;

test("a Codex that does not read holds up the host, until it does", async () => {
  const { child, side } = relay();
  child.stdin.write(HELLO);
  const written = vi.fn();
  const accepted = Array.from({ length: 100 }, () => child.stdin.write(BIG_LINE, written));
  expect(accepted.at(-1)).toBe(false);
  await new Promise(setImmediate);
  expect(written.mock.calls.length).toBeLessThan(100);
  side.resume();
  await once(child.stdin, "drain");
  await eventually(() => expect(written).toHaveBeenCalledTimes(100));
});

test("a host that does not read holds up Codex, and then loses nothing", async () => {
  const { child, side } = relay();
  child.stdin.write(HELLO);
  side.resume().end(BIG_LINE.repeat(100));
  await eventually(() => expect(child.stdout["_handle"].reading).toBe(false));
  expect(child.stdout.readableLength).toBeLessThan(3 * BIG_LINE.length);
  child.stdin.end();
  expect((await buffer(child.stdout)).length).toBe(100 * BIG_LINE.length);
});

test("a write to a Codex that has died calls back with the error", async () => {
  const { child } = relay();
  child.stdin.write(HELLO);
  child.kill("SIGKILL");
  await once(child, "close");
  expect(await new Promise((resolve) => child.stdin.write("{}\n", resolve))).toBeInstanceOf(Error);
});
