// The OpenClaw plugin. It stands on the pipe to Codex, and learns from the plugin API whose turn it is.
import { loadError } from "./adapter.mjs";
import { Continuity } from "./plugin/continuity.mjs";
import { PLUGIN_ID, type PluginApi } from "./plugin/host/api.mjs";
import { Host, type SessionsSdk } from "./plugin/host/host.mjs";
import { registerCli, registerTurnHooks } from "./plugin/register.mjs";
import { Connection } from "./plugin/wire/connection.mjs";
import { watchChildren } from "./plugin/wire/pipe.mjs";

/** OpenClaw loads a plugin several times in a process, each time from a copy of its own. */
const INSTANCE = Symbol.for("codex-continuity.plugin");

/** In these modes OpenClaw only lists what a plugin offers, and gives it no runtime. */
const LISTING_MODES = new Set<string | undefined>(["cli-metadata", "setup-only"]);

// @ts-expect-error OpenClaw resolves its own package for a plugin. It is no dependency of ours.
const loadSdk = (): Promise<SessionsSdk> => import("openclaw/plugin-sdk/agent-sessions");

function start(host: Host): Continuity {
  const continuity = new Continuity(host);
  loadError(); // Loads the binary now, while this copy of the plugin is sure to exist.
  watchChildren((pipe) => new Connection(pipe, continuity));
  return continuity;
}

export default {
  id: PLUGIN_ID,
  name: "Codex continuity",
  register(api: PluginApi): void {
    const host = new Host(api, loadSdk);
    registerCli(api, host);
    if (LISTING_MODES.has(api.registrationMode)) return;
    const continuity = ((globalThis as { [INSTANCE]?: Continuity })[INSTANCE] ??= start(host));
    if (host.engineId) continuity.observeEngine();
    registerTurnHooks(api, host, continuity);
  },
};
