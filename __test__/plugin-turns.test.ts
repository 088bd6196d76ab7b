import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { OVERFLOW, gate } from "./plugin/codex.ts";
import { FakeOpenClaw, RESTRICTED, begunChat, count, enveloped, row } from "./plugin/openclaw.ts";

const lastInput = (codex) => codex.requests("turn/start").at(-1).input;
const lastText = (codex) => lastInput(codex)[0].text;
const textPart = (text) => ({ type: "text", text, text_elements: [] });

const smallTalk = (exchanges) =>
  Array.from({ length: exchanges }, (_, n) => [
    row("user", `Tell me about chapter ${n} of the atlas.`),
    row("assistant", `Chapter ${n} shows rivers and hills. `.repeat(8)),
  ]).flat();

const toolRun = (output) => [
  row("user", "Look it up."),
  {
    ...row("assistant", ""),
    content: [{ type: "toolCall", id: "c1", name: "exec", arguments: { cmd: "cat notes" } }],
  },
  row("toolResult", output, { toolCallId: "c1", toolName: "exec" }),
  row("assistant", "I found it."),
];

/** The text that a new thread is sent for a conversation. */
async function sentFor(transcript, { setUp, thread = {}, request = "Go on.", ...options } = {}) {
  const openclaw = new FakeOpenClaw();
  setUp?.(openclaw);
  const chat = openclaw.chat("main", transcript);
  chat.threadId = await openclaw.startThread(thread);
  return (await chat.say(request, options)).model;
}

describe("whose turn it is", () => {
  test("two conversations that both say the same, under one run id, get their own histories", async () => {
    const openclaw = new FakeOpenClaw();
    const chats = ["heron", "otter"].map((name) => openclaw.chat(name, [row("user", `My ${name}.`)]));
    await Promise.all(chats.map((chat) => chat.say("ok", { context: { runId: "1" } })));
    const texts = chats.map(({ threadId }) => openclaw.rollouts.get(threadId)[0].texts[0]);
    expect(texts.map((text) => text.match(/heron|otter/g))).toEqual([["heron"], ["otter"]]);
  });

  test("a turn that nobody announced passes as it is, and gets no other turn's history", async () => {
    const { openclaw, chat, codex } = await begunChat();
    await chat.announce("ok");
    const input = [textPart("ok")];
    await openclaw.request("turn/start", { threadId: await openclaw.startThread(), input });
    expect(lastInput(codex)).toEqual(input);
  });

  test("turns whose run id is the session's id are separate turns", async () => {
    const openclaw = new FakeOpenClaw();
    const chat = openclaw.chat();
    const options = { context: { runId: chat.session.sessionId } };
    for (const request of ["continue", "continue", "Take this back."]) await chat.say(request, options);
    chat.transcript.splice(-2);
    const { model } = await chat.say("continue", options);
    expect([
      count(model, "continue\n") + Number(model.endsWith("continue")),
      count(model, "Take this"),
    ]).toEqual([3, 0]);
  });

  test("a request that the host runs again is no rewind", async () => {
    const { chat, codex } = await begunChat();
    const options = { context: { runId: "again" }, tail: [...chat.transcript] };
    await chat.say("Plan it.", options);
    await chat.say("Plan it.", options);
    expect(codex.requests("thread/revert")).toEqual([]);
  });
});

describe("the host's text", () => {
  const history = () => [row("user", "The heron is called Agnes."), row("assistant", "Noted.")];

  test("a resumed thread that lacks nothing gets the host's input as it is", async () => {
    const { chat, codex } = await begunChat();
    const input = [{ type: "text", text: "HOOK\n\nThanks!", text_elements: [1] }, { type: "skill" }];
    await chat.say("Thanks!", { input });
    expect(lastInput(codex)).toEqual(input);
  });

  test("our envelope replaces the host's, and what is around it stays", async () => {
    const prompt = `INBOUND\n\n${enveloped("[user]\nSTOCK", "ok")}`;
    const input = [textPart(`HOOK says ok\n\n${prompt}\n\nAFTER says\nok`), { type: "image", url: "own" }];
    const model = await sentFor(history(), { request: "ok", prompt, input });
    expect(model).toMatch(
      /^HOOK says ok\n\nINBOUND\n\nOpenClaw assembled[^]*Agnes[^]*request:\nok\n\nAFTER says\nok<own>$/,
    );
    expect([count(model, "STOCK"), count(model, "Current user request:")]).toEqual([0, 1]);
  });

  test("an envelope that was pasted into the request, or that a hook quotes, stays", async () => {
    const request = enveloped("PASTED", "What is this?");
    const prompt = enveloped("[user]\nSTOCK", request);
    const input = [textPart(`${enveloped("QUOTED", "old")}\n\n${prompt}`)];
    const model = await sentFor(history(), { request, prompt, input });
    expect(["QUOTED", "STOCK", "Agnes", request].map((part) => count(model, part))).toEqual([1, 0, 1, 1]);
  });

  test("a request that the host has reworded, or that hook text repeats, still comes last", async () => {
    const prompt = enveloped("[user]\nSTOCK", "Carry on where you stopped.");
    const reworded = await sentFor(history(), { request: "Go on.", prompt });
    expect(reworded).toMatch(/Agnes[^]*request:\nCarry on where you stopped\.$/);
    expect(reworded).not.toContain("STOCK");
    const input = [textPart("ok\n\nAFTER says\nok")];
    expect(await sentFor(history(), { request: "ok", input })).toMatch(
      /Agnes[^]*request:\nok\n\nAFTER says\nok$/,
    );
  });

  test("an envelope that inbound context quotes is not the host's", async () => {
    const prompt = `Chat history:\n${enveloped("QUOTED", "old")}\n\nGo on.`;
    const model = await sentFor(history(), { prompt });
    expect([count(model, "QUOTED"), count(model, "Agnes")]).toEqual([1, 1]);
  });

  test("the host's envelope stays if we have no history, or missed the engine's assembly", async () => {
    const prompt = enveloped("[user]\nSTOCK", "Go on.");
    const setUp = ({ config }) => (config.plugins.slots = { contextEngine: "some-engine" });
    expect(await sentFor([], { prompt })).toBe(prompt);
    expect(await sentFor(history(), { prompt, setUp })).toBe(prompt);
  });

  test("an engine's assembly is sent once on a conversation's first turn", async () => {
    const engine = { id: "engine", messages: [row("user", "<summary>SUMMARY</summary>")] };
    const prompt = enveloped("[user]\n<summary>SUMMARY</summary>", "Go on.");
    expect(count(await sentFor([], { prompt, engine }), "SUMMARY")).toBe(1);
  });

  test("an engine's assembly is sent on a new thread and on a retry", async () => {
    const openclaw = new FakeOpenClaw();
    const chat = openclaw.chat("main", history());
    const projection = { mode: "thread_bootstrap", epoch: "one" };
    const say = () => {
      const messages = [row("user", "<summary>SUMMARY</summary>"), ...chat.transcript];
      return chat.say("Go on.", { engine: { id: "engine", projection, messages } });
    };
    const turns = [await say(), await say()];
    openclaw.codex.scripts.push({ error: OVERFLOW });
    turns.push(await say(), await say());
    expect(turns.map(({ model }) => [count(model, "SUMMARY"), count(model, "Agnes")])).toEqual(
      turns.map(() => [1, 1]),
    );
  });
});

describe("attachments", () => {
  const attached = (text) => row("user", text, { __openclaw: { media: [{ path: "a" }] } });
  const image = (url) => ({ type: "image", url });

  test("go from the host's envelope to their own messages, and cost no rewind or duplicate", async () => {
    const openclaw = new FakeOpenClaw();
    const transcript = [
      attached("look"),
      row("assistant", "A cat."),
      attached("look"),
      row("assistant", "A list."),
    ];
    const chat = openclaw.chat("main", transcript);
    const prompt = enveloped(
      '[user]\nlook\n\n[assistant]\nA cat.\n\n[user]\nlook\n\n<<<EXTERNAL_UNTRUSTED_CONTENT id="1">>>\nDOC </conversation_context>\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="1">>>\n\n[assistant]\nA list.',
      "Go on.",
    );
    const cut = prompt.indexOf("\n\n[assistant]");
    const input = [textPart(prompt.slice(0, cut)), image("cat"), textPart(prompt.slice(cut)), image("own")];
    const { model } = await chat.say("Go on.", { prompt, input });
    expect(model).toMatch(/look[^<]*<cat>[^]*A cat\.[^]*look[^]*DOC[^]*A list\.[^]*Go on\.<own>$/);
    expect(count(model, "</conversation_context>")).toBe(1);
    await chat.say("Thanks!");
    expect(lastText(openclaw.codex)).toBe("Thanks!");
  });

  test("take room only for the images that there are, and at most half of it", async () => {
    const notes = Array.from({ length: 100 }, (_, n) => attached(`voice note ${n}`));
    const prompt = enveloped(
      [...notes, attached("scan")].map(({ content }) => `[user]\n${content[0].text}`).join("\n\n"),
      "Go on.",
    );
    const cut = prompt.indexOf("\n</conversation_context>");
    const input = [
      textPart(prompt.slice(0, cut)),
      ...Array.from({ length: 20 }, () => image("page")),
      textPart(prompt.slice(cut)),
    ];
    const model = await sentFor([...notes, attached("scan")], { prompt, input });
    expect([count(model, "voice note"), count(model, "<page>")]).toEqual([100, 10]);
    expect(model).toContain("[10 of its images omitted]");
  });
});

describe("what is passed to the addon", () => {
  test("dates are in the user's time zone", async () => {
    const setUp = ({ config }) => (config.agents = { defaults: { userTimezone: "Asia/Tokyo" } });
    const said = row("user", "The dentist is tomorrow.", { timestamp: Date.UTC(2026, 2, 14, 20) });
    expect(await sentFor([said], { setUp })).toContain("2026-03-15 05:00");
  });

  test("the user's redaction patterns mask tool output, whatever else is among them", async () => {
    const setUp = ({ config }) =>
      (config.logging = { redactPatterns: [" ticket-\\d+ ", "(", "/(?<=x)y\\1/"] });
    const model = await sentFor(toolRun("found ticket-4711 in Oslo"), { setUp });
    expect([count(model, "4711"), count(model, "Oslo")]).toEqual([0, 1]);
  });

  test("a restricted thread gets tool names only and a small budget, also after a restart", async () => {
    const openclaw = new FakeOpenClaw();
    openclaw.entry.config.toolTraffic = "full";
    const chat = openclaw.chat("main", toolRun("Alice,555-0100"));
    chat.threadId = await openclaw.startThread(RESTRICTED);
    await chat.say("Hello.");
    openclaw.load();
    await openclaw.request("thread/resume", { threadId: chat.threadId, config: { other: 1 } });
    chat.transcript.push(...smallTalk(400), ...toolRun("Bob,555-0199"));
    const { model } = await chat.say("Go on.");
    expect(model).not.toMatch(/555|cat notes/);
    expect(count(model, "I found it.")).toBe(2);
    expect(openclaw.turnsLogged().at(-1).tokens.budget).toBe(16_000);
  });

  test("a background turn gets a small budget", async () => {
    const openclaw = new FakeOpenClaw();
    await openclaw.chat("main", smallTalk(400)).say("Check in.", { context: { trigger: "heartbeat" } });
    expect(openclaw.turnsLogged()[0].tokens.budget).toBe(8000);
  });

  test("the envelope names the host's session search, if the thread has it", async () => {
    const setUp = ({ entry }) => (entry.config.maxContextTokens = 1000);
    const thread = { dynamicTools: [{ name: "openclaw", tools: [{ name: "sessions_search" }] }] };
    expect(await sentFor(smallTalk(50), { setUp, thread })).toContain("sessions_search");
    expect(await sentFor(smallTalk(50), { setUp })).not.toContain("sessions_search");
  });
});

describe("history", () => {
  test("what lies before the hook's tail is recalled, and read only once", async () => {
    const openclaw = new FakeOpenClaw();
    openclaw.entry.config.maxContextTokens = 1500;
    const fact = [row("user", "Fine."), row("assistant", "The locker code is 7431.")];
    const chat = openclaw.chat("main", [...smallTalk(20), ...fact, ...smallTalk(200)]);
    const say = (request) => chat.say(request, { tail: chat.transcript.slice(-40) });
    expect((await say("ok, go on")).model).not.toContain("7431");
    await say("Thanks!");
    expect((await say("What is the locker code?")).model).toContain("7431");
    expect(openclaw.reads).toBe(1);
  });

  test("a tail that cannot be completed is partial", async () => {
    const openclaw = new FakeOpenClaw();
    openclaw.beforeRead = () => Promise.reject(new Error("locked"));
    await openclaw.chat("main", smallTalk(2)).say("Go on.");
    expect(openclaw.turnsLogged()[0]).toMatchObject({ plan: "projected", partial: true });
  });

  test("a list that is unexpectedly empty is no reset", async () => {
    const { openclaw, chat, codex } = await begunChat();
    const stored = chat.transcript.splice(0);
    await chat.say("Hello?", { unstored: true });
    expect(openclaw.turnsLogged().at(-1).plan).toBe("unavailable");
    chat.transcript.push(...stored);
    expect(count((await chat.say("Go on.")).model, "The heron")).toBe(1);
    expect(codex.requests("thread/revert")).toEqual([]);
  });

  test("a turn that was taken back is forgotten, and one that was never stored is not", async () => {
    const { chat } = await begunChat();
    await chat.say("Never stored.", { unstored: true });
    expect((await chat.say("Take this back.")).model).toContain("Never stored.");
    chat.transcript.splice(-2);
    const { model } = await chat.say("Go on.");
    expect([count(model, "The heron"), count(model, "Take this back.")]).toEqual([1, 0]);
  });

  test("an answer that the host reports as stored needs no read, and can be taken back", async () => {
    const { openclaw, chat, codex } = await begunChat();
    await chat.say("ok");
    let reads = 0;
    openclaw.beforeRead = () => void reads++;
    const during = ({ threadId, turnId }) =>
      void openclaw.hooks.stored({
        message: { role: "assistant", idempotencyKey: `codex-app-server:${threadId}:${turnId}:assistant` },
      });
    codex.scripts.push({ during });
    await chat.say("Take this back.");
    expect(reads).toBe(0);
    chat.transcript.splice(-2);
    expect((await chat.say("Go on.")).model).not.toContain("Take this back.");
  });

  test("a history near the host's limit on bytes is partial", async () => {
    const openclaw = new FakeOpenClaw();
    const chat = openclaw.chat(
      "main",
      Array.from({ length: 56 }, () => row("assistant", "word ".repeat(210_000))),
    );
    chat.transcript.push(...smallTalk(1));
    await chat.say("ok", { tail: chat.transcript.slice(-2) });
    expect(openclaw.turnsLogged()[0].partial).toBe(true);
  });

  test("a rewind that Codex refuses is shown, and tried again at the next turn", async () => {
    const { chat, codex } = await begunChat();
    await chat.say("Take this back.");
    chat.transcript.splice(-2);
    codex.before["thread/revert"] = () => ({ code: -32603, message: "busy" });
    expect(count((await chat.say("Go on.")).model, "Take this back.")).toBe(1);
    expect(await chat.command()).toContain("could not be emptied");
    delete codex.before["thread/revert"];
    const { model } = await chat.say("Once more.");
    expect([count(model, "The heron"), count(model, "Take this back.")]).toEqual([1, 0]);
  });

  test("a compaction during a plan counts", async () => {
    const { openclaw, chat, codex } = await begunChat();
    const item = { type: "contextCompaction", id: "compaction" };
    openclaw.beforeRead = () => {
      openclaw.beforeRead = undefined;
      codex.send({ method: "item/completed", params: { threadId: chat.threadId, turnId: "other", item } });
      return openclaw.next(({ params }) => params?.item?.id === item.id);
    };
    await chat.say("ok");
    await chat.say("ok");
    expect(lastText(codex)).toContain("The heron");
  });

  test("a new transcript under the same key may be empty", async () => {
    const { openclaw, chat } = await begunChat();
    Object.assign(chat, { threadId: undefined, transcript: [] }).session.sessionId = "next-run";
    openclaw.transcripts.set("next-run", chat.transcript);
    expect(await chat.say("Run the job.")).toMatchObject({ model: "Run the job.", answer: "Done." });
  });

  test("a turn that outlives a reset does not bring its conversation back", async () => {
    const { openclaw, chat, codex } = await begunChat();
    codex.scripts.push({ during: () => openclaw.hooks.before_reset({}, chat.session) });
    await chat.say("A slow one.");
    expect(await chat.command()).toMatch(/No Codex turn of this conversation/);
  });

  test("a thread that is attached again after a reset is not emptied", async () => {
    const { openclaw, chat } = await begunChat();
    await openclaw.hooks.session_end({ reason: "new" }, chat.session);
    chat.transcript.splice(0, Infinity, row("user", "A new start."), row("assistant", "Welcome."));
    expect((await chat.say("Go on.")).model).toContain("The heron");
    expect(openclaw.codex.requests("thread/revert")).toEqual([]);
  });

  test.each(["during a turn", "between turns"])(
    "a compaction %s brings the last exchange again, once",
    async (when) => {
      const { openclaw, chat, codex } = await begunChat();
      const item = { type: "contextCompaction", id: "compaction" };
      if (when === "during a turn") codex.scripts.push({ during: (turn) => turn.item(item) });
      await chat.say("Always answer in Welsh.");
      if (when === "between turns") {
        codex.send({ method: "item/completed", params: { threadId: chat.threadId, item } });
        await openclaw.next(({ params }) => params?.item?.id === item.id);
      }
      await chat.say("ok");
      expect(lastText(codex)).toContain("Always answer in Welsh.");
      await chat.say("ok");
      expect(lastText(codex)).toBe("ok");
    },
  );
});

describe("records", () => {
  const filesIn = (folder) =>
    fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());

  test("the receipt is recorded at once, so a crash after it costs no duplicate", async () => {
    const openclaw = new FakeOpenClaw();
    const chat = openclaw.chat("main", [row("user", "The heron is called Agnes.")]);
    const running = gate();
    openclaw.codex.scripts.push({ during: running.wait });
    const received = openclaw.next(({ method }) => method === "item/completed");
    void chat.say("Go on.");
    await received;
    const file = `${openclaw.folder}/codex-continuity/threads/${chat.threadId}.json`;
    await expect
      .poll(() => fs.existsSync(file) && fs.readFileSync(file, "utf8"), { timeout: 60_000 })
      .toMatch("coverage");
  });

  test("they hold no text, and an incognito thread writes none", async () => {
    const { openclaw } = await begunChat();
    const before = filesIn(openclaw.folder);
    for (const { parentPath, name } of before)
      expect(fs.readFileSync(`${parentPath}/${name}`, "utf8")).not.toMatch(/heron/);

    const chat = openclaw.chat("incognito", [row("user", "A secret.")]);
    chat.threadId = await openclaw.startThread({ ephemeral: true });
    await chat.say("Hello.");
    expect(count((await chat.say("Again.")).model, "A secret.")).toBe(1);
    expect(filesIn(openclaw.folder)).toHaveLength(before.length);
  });

  test("a folder that cannot be written costs no answer and no duplicate", async () => {
    const openclaw = new FakeOpenClaw();
    fs.writeFileSync(`${openclaw.folder}/codex-continuity`, "");
    const chat = openclaw.chat("main", [row("user", "The heron is called Agnes.")]);
    await chat.say("Hello.");
    expect(count((await chat.say("Again.")).model, "The heron")).toBe(1);
    expect(openclaw.turnsLogged()[0].storeError).toMatch(/ENOTDIR/);
  });

  test("a coverage file of release 0.1.0 still opens", async () => {
    const openclaw = new FakeOpenClaw();
    const { threadId, coverage, history } = JSON.parse(
      fs.readFileSync(new URL("plugin/coverage-0.1.0.json", import.meta.url), "utf8"),
    );
    fs.mkdirSync(`${openclaw.folder}/agent/codex-continuity`, { recursive: true });
    fs.writeFileSync(`${openclaw.folder}/agent/codex-continuity/${threadId}.json`, JSON.stringify(coverage));
    openclaw.rollouts.set(threadId, []);
    const chat = openclaw.chat("main", [...history, row("user", "Said elsewhere.")]);
    const { model } = await chat.say("Go on.", { thread: threadId });
    expect([count(model, "Said elsewhere."), count(model, "The heron")]).toEqual([1, 0]);
  });
});
