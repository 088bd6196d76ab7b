// node __test__/hosts/stock.mjs [pattern]: plays the scenarios without the plugin, and prints each one's first fault.
import { launch } from "./rig/launch.mjs";

async function play(pattern = "") {
  const { OpenClaw } = await import("./rig/gateway.mjs");
  const { chosenReleases } = await import("./rig/releases.mjs");
  const { WITHOUT_ENGINE, WITH_ENGINE, faultsOf } = await import("./scenarios.mjs");
  for (const release of chosenReleases()) {
    const host = await OpenClaw.create(release);
    for (const scenarios of [WITH_ENGINE, WITHOUT_ENGINE]) {
      await host.start({ engine: scenarios === WITH_ENGINE });
      for (const [name, scenario] of Object.entries(scenarios).filter(([name]) => name.match(pattern))) {
        const [fault = "nothing lost"] = await faultsOf(scenario, host).catch((error) => [error.message]);
        console.log(`${release} | ${name} | ${fault}`);
      }
    }
    await host.remove();
  }
}

const [pattern] = process.argv.slice(2);
await (process.env.CONTINUITY_RUN ? play(pattern) : launch(process.argv.slice(1)));
