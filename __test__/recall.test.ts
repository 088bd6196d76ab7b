// What becomes of messages that a thread was not sent when it opened.
import { describe, expect, test } from "vitest";
import { describeThread, settleTurn } from "../index.js";
import { Chat, resume } from "./support/chat.ts";
import {
  assistant,
  call,
  chatter,
  filler,
  mirrored,
  occurrences,
  planNew,
  result,
  summary,
  tokens,
  user,
  within,
} from "./support/messages.ts";

const FACT = "The spare key for the boathouse hangs behind the barometer.";
const QUESTION = "Where is the boathouse key?";

/** A thread that opened on a small budget, without the messages in the middle of its history. */
function opened(middle = [assistant(FACT)]) {
  const talk = chatter(100);
  const chat = new Chat([...talk.slice(0, 101), ...middle, ...talk.slice(101)]);
  chat.opening = chat.turn("ok", within(500));
  return chat;
}
const describeChat = ({ binding, history }) => describeThread({ binding, history });

describe("a message that was left out", () => {
  test("comes when a request bears on it, and only once", () => {
    const chat = opened();
    expect(chat.held).not.toContain(FACT);
    const { text, plan } = chat.turn(QUESTION);
    expect(text).toContain(FACT);
    expect(tokens(text) - tokens(QUESTION)).toBeLessThanOrEqual(1500);
    expect(plan.report.recalled).toBe(plan.report.counts.kept);
    expect(plan.report.counts.omitted).toBe(chat.opening.plan.report.counts.omitted - plan.report.recalled);
    expect(chat.turn(QUESTION).text).toBe(QUESTION);
  });

  test("comes again if the turn that recalled it had no receipt", () => {
    const chat = opened();
    chat.turn(QUESTION, { endings: [{ received: undefined, error: "killed" }] });
    expect(chat.turn(QUESTION).text).toContain(FACT);
  });

  test("comes beside what is owed", () => {
    const chat = opened();
    chat.history.push(user("A note from elsewhere."));
    expect(chat.turn(QUESTION).text).toMatch(/barometer[^]*from elsewhere/);
  });

  test.each([{ maxRecallTokens: 0 }, { contextWindowTokens: 1000, threadTokens: 1000 }])(
    "stays where it is with %o",
    (budget) => {
      expect(opened().turn(QUESTION, { budget }).text).toBe(QUESTION);
    },
  );

  test("comes as the summary that has swallowed it", () => {
    const chat = opened();
    chat.turn("ok");
    chat.history.splice(0, 150, summary(`Earlier: ${FACT}`));
    expect(chat.turn("thanks").text).toBe("thanks");
    expect(chat.turn(QUESTION).text).toContain(`Earlier: ${FACT}`);
  });

  test("of a catch-up comes too, and nothing from around the catch-up", () => {
    const chat = new Chat([user("The boathouse key is a copy.")]);
    chat.turn("ok");
    chat.history.push(...chatter(50), assistant(FACT), ...chatter(100).slice(100));
    expect(chat.turn("ok", within(500)).text).not.toContain(FACT);
    chat.turn("Is the spare behind the barometer?");
    expect([occurrences(chat.held, FACT), occurrences(chat.held, "is a copy")]).toEqual([1, 1]);
  });

  test("is found in tool output, but not where that is withheld", () => {
    const middle = [call("1"), result("1", `${filler(1, 3000)} invoice INV-20931 failed ${filler(2, 3000)}`)];
    expect(opened(middle).turn("What about INV-20931?").text).toContain("INV-20931 failed");
    const prompt = "What about INV-20931?";
    expect(opened(middle).turn(prompt, { options: { toolTraffic: "names" } }).text).toBe(prompt);
  });

  test("is found in the part that was cut from a clipped message", () => {
    const output = `${filler(1, 3000)} invoice INV-20931 failed ${filler(2, 3000)}`;
    const chat = new Chat([user("Run it."), call("1"), result("1", output), assistant("Done.")]);
    expect(chat.turn("ok", within(500)).text).not.toContain("INV-20931");
    expect(describeChat(chat).counts.heldInPart).toBe(1);
    expect(chat.turn("What about INV-20931?").text).toContain("INV-20931 failed");
    expect(chat.turn("INV-20931?").text).toBe("INV-20931?");
  });
});

test.each(["ok", "thanks!", "yes", "go on"])(
  "%j gets the bare prompt, and reads no further than a plain resume",
  (prompt) => {
    const chat = opened();
    let oldest = Infinity;
    const history = chat.history.map((message, index) =>
      index < 10
        ? message
        : new Proxy(message, { get: (target, key) => ((oldest = Math.min(oldest, index)), target[key]) }),
    );
    const plan = resume(chat.binding, history, prompt);
    expect([plan.promptText, plan.report.counts.omitted]).toEqual([
      prompt,
      chat.opening.plan.report.counts.omitted,
    ]);
    expect(plan.report.reason).not.toContain("lacks nothing");
    expect(oldest).toBeGreaterThan(history.length - 60);
  },
);

test("a turn on a partial history does not forget how much is left out", () => {
  const chat = opened();
  const { plan } = chat.turn(QUESTION, { history: { messages: chat.history.slice(-6), partial: true } });
  expect(plan.report.counts.omitted).toBe(chat.opening.plan.report.counts.omitted);
});

test("the host's hint is shown only when messages are left out", () => {
  const omittedHint = "Use sessions_search for more.";
  expect(planNew(chatter(100), { omittedHint, ...within(500) }).promptText).toContain(omittedHint);
  expect(planNew(chatter(1), { omittedHint }).promptText).not.toContain(omittedHint);
});

test("coverage stays under 64 KB, however many messages are recalled", () => {
  const topic = (number) => `item${number}x`;
  const history = Array.from({ length: 20_000 }, (_, number) => assistant(`${topic(number % 80)} ${number}`));
  const chat = new Chat(history);
  chat.turn("ok", within(200));
  const budget = { contextWindowTokens: 400_000, maxRecallTokens: 20_000 };
  let recalled = 0;
  for (let number = 0; number < 80 && recalled < 10_000; number += 2) {
    recalled += chat.turn(topic(number), { budget }).plan.report.recalled;
  }
  expect(recalled).toBeGreaterThanOrEqual(10_000);
  expect(JSON.stringify(chat.binding.coverage).length).toBeLessThan(64_000);
});

describe("a background turn", () => {
  const budget = { contextWindowTokens: 200_000 };

  test("opens a thread on a small budget, which a person's first words top up", () => {
    const chat = new Chat(chatter(600));
    const wake = chat.turn("ok", { background: true, budget });
    expect(wake.plan.report.tokens.used).toSatisfy((used) => used > 7000 && used <= 8000);
    expect(chat.turn("ok", { background: true, budget }).text).toBe("ok");
    const { plan } = chat.turn("ok", { budget });
    expect(wake.plan.report.tokens.used + plan.report.tokens.used).toSatisfy(
      (used) => used > 36_000 && used <= 40_000,
    );
    expect([occurrences(chat.held, "Q0. "), occurrences(chat.held, "A599. ")]).toEqual([1, 1]);
    expect(chat.turn("ok", { budget }).text).toBe("ok");
  });

  test("never replaces the bound thread", () => {
    const chat = new Chat();
    expect(chat.decide({ background: true }).action).toBe("start");
    chat.turn("one");
    expect(chat.decide({ background: true }).action).toBe("resume");
    const dynamicTools = { fingerprint: "other", count: 1 };
    expect(chat.decide({ background: true, dynamicTools, replaceable: false })).toMatchObject({
      action: "transient",
      code: "background",
    });
    expect(chat.decide({ attached: true, dynamicTools }).action).toBe("resume");
  });
});

describe("a binding without coverage", () => {
  const [binding, budget] = [{ threadId: "t" }, { contextWindowTokens: 400_000 }];
  const own = (turn) =>
    [user(`own ${turn}`), assistant(`mine ${turn}`)].map((message) => mirrored(message, "t", turn));
  const before = [
    summary("We plan a trip."),
    user("Always answer in Norwegian."),
    ...chatter(500),
    assistant(FACT),
    ...chatter(1000).slice(1000),
  ];

  test("is adopted: it gets the instructions once, and what others wrote since its first answer", () => {
    const history = [...before, ...own("1"), user("from elsewhere"), ...own("2")];
    const plan = resume(binding, history, "ok", { budget });
    expect(plan.promptText).toMatch(/We plan a trip[^]*in Norwegian[^]*from elsewhere/);
    expect(plan.promptText).not.toMatch(/own \d|mine \d/);
    expect(plan.report.tokens.used).toBeLessThan(1600);

    const adopted = settleTurn({
      binding,
      plan,
      outcome: { received: plan.promptText, answered: false },
    }).binding;
    expect(resume(adopted, history).kind).toBe("native");
    expect(resume(adopted, history, QUESTION).promptText).toContain(FACT);
  });

  test("gets the bare prompt if it wrote the whole conversation", () => {
    expect(resume(binding, [...own("1"), ...own("2")], QUESTION).promptText).toBe(QUESTION);
  });

  test("is owed everything, at a small budget, if it has answered nothing", () => {
    expect(resume(binding, before, "ok", { budget }).report.tokens.used).toSatisfy(
      (used) => used > 7000 && used <= 8000,
    );
  });

  test("is still adopted after a turn with unreadable history", () => {
    const plan = resume(binding, { unavailable: "busy" });
    const later = settleTurn({ binding, plan, outcome: { received: plan.fallbackPromptText } }).binding;
    expect(resume(later, [...before, ...own("1")], "ok", { budget }).report.tokens.used).toBeLessThan(1600);
  });
});

test("a thread is described by what it holds and lacks now", () => {
  const chat = opened();
  chat.history.push(user("new"));
  const { counts, runs } = describeChat(chat);
  const { kept, clipped, omitted } = chat.opening.plan.report.counts;
  expect(counts).toMatchObject({ held: kept - clipped + 2, heldInPart: clipped, leftOut: omitted, owed: 1 });
  expect(runs.at(-1)).toEqual({ age: 0, count: 1, fate: "owed" });
  expect(describeThread({ history: [user("new")] }).counts.owed).toBe(1);
});
