import { describe, expect, test } from "vitest";
import plugin from "../dist/openclaw/plugin.mjs";
import { verdictFromOutside } from "../dist/openclaw/plugin/status.mjs";
import { OVERFLOW } from "./plugin/codex.ts";
import { FakeOpenClaw, RESTRICTED, begunChat, eventually, row } from "./plugin/openclaw.ts";

function withoutGrant() {
  const openclaw = new FakeOpenClaw();
  openclaw.entry.hooks = {};
  for (const name of ["before_model_resolve", "before_prompt_build", "agent_end"])
    delete openclaw.hooks[name];
  return openclaw;
}

/** A turn that the host announces, and then sends by another way than our pipe. */
async function turnElsewhere(chat) {
  const { hooks } = chat.openclaw;
  const { context } = await chat.announce("Hello.");
  await hooks.agent_end({ success: true }, context);
  return hooks.reply_payload_sending({ payload: { text: "Hi." } }, chat.session)?.payload.text;
}

describe("whether it is working", () => {
  test("it says that it is, at start-up, in the chat and to another process", async () => {
    const openclaw = new FakeOpenClaw();
    expect((await verdictFromOutside(openclaw.host)).text).toMatch(/NOT ACTIVE.*no running Gateway/);
    await openclaw.hooks.start();
    expect(openclaw.log).toEqual([expect.stringMatching(/^codex-continuity is active/)]);
    expect(await openclaw.chat().command()).toMatch(/^Continuity report\n\nThe plugin is active/);
    expect((await verdictFromOutside(openclaw.host)).active).toBe(true);
  });

  test("without the grant it names the step everywhere, and tells each chat once", async () => {
    const openclaw = withoutGrant();
    const chat = openclaw.chat();
    await openclaw.hooks.start();
    const turns = [
      await chat.say("One."),
      await chat.say("Two."),
      await openclaw.chat("other").say("Three."),
    ];
    const texts = [openclaw.log[0], await chat.command(), (await verdictFromOutside(openclaw.host)).text];
    for (const text of [...texts, turns[0].answer, turns[2].answer])
      expect(text).toContain("allowConversationAccess true");
    expect(turns[1].answer).toBe("Done.");
    expect(openclaw.codex.requests("turn/start").map(({ input }) => input)).toEqual(
      turns.map(({ input }) => input),
    );
  });

  test("a silent answer stays silent, and the notice waits for one that is not", async () => {
    const openclaw = withoutGrant();
    const chat = openclaw.chat();
    openclaw.codex.scripts.push({ text: "NO_REPLY" }, { text: "好的。" });
    expect((await chat.say("One.")).answer).toBe("NO_REPLY");
    expect((await chat.say("Two.")).answer).toMatch(/^Note: [^]*\n\n好的。$/);
  });

  test("a turn that never reached the pipe is noticed once, and shows in the status until one does", async () => {
    const openclaw = new FakeOpenClaw();
    const chat = openclaw.chat();
    await openclaw.hooks.start();
    expect(await turnElsewhere(chat)).toMatch(/never reached the pipe[^]*Hi\.$/);
    expect(await turnElsewhere(chat)).toBeUndefined();
    await eventually(async () =>
      expect((await verdictFromOutside(openclaw.host)).text).toMatch(/NOT ACTIVE.*pipe/),
    );
    await chat.say("Hello.");
    expect(await chat.command()).not.toMatch(/NOT ACTIVE/);
  });

  test("a WebSocket transport is named as the cause", async () => {
    const openclaw = new FakeOpenClaw();
    openclaw.config.plugins.entries.codex = { config: { appServer: { transport: "websocket" } } };
    expect(await turnElsewhere(openclaw.chat())).toMatch(/websocket.*transport stdio/);
  });

  test("a host that no longer announces its turns is noticed", async () => {
    const openclaw = new FakeOpenClaw();
    delete openclaw.hooks.event;
    const chat = openclaw.chat();
    await chat.say("Hello.");
    expect(await chat.command()).toMatch(/NOT ACTIVE: OpenClaw did not announce/);
  });

  test("if planning throws, the turn runs as the host wrote it, and says so", async () => {
    const { openclaw, chat, codex } = await begunChat();
    openclaw.entry.config.maxContextTokens = -1;
    const { answer, input } = await chat.say("Hello.");
    expect(codex.requests("turn/start").at(-1).input).toEqual(input);
    expect(answer).toMatch(/could not plan a turn \(INVALID_ARGUMENT\)[^]*Done\.$/);
  });

  test("the user and the model are told of history that is unavailable", async () => {
    const { openclaw, chat } = await begunChat();
    openclaw.beforeRead = () => Promise.reject(new Error("locked"));
    const { answer, model } = await chat.say("Hello.", { tail: [], thread: await openclaw.startThread() });
    expect(answer).toMatch(/^Note: the earlier conversation was unavailable/);
    expect(model).toMatch(/earlier[^]*Hello\.$/i);
  });
});

describe('onUnavailable: "fail"', () => {
  test("fails a turn that would run unprotected, before Codex sees it", async () => {
    const openclaw = withoutGrant();
    openclaw.entry.config.onUnavailable = "fail";
    expect((await openclaw.chat().say("Hello.")).error.message).toContain("allowConversationAccess");
    expect(openclaw.codex.requests("turn/start")).toEqual([]);
  });

  test("fails a turn whose history is unavailable", async () => {
    const { openclaw, chat } = await begunChat();
    openclaw.entry.config.onUnavailable = "fail";
    openclaw.beforeRead = () => Promise.reject(new Error("locked"));
    const { error } = await chat.say("Hello.", { tail: [], thread: await openclaw.startThread() });
    expect(error.message).toMatch(/unavailable, so this turn was not sent/);
  });

  test("does not lock a conversation whose first turn was never stored", async () => {
    const openclaw = new FakeOpenClaw();
    openclaw.entry.config.onUnavailable = "fail";
    const chat = openclaw.chat();
    openclaw.codex.scripts.push({ error: { message: "Server error" } });
    await chat.say("Hello.", { unstored: true });
    expect((await chat.say("Hello?")).answer).toBe("Done.");
  });

  test("refuses the turns after one that missed the pipe, but not those of another provider", async () => {
    const openclaw = new FakeOpenClaw();
    openclaw.entry.config.onUnavailable = "fail";
    const chat = openclaw.chat();
    const refusal = (modelProviderId) =>
      openclaw.hooks.before_agent_reply({}, { ...chat.session, modelProviderId });
    expect(refusal("openai")).toBeUndefined();
    await turnElsewhere(chat);
    expect(refusal("openai").reply.text).toMatch(/^This turn was not sent/);
    expect(refusal("ollama")).toBeUndefined();
  });
});

describe("/continuity", () => {
  async function longChat() {
    const openclaw = new FakeOpenClaw();
    openclaw.entry.config.maxContextTokens = 1000;
    const filler = Array.from({ length: 60 }, (_, n) =>
      row(n % 2 ? "assistant" : "user", `Page ${n}. `.repeat(40)),
    );
    const chat = openclaw.chat("main", [
      ...filler.slice(0, 9),
      row("assistant", "The locker code is 7431."),
      ...filler.slice(10),
    ]);
    await chat.say("ok");
    await chat.say("Thanks!");
    return { openclaw, chat };
  }

  test("shows what the thread lacks now, at a later turn and after a restart", async () => {
    const { openclaw, chat } = await longChat();
    const { omitted } = openclaw.turnsLogged()[0].counts;
    openclaw.load();
    expect(omitted).toBeGreaterThan(40);
    expect(await chat.command()).toMatch(RegExp(`Left out +${omitted} messages`));
  });

  test("find says what became of the messages with that text", async () => {
    const { chat } = await longChat();
    expect(await chat.command("find locker code")).toMatch(/left out/);
    await chat.say("What is the locker code?");
    expect(await chat.command("find 7431")).not.toMatch(/left out/);
    expect(await chat.command("why")).toMatch(/\/continuity find TEXT/);
  });

  test("gives the true cause after a retry, and keeps to the person's thread after other turns", async () => {
    const { openclaw, chat, codex } = await begunChat();
    codex.scripts.push({ error: OVERFLOW });
    await chat.say("Again?");
    await chat.say("Check in.", { thread: await openclaw.startThread(), context: { trigger: "heartbeat" } });
    expect(await chat.command()).toMatch(/Last turn: the thread overflowed[^]*A background turn has since/);
    await chat.say("Restricted.", { thread: await openclaw.startThread(RESTRICTED) });
    expect(await chat.command()).toMatch(/Owed +4 messages[^]*Last turn: the turn was restricted/);
  });

  test("knows nothing of the old conversation after a reset", async () => {
    const { openclaw, chat } = await begunChat();
    await openclaw.hooks.before_reset({}, chat.session);
    expect(await chat.command()).toMatch(/No Codex turn of this conversation/);
  });
});

test("listing the plugin's commands needs no runtime", () => {
  const commands = [];
  const registerCli = (_, { descriptors }) => commands.push(...descriptors.map(({ name }) => name));
  plugin.register({ registrationMode: "cli-metadata", registerCli });
  expect(commands).toEqual(["continuity"]);
});
