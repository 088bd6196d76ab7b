import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { continuityMessages } from "../index.js";
import { Chat } from "./support/chat.ts";
import { chain, entry, fileOf, folder, header, inProcess, lines, save } from "./support/files.ts";
import { assistant, call, context, planNew, result, user } from "./support/messages.ts";

const texts = (history) =>
  continuityMessages(history)
    .map(({ text }) => text)
    .join(" ");
const say = (id, parentId, more) => ({ ...entry(id, parentId, user(id)), ...more });
const boundary = (type, id, parentId, firstKeptEntryId) => ({
  type,
  id,
  parentId,
  firstKeptEntryId,
  summary: id,
});
const [a, b, c] = [say("a", null), say("b", "a"), say("c", "b")];

describe("the conversation in a file", () => {
  test("version 1 is a list, compacted by index", () => {
    const list = ["a", "b", "c"].map((text) => ({ type: "message", message: user(text) }));
    const hook = { type: "message", message: { role: "hookMessage", content: "hook" } };
    const history = fileOf(
      [...list, { type: "model_change" }, { type: "compaction", summary: "S", firstKeptEntryIndex: 2 }, hook],
      1,
    );
    expect(context(planNew(history))).toBe(
      "[compactionSummary]\nS\n\n[user]\nb\n\n[user]\nc\n\n[custom]\nhook",
    );
  });

  test.each([
    ["the path from the last entry", [a, b, c, say("d", "a")], "a d"],
    ["a parent that comes later in the file", [b, a, c], "a b c"],
    [
      "only entries that yield messages",
      [
        a,
        { type: "label", id: "l", parentId: "a" },
        { type: "custom_message", id: "m", parentId: "l", content: "note" },
        boundary("branch_summary", "S", "m"),
      ],
      "a note S",
    ],
    [
      "the last compaction and what it keeps",
      [
        a,
        b,
        boundary("compaction", "S", "b", "a"),
        say("c", "S"),
        boundary("compaction", "T", "c", "b"),
        say("d", "T"),
      ],
      "T b c d",
    ],
    ["a compaction that keeps nothing", [a, b, boundary("compaction", "S", "b", "S")], "S"],
    [
      "no compaction from another branch",
      [a, b, boundary("compaction", "S", "b", "b"), say("d", "b")],
      "a b d",
    ],
    ["nothing before a reset", [a, boundary("reset", "R", "a"), say("d", "R")], "d"],
    [
      "what a reset carries over, without orphaned results",
      [a, entry("r", "a", result("1", "orphan")), say("c", "r"), boundary("reset", "R", "c", "r")],
      "c",
    ],
    [
      "the entry that a leaf points at",
      [a, b, c, { type: "leaf", id: "l", parentId: "c", targetId: "a" }, say("d", "l")],
      "a d",
    ],
    [
      "nothing that was appended aside",
      [
        a,
        say("x", "a", { appendMode: "side" }),
        { type: "leaf", id: "l", parentId: "x", targetId: "a", appendParentId: "x" },
        say("d", "x"),
      ],
      "a d",
    ],
  ])("is %s", (_, entries, expected) => {
    for (const version of [2, 3, 4]) expect(texts(fileOf(entries, version))).toBe(expected);
    expect(planNew(fileOf(entries)).report.damagedLines).toBe(0);
  });

  test("a request whose reply is on another branch does not look unanswered", () => {
    const reply = entry("r", "a", assistant("Paid."));
    expect(context(planNew(fileOf([a, reply, b])))).toMatch(/^\[user \(was answered.*\]\na\n\n\[user\]\nb$/);
    expect(context(planNew(fileOf([a, b])))).not.toContain("answered");
  });

  test("has the dates and identities of OpenClaw's array", () => {
    const [written, said] = ["2026-03-01T10:00:00.000Z", Date.UTC(2026, 2, 2)];
    const entries = [
      { type: "custom_message", id: "m", parentId: null, content: "note", timestamp: written },
      { ...entry("a", "m", user("yes", { timestamp: said })), timestamp: written },
      { ...entry("b", "a", assistant("Done.")), timestamp: written },
    ];
    const note = { role: "custom", content: "note", timestamp: Date.parse(written) };
    const plan = planNew(fileOf(entries));
    expect(context(plan)).toMatch(/2026-03-01 10:00[^]*note[^]*2026-03-02[^]*yes/);
    expect(plan).toEqual(planNew([note, entries[1].message, entries[2].message]));
  });

  test("a reset that carries the thread's last turn over still ends that thread", () => {
    const chat = new Chat();
    chat.turn("one");
    const reset = () => fileOf([...chain(chat.history), boundary("reset", "R", undefined, "e0")], 4);
    expect(chat.decide({ history: reset() }).code).toBe("rewound");
    chat.turn("two", { endings: [{ error: new Error("500") }] });
    expect(chat.decide({ history: reset() }).code).toBe("rewound");
  });
});

describe("a file as people save it gives the plan of the clean one, and is not written to", () => {
  const messages = [
    user("héllo\u2028 \ud83d"),
    call("1", { x: "\udc00\\ud800" }),
    result("1", "a\n\ud83d"),
    assistant("😀"),
  ];
  const clean = lines([header(), ...chain(messages)]);
  test.each([
    ["clean", clean],
    ["a byte-order mark", `\ufeff${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["blank lines", `\n \n${clean.replaceAll("\n", "\n\n\t\r\n")}`],
    ["no final newline", clean.trimEnd()],
    ["escapes and spaces", clean.replaceAll("😀", "\\ud83d\\ude00").replaceAll('":', '": ')],
    ["a last line still being written", `${clean}{"type":"message","id":"e9","par`],
    ["a last line cut inside a character", Buffer.from(`${clean}{"type":"message","x":"😀`).subarray(0, -1)],
  ])("%s", (_, content) => {
    const sessionFile = save(content);
    const { mtimeMs } = statSync(sessionFile);
    expect(planNew({ sessionFile })).toEqual(planNew(messages));
    expect([readFileSync(sessionFile), statSync(sessionFile).mtimeMs]).toEqual([
      Buffer.from(content),
      mtimeMs,
    ]);
  });

  test.each(["", "\ufeff\n", '{"type":"sess', lines([header()])])(
    "%j is an empty conversation",
    (content) => {
      expect(planNew({ sessionFile: save(content) })).toEqual(planNew([]));
    },
  );
});

describe("damage never shortens the conversation silently", () => {
  const torn = JSON.stringify(b).slice(0, 40);
  test.each([
    ["a torn header", ['{"type":"session","vers', a, b, c], "a b c"],
    ["a torn line", [header(), a, torn, c], "a c"],
    ["a torn line in a list", [header(1), a, torn, c], "a c"],
    ["a torn last line that was ended", [header(), a, torn], "a"],
    ["a missing parent", [header(), a, c], "a c"],
    ["a parent cycle", [header(), a, say("b", "c"), c], "a b c"],
    ["an entry that is its own parent", [header(), a, say("b", "b")], "a b"],
    ["a torn first kept entry", [header(), a, torn, c, boundary("compaction", "S", "c", "b")], "S a c"],
  ])("%s", (_, entries, carried) => {
    const history = { sessionFile: save(lines(entries)) };
    expect(texts(history)).toBe(carried);
    expect(planNew(history).report.damagedLines).toBeGreaterThan(0);
    expect(context(planNew(history))).toMatch(/^\[some earlier messages could not be read\]/);
  });

  test("a last line that can never become whole", () => {
    const sessionFile = save(lines([header(), a]) + torn + JSON.stringify(c));
    expect(planNew({ sessionFile }).report.damagedLines).toBe(1);
  });

  test("ids that are numbers, or an entry without its message", () => {
    const numbered = [a, b].map((each, index) => ({ ...each, id: index + 1, parentId: index || null }));
    expect(texts(fileOf(numbered))).toBe("a b");
    expect(texts(fileOf([a, { ...b, message: "words" }]))).toBe("a (unreadable message)");
  });

  test("nor does it bring back what a reset took away", () => {
    expect(texts(fileOf([a, boundary("reset", "R", "a"), say("d", "gone")], 4))).toBe("d");
  });

  test("a file of nothing but damage is unavailable", () => {
    expect(planNew(fileOf([torn, "[]"])).kind).toBe("unavailable");
  });
});

describe("what is no readable session is unavailable, with its cause", () => {
  test.each([
    [/a directory/, () => folder],
    [/binary/, () => save(Buffer.from([0x89, 0x50, 0, 0xff, 10, 1]))],
    [/another encoding/, () => save(Buffer.from(`\ufeff${lines([header(), a])}`, "utf16le"))],
    [/without a session header/, () => save("private words\n")],
    [/without a session header/, () => save(JSON.stringify({ name: "private" }, null, 2))],
    [/line feed/, () => save(lines([header(), a]).replaceAll("\n", "\r"))],
    [/version 5.*upgrade/, () => fileOf([a], 5).sessionFile],
  ])("%s", (cause, make) => {
    const plan = planNew({ sessionFile: make() });
    expect(plan).toMatchObject({ kind: "unavailable", reason: expect.stringMatching(cause) });
    expect(plan.reason).not.toContain("private");
  });

  describe.skipIf(process.platform === "win32")("on POSIX", () => {
    test("a pipe, which is not waited for", () => {
      execFileSync("mkfifo", [join(folder, "pipe")]);
      expect(planNew({ sessionFile: join(folder, "pipe") }).reason).toMatch(/a pipe/);
    });

    test("no permission", () => {
      const history = fileOf([a]);
      chmodSync(history.sessionFile, 0);
      const { stdout } = inProcess(`
        if (process.getuid() === 0) process.setuid(65534);
        console.log(addon.planTurn({ thread: { id: "t", opened: "started" }, history: ${JSON.stringify(history)}, prompt: "" }).reason)`);
      expect(stdout).toMatch(/permission denied/i);
    });

    test("a file over 4 GiB", () => {
      const { sessionFile } = fileOf([a]);
      truncateSync(sessionFile, 2 ** 32 + 1);
      expect(planNew({ sessionFile }).reason).toMatch(/limit of 4 GiB/);
    });
  });
});

test("a file of many megabytes, with lines of any length, is read whole and in order", () => {
  const messages = Array.from({ length: 3000 }, (_, n) =>
    user(`${n} ${"é ".repeat(n % 500 ? n % 900 : 2e5)}`),
  );
  const entries = chain(messages);
  expect(continuityMessages(fileOf(entries))).toEqual(continuityMessages(messages));

  const torn = fileOf(entries.with(1500, JSON.stringify(entries[1500]).slice(0, 60)));
  expect(continuityMessages(torn)).toEqual(continuityMessages(messages.toSpliced(1500, 1)));
});
