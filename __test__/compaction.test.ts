// After Codex has compacted a thread, it is taken to hold nothing word for word.
import { describe, expect, test } from "vitest";
import { describeThread, recordCompaction } from "../index.js";
import { Chat } from "./support/chat.ts";
import { assistant, chatter, planNew, tokens, user, within } from "./support/messages.ts";

const RULE = "Never book anything on a Friday.";
const FACT = "The spare key for the boathouse hangs behind the barometer.";
const budget = { contextWindowTokens: 200_000 };

/** A thread that holds all of a conversation that is too long for a restoration. */
function longChat() {
  const talk = chatter(150);
  const chat = new Chat([user(RULE), ...talk.slice(0, 151), assistant(FACT), ...talk.slice(151)]);
  expect(chat.turn("ok", { budget }).plan.report.counts.omitted).toBe(0);
  return chat;
}

describe.each([
  ["during a turn", (chat) => chat.turn("the last request", { endings: [{ compacted: true }] })],
  [
    "between turns",
    (chat) => (chat.turn("the last request"), (chat.binding = recordCompaction(chat.binding))),
  ],
  [
    "in a turn without a receipt",
    (chat) =>
      chat.turn("the last request", {
        endings: [{ compacted: "before", received: undefined, error: "lost" }],
      }),
  ],
])("a compaction %s", (_, compact) => {
  test("brings the instructions and the last exchange again, once, and recall covers the rest", () => {
    const chat = longChat();
    compact(chat);
    expect(describeThread({ binding: chat.binding, history: chat.history })).toMatchObject({
      restorationDue: true,
      counts: { held: 0 },
    });
    const { text, thread } = chat.turn("thanks", { budget: { ...budget, maxContextTokens: 100_000 } });
    expect(thread).toEqual({ id: "thread-1", opened: "resumed" });
    expect([text.includes(RULE), text.includes("the last request"), text.includes(FACT)]).toEqual([
      true,
      true,
      false,
    ]);
    expect(tokens(text) - tokens("thanks")).toBeLessThanOrEqual(8000);
    expect(chat.turn("thanks").text).toBe("thanks");
    expect(chat.turn("Where is the boathouse key?").text).toContain(FACT);
  });

  test("does not hide a rewind", () => {
    const chat = longChat();
    compact(chat);
    expect(chat.decide({ history: chat.history.slice(0, -6) }).code).toBe("rewound");
  });
});

test("an input that Codex took after compacting stays held", () => {
  const chat = longChat();
  chat.history.push(user("A note from elsewhere."));
  expect(chat.turn("the last request", { endings: [{ compacted: "before" }] }).text).toContain(
    "from elsewhere",
  );
  const { text } = chat.turn("thanks", { budget });
  expect(text).toContain(RULE);
  expect(text).not.toMatch(/from elsewhere|the last request|answer-2/);
});

test("a restoration without a receipt is made again", () => {
  const chat = longChat();
  chat.binding = recordCompaction(chat.binding);
  chat.turn("thanks", { endings: [{ received: undefined, error: "killed" }] });
  expect(chat.turn("thanks").text).toContain(RULE);
});

test("a compaction counts for a binding without coverage, and keeps the host's fields", () => {
  const chat = longChat();
  chat.turn("Always sign as Ada.");
  chat.binding = recordCompaction({ threadId: "thread-1", cwd: "/work" });
  expect(chat.binding.cwd).toBe("/work");
  expect(chat.turn("thanks").text).toContain("Always sign as Ada.");
});

test("a restoration that had no room is made at the next turn", () => {
  const chat = longChat();
  chat.binding = recordCompaction(chat.binding);
  expect(chat.turn("thanks", { budget: { ...budget, threadTokens: 199_990 } }).text).toBe("thanks");
  expect(chat.turn("thanks", { budget }).text).toContain(RULE);
});

test("a catch-up that would just fill the budget leaves room for the restoration", () => {
  const chat = longChat();
  chat.binding = recordCompaction(chat.binding);
  chat.history.push(...chatter(10));
  const whole = planNew(chatter(10), { prompt: "thanks" }).promptText;
  expect(chat.turn("thanks", within(tokens(whole) + 20)).text).toContain(RULE);
});

test("instructions that lay before a partial history come once it is whole", () => {
  const chat = longChat();
  chat.binding = recordCompaction(chat.binding);
  const { plan } = chat.turn("thanks", { history: { messages: chat.history.slice(-6), partial: true } });
  expect(plan.report.partial).toBe(true);
  expect(chat.turn("thanks").text).toContain(RULE);
});
