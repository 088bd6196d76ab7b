// The packed plugin in a real Gateway of each chosen release. A Gateway is slow to start, so each serves many tests.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { openChat } from "./rig/chat.mjs";
import { OpenClaw } from "./rig/gateway.mjs";
import { chosenReleases } from "./rig/releases.mjs";
import { WITHOUT_ENGINE, WITH_ENGINE, faultsOf } from "./scenarios.mjs";

for (const release of chosenReleases()) {
  describe(`OpenClaw ${release}`, async () => {
    let host;
    before(async () => {
      host = await OpenClaw.create(release);
      await host.installPlugin();
    });
    after(() => host.remove());

    function play(scenarios) {
      for (const [name, scenario] of Object.entries(scenarios)) {
        test(name, async () => assert.deepEqual(await faultsOf(scenario, host), []));
      }
    }

    describe("with an engine", () => {
      before(() => host.start({ engine: true }));
      play(WITH_ENGINE);
    });
    describe("without one", () => {
      before(() => host.start());
      play(WITHOUT_ENGINE);
    });
  });
}
