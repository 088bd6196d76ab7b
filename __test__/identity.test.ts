// How a thread's place is found again: by key, by timestamp, and only without both by content and position.
import { describe, expect, test } from "vitest";
import { decideThread, fingerprintTools, planTurn, planTurnAsync, settleTurn } from "../index.js";
import { Chat, RELEASES, quoted, resume, runTurn } from "./support/chat.ts";
import { chain, fileOf } from "./support/files.ts";
import {
  assistant,
  call,
  chatter,
  context,
  mirrored,
  planNew,
  result,
  summary,
  user,
} from "./support/messages.ts";

let clock = Date.UTC(2026, 2, 1);
const stamped = (message) => ({ ...message, timestamp: (clock += 60_000) });
const FAILED = { error: new Error("interrupted") };
const decide = (binding, history) => {
  const { action, code } = decideThread({ binding, history });
  return code ?? action;
};

describe.each([
  ["with timestamps", stamped],
  ["without timestamps", (message) => message],
])("a routine that another runtime repeats, %s", (_, dated) => {
  const routine = (times = 1) =>
    Array.from({ length: times }, () => [dated(user("status?")), dated(assistant("All good."))]).flat();

  test.each([0, 5])(
    "does not hide a summary that came after a failed turn (%i exchanges before)",
    (earlier) => {
      const binding = runTurn(null, [...chatter(earlier).map(dated), ...routine()], "one", {
        outcome: FAILED,
      });
      const history = [summary("The door code changed."), ...routine()];
      expect(quoted(resume(binding, history), history)).toContain("The door code changed.");
    },
  );

  test("does not hide a message behind a partial tail", () => {
    const history = routine();
    let binding = runTurn(null, history, "one", { outcome: FAILED });
    history.push(dated(user("The door code changed.")), ...routine());
    const plan = resume(binding, { messages: history.slice(-2), partial: true });
    expect(plan.report.partial).toBe(true);
    binding = settleTurn({ binding, plan, outcome: { received: plan.promptText, ...FAILED } }).binding;
    expect(quoted(resume(binding, history), history)).toContain("The door code changed.");
  });

  test("is sent once in a compacted chat", () => {
    const chat = new Chat([summary("so far"), ...routine(4)]);
    chat.turn("ok");
    for (let turn = 0; turn < 20; turn++) {
      chat.history.push(...routine(4));
      const { kept, echoes } = chat.turn("ok").plan.report;
      expect(Math.max(...kept.map(({ age }) => age), ...echoes.map(({ age }) => age))).toBeLessThan(10);
      expect(kept.length).toBeGreaterThan(0);
    }
  });
});

describe("a rewind", () => {
  test.each([false, true])("of a turn whose words were said before is seen (confirmed: %s)", (confirm) => {
    const history = [
      user("yes"),
      assistant("Started."),
      user("And the logs?"),
      assistant("Delete them?"),
    ].map(stamped);
    const store = [user("yes"), assistant("Deleted.")].map(stamped);
    const binding = runTurn(null, history, "yes", { store, confirm, outcome: { reply: "Deleted." } });
    expect([decide(binding, history), decide(binding, history.slice(0, -2))]).toEqual(["resume", "rewound"]);
  });

  describe.each(RELEASES)("in %s", (release) => {
    test.each([1, 2, 3])("is a reset that carries the last %i exchanges over", (exchanges) => {
      const chat = new Chat(chatter(2), release);
      ["one", "two", "three", "four"].forEach((prompt) => chat.turn(prompt));
      expect(decide(chat.binding, chat.history.slice(-2 * exchanges))).toBe("rewound");
      expect(decide(chat.binding, { messages: chat.history.slice(-2 * exchanges), partial: true })).toBe(
        "resume",
      );
    });

    test("is not a compaction after a turn with unreadable history", () => {
      const chat = new Chat(chatter(2), release);
      chat.turn("one");
      chat.turn("two", { history: { unavailable: "busy" } });
      expect(decide(chat.binding, [summary("so far"), ...chat.history.slice(-2)])).toBe("resume");
    });
  });

  test("is a request that was edited under its key, after it was stored", () => {
    const request = user("Delete the logs.", { idempotencyKey: "k" });
    const answer = mirrored(assistant("Done."), "t", "1");
    const options = { outcome: { turnId: "1" }, request: { idempotencyKey: "k" } };
    const storedFirst = runTurn(null, [...chatter(1), request], "[from Ada] Delete the logs.", options);
    const confirmed = runTurn(null, chatter(1), "Delete the logs.", {
      ...options,
      store: [request, answer],
      confirm: true,
    });
    for (const binding of [storedFirst, confirmed]) {
      expect(decide(binding, [...chatter(1), request, answer])).toBe("resume");
      expect(decide(binding, [...chatter(1), { ...request, content: "Keep the logs." }, answer])).toBe(
        "rewound",
      );
    }
  });

  test("is not tool output that the host has shortened, or a key that a message has gained", () => {
    const history = [user("Build it."), call("1"), result("1", "line\n".repeat(500))].map(stamped);
    const binding = runTurn(null, history, "ok", { outcome: FAILED });
    const shortened = { ...history[2], content: [{ type: "text", text: "(cut)" }] };
    expect(resume(binding, [{ ...history[0], idempotencyKey: "late" }, history[1], shortened]).kind).toBe(
      "native",
    );
  });

  test.each([
    ["an answer that the host did not store", [mirrored(user("one"), "t", "1")]],
    ["a run that mirrors nothing", []],
  ])("is not %s", (_, store) => {
    const history = chatter(1);
    const binding = runTurn(null, history, "one", {
      store,
      confirm: true,
      outcome: { turnId: "1", reply: "lost" },
    });
    expect([decide(binding, history), resume(binding, history).kind]).toEqual(["resume", "native"]);
  });

  test("is a session file that was replaced by its last exchanges, and not one that was copied", () => {
    const chat = new Chat(chatter(50).map(stamped));
    const file = (messages = chat.history) => fileOf(chain(messages));
    for (const prompt of ["one", "two", "three"]) chat.turn(prompt, { history: file() });
    expect(decide(chat.binding, file(chat.history.slice(-40)))).toBe("rewound");
    expect(decide(chat.binding, fileOf(chain(chat.history), 4))).toBe("resume");
  });

  test("is not an answer without words", () => {
    const history = chatter(1);
    const store = [user("one"), { role: "assistant", content: [] }];
    expect(decide(runTurn(null, history, "one", { store, outcome: { reply: "" } }), history)).toBe("resume");
  });

  test("far back gives the same plan off the event loop", async () => {
    const chat = new Chat(chatter(1));
    chat.turn("one");
    const carried = chat.history.map((message) => ({
      ...message,
      [Symbol.for("openclaw.sessionHistoryPrelude")]: true,
    }));
    const input = {
      thread: { id: "thread-1", opened: "resumed" },
      binding: chat.binding,
      history: [...carried, ...chatter(100, 2)],
      prompt: "?",
    };
    expect(planTurn(input).report.reason).toMatch(/rewound/);
    expect(await planTurnAsync(input)).toEqual(planTurn(input));
  });
});

describe.each([false, true])("plain messages (confirmed: %s)", (confirm) => {
  test("need no keys if the outcome has the reply, even when the words repeat", () => {
    let [binding, history] = [null, []];
    for (const [prompt, reply] of [
      ["hi", "Hello."],
      ...Array.from({ length: 12 }, () => ["go on", "Done."]),
      ["bye", "Bye."],
    ]) {
      if (binding)
        expect([decide(binding, history), resume(binding, history, prompt).kind]).toEqual([
          "resume",
          "native",
        ]);
      const store = [
        { role: "user", content: prompt },
        { role: "assistant", content: reply },
      ];
      binding = runTurn(binding, history, prompt, { store, confirm, outcome: { reply } });
    }
  });

  test("are held though the host stored the request with a time before it", () => {
    const history = chatter(1);
    const store = [user("[Mon 2026-03-09 07:28 UTC] Figs?"), assistant("Ripe.")];
    const binding = runTurn(null, history, "Figs?", { store, confirm, outcome: { reply: "Ripe." } });
    expect([decide(binding, history), resume(binding, history).kind]).toEqual(["resume", "native"]);
  });

  test("of a turn with tools, steering and two replies are held, and the next exchange is not", () => {
    const history = chatter(1);
    const store = [
      user("one"),
      assistant("Looking."),
      call("1"),
      result("1", "out"),
      user("faster", { idempotencyKey: "g" }),
      assistant("Done."),
    ];
    const outcome = {
      received: [planNew(history, { prompt: "one" }).promptText, "faster"],
      reply: ["Looking.", "Done."],
    };
    const binding = runTurn(null, history, "one", { store, confirm, outcome });
    history.push(user("faster"), assistant("Done."));
    expect(resume(binding, history).report.kept.map(({ age }) => age)).toEqual([1, 0]);
  });
});

test("a turn can be settled at its receipt, and again once it is stored", () => {
  const history = chatter(1);
  const plan = planNew(history, { prompt: "one" });
  const early = settleTurn({ plan, outcome: { received: plan.promptText, answered: false } }).binding;
  history.push(user("one"), assistant("Done."));
  const { binding } = settleTurn({
    binding: early,
    plan,
    history,
    outcome: { received: plan.promptText, reply: "Done." },
  });
  expect(resume(binding, history).kind).toBe("native");
  expect([early, binding].map((binding) => decide(binding, history.slice(0, -1)))).toEqual([
    "resume",
    "rewound",
  ]);
});

test.each(["t-218578…aa18:prompt", "t-85***:1:prompt"])(
  "a turn is held although its keys were redacted: %s",
  (key) => {
    const history = chatter(1);
    const store = [user("one"), assistant("Done.")].map((message) => ({
      ...mirrored(message, "t", "1"),
      idempotencyKey: `codex-app-server:${key}:${message.role}`,
    }));
    expect(resume(runTurn(null, history, "one", { store, outcome: { turnId: "1" } }), history).kind).toBe(
      "native",
    );
  },
);

test.each([false, true])("a turn whose id was redacted is known by its words (confirmed: %s)", (confirm) => {
  const history = chatter(1);
  const store = [user("one"), call("1"), result("1", "out"), assistant("Done.")].map((message, item) => ({
    ...message,
    idempotencyKey: `codex-app-server:t:b4***:${item}`,
  }));
  const binding = runTurn(null, history, "one", {
    store,
    confirm,
    outcome: { turnId: "b4fc-1", reply: "Done." },
  });
  expect([decide(binding, history), resume(binding, history).kind]).toEqual(["resume", "native"]);
});

test("a key that a host gives to every request names only the newest", () => {
  const history = ["first", "second"].flatMap((text) => [
    user(text, { idempotencyKey: "run:user" }),
    assistant("ok"),
  ]);
  history.push(user("third", { idempotencyKey: "run:user" }));
  const plan = planNew(history, { prompt: "third", request: { idempotencyKey: "run:user" } });
  expect(quoted(plan, history)).toEqual(["first", "ok", "second", "ok"]);
});

test.each([
  [false, "Figs?", []],
  [true, "Figs?", []],
  [true, "Pears?", ["Pears?"]],
])("a request stored by an attempt that crashed is known by its words (%s, %s)", (confirm, words, owed) => {
  const of = (mirrorIdentity) => ({ __openclaw: { mirrorIdentity } });
  const history = chatter(1);
  const store = [user(words, of("crashed:prompt")), assistant("Ripe.", of("again:assistant"))];
  const binding = runTurn(null, history, "Figs?", { store, confirm, outcome: { turnId: "again" } });
  expect(quoted(resume(binding, history), history)).toEqual(owed);
});

test("a thread that was emptied under its own id does not hold its old answers", () => {
  const chat = new Chat();
  chat.turn("one");
  const plan = planNew(
    { unavailable: "busy" },
    { thread: { id: "thread-1", opened: "started" }, prompt: "two" },
  );
  chat.history.push(
    ...[user("two"), assistant("Lost.")].map((message) => mirrored(message, "thread-1", "9")),
  );
  const { binding } = settleTurn({ plan, outcome: { received: plan.fallbackPromptText, turnId: "9" } });
  expect(quoted(resume(binding, chat.history), chat.history)).toEqual(["one", "answer-1."]);
});

test("a keyless request that contains a pasted envelope is sent once", () => {
  const prompt = `Why did it say this?\n${planNew([user("pasted words")]).promptText}`;
  expect(planNew([user(prompt)], { prompt }).promptText).toBe(prompt);
});

test.each([1, 3])("a torn line that is all a thread lacks is marked, once (version %i)", (version) => {
  const chat = new Chat(chatter(1));
  chat.turn("one");
  const before = chain(chat.history);
  const torn = '{"type":"message","id":"x","message":{"role":"user","content":"The door co';
  const first = chat.turn("two", { history: fileOf([...before, torn], version) });
  expect(context(first.plan)).toBe("[some earlier messages could not be read]");
  const history = fileOf([...before, torn, ...chain(chat.history).slice(before.length)], version);
  expect(chat.turn("three", { history }).text).toBe("three");
});

test("tools that differ only in how they are presented have one fingerprint", () => {
  const tool = { name: "read", inputSchema: { properties: { description: { type: "string" } } } };
  const presented = { ...tool, description: "Reads.", deferLoading: true, namespace: "files" };
  expect(fingerprintTools([presented])).toBe(fingerprintTools([tool]));
  expect(fingerprintTools([{ ...tool, inputSchema: { properties: {} } }])).not.toBe(fingerprintTools([tool]));
});
