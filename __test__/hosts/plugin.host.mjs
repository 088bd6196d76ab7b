// The packed plugin in a real Gateway of each chosen release. A Gateway is slow to start, so each serves many tests.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { ON_EVERY_RELEASE, SETTINGS, WITH_CATALOGUE, WITH_CODEX_PLUGIN } from "./checks.mjs";
import { openChat } from "./rig/chat.mjs";
import { OpenClaw } from "./rig/gateway.mjs";
import { runNativeThread } from "./rig/native-codex.mjs";
import { NEWEST, RELEASES, chosenReleases } from "./rig/releases.mjs";
import { RESTRICTED, WITHOUT_ENGINE, WITH_ENGINE, faultsOf } from "./scenarios.mjs";

function testRelease(release) {
  const { codexPlugin } = RELEASES[release];
  let host;
  /** It lives through every restart. */
  let lasting;

  function play(scenarios) {
    for (const [name, scenario] of Object.entries(scenarios)) {
      test(name, async (t) => {
        const printed = host.output().length;
        const faults = await faultsOf(scenario, host);
        if (faults.length > 0) t.diagnostic(host.output().slice(printed));
        assert.deepEqual(faults, []);
      });
    }
  }

  function check(checks) {
    for (const [name, run] of Object.entries(checks)) {
      test(name, () => faultsOf((chat) => run(host, chat), host));
    }
  }

  before(async () => {
    host = await OpenClaw.create(release);
    lasting = openChat(host);
    await host.installPlugin();
  });
  after(() => host.remove());

  describe("with an engine", () => {
    before(async () => {
      await host.start({ engine: true });
      await lasting.say({ engine: { epoch: "one" } });
    });

    test("the engine's addition to the system prompt arrives", async () => {
      const chat = openChat(host);
      await chat.say();
      assert.match(JSON.stringify((await chat.say(RESTRICTED)).requests), /ENGINE_ADDITION/);
    });

    // OpenClaw stops using an engine that has thrown, which the last of these makes it do.
    play(WITH_ENGINE);
  });

  describe("without one", () => {
    before(async () => {
      await host.stop();
      if (codexPlugin === release) await runNativeThread(host, "U1#chat0");
      await host.start({ settings: SETTINGS });
    });

    test("/continuity knows the conversation after a restart", async () => {
      assert.match(await host.send(lasting.id, "/continuity"), /Holds +\d+ message/);
    });

    test("an engine that is removed", async () => {
      await lasting.say();
      assert.deepEqual(lasting.faults, []);
    });

    // It comes first, because later checks delete every rollout.
    if (codexPlugin === release) check(WITH_CATALOGUE);
    if (codexPlugin) check(WITH_CODEX_PLUGIN);
    check(ON_EVERY_RELEASE);
    play(WITHOUT_ENGINE);

    test("it says that it is active, at start-up and on the command line", async () => {
      assert.match(host.output(), /codex-continuity is active/);
      const { code, output } = await host.cli("continuity", "status");
      assert.match(output, /codex-continuity is active\. The last Codex turn went through it/);
      assert.equal(code, 0);
      assert.equal(host.output().match(/codex-continuity (failed|did not serve).*/g), null);
    });
  });

  if (release !== NEWEST) return;

  test("agent --local runs it too", async () => {
    await host.stop();
    await host.loseThreads();
    assert.match((await lasting.say({ local: true })).sent, /Asia\/Tokyo/);
    assert.deepEqual(lasting.faults, []);
  });

  test("without the grant it says so, once in a chat, and stock OpenClaw resumes the thread", async () => {
    host.configure(({ plugins }) => delete plugins.entries["codex-continuity"].hooks);
    await host.start();
    const turns = [await lasting.say(), await lasting.say()];
    assert.deepEqual(lasting.faults, []);
    for (const text of [host.output(), turns[0].reply, await host.send(lasting.id, "/continuity")]) {
      assert.match(text, /allowConversationAccess true/);
    }
    assert.doesNotMatch(turns[1].reply, /Note/);
  });
}

for (const release of chosenReleases()) describe(`OpenClaw ${release}`, () => testRelease(release));
