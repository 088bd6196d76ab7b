// The state folder of a new OpenClaw, set up to reach Codex and the mock model.
import fs from "node:fs";
import { CHANNEL } from "./fixture-plugin/channel.mjs";
import { TOKEN } from "./gateway-client.mjs";
import { codexPluginFolder } from "./install.mjs";
import { offlineConfig } from "./offline.mjs";
import { RELEASES, isFrom } from "./releases.mjs";

const MODEL = "openai/gpt-5.5";

function configOf({ release, folder, port, appServer }) {
  const isRecent = isFrom(release, "2026.8");
  const catalog = isRecent && { sessionCatalog: { enabled: false } };
  return {
    ...offlineConfig(release),
    logging: { file: `${folder}/openclaw.log` },
    gateway: {
      mode: "local",
      bind: "loopback",
      port,
      auth: { mode: "token", token: TOKEN },
      controlUi: { enabled: false },
      reload: { mode: "off" },
    },
    channels: { [CHANNEL]: { enabled: true } },
    agents: {
      defaults: {
        workspace: `${folder}/workspace`,
        skipBootstrap: true,
        heartbeat: { every: "0m" },
        userTimezone: "Asia/Tokyo",
        model: MODEL,
        models: { [MODEL]: { agentRuntime: { id: "codex" } } },
        // Otherwise the Gateway asks OpenAI for a recap of each session.
        ...(isRecent && { utilityModel: "" }),
      },
    },
    plugins: {
      allow: ["codex", "openai", "test-engine"],
      load: { paths: [`${folder}/fixture-plugin`] },
      slots: { memory: "none" },
      entries: {
        codex: { enabled: true, config: { appServer, discovery: { enabled: false }, ...catalog } },
        "test-engine": { enabled: true, hooks: { allowConversationAccess: true } },
      },
    },
  };
}

export function writeState(host) {
  const { release, folder } = host;
  const state = `${folder}/state`;
  fs.mkdirSync(`${folder}/workspace`);
  fs.cpSync(new URL("fixture-plugin", import.meta.url), `${folder}/fixture-plugin`, { recursive: true });
  fs.writeFileSync(`${state}/openclaw.json`, JSON.stringify(configOf(host)));
  if (RELEASES[release].codexPlugin) {
    // This database records where the Codex plugin is installed.
    fs.cpSync(`${codexPluginFolder(release)}/state/state`, `${state}/state`, { recursive: true });
  }
  if (!isFrom(release, "2026.6")) {
    // It sends Codex turns to a provider of its own, which takes no key from the environment.
    const profiles = { "openai-codex:mock": { type: "api_key", provider: "openai-codex", key: "sk-mock" } };
    fs.mkdirSync(`${state}/agents/main/agent`, { recursive: true });
    fs.writeFileSync(
      `${state}/agents/main/agent/auth-profiles.json`,
      JSON.stringify({ version: 1, profiles }),
    );
  }
}
