// The settings that keep OpenClaw and Codex from calling anything but the mock model.
import fs from "node:fs";
import { isFrom } from "./releases.mjs";

/** A release refuses a setting that it does not know. */
export const offlineConfig = (release) => ({
  update: { checkOnStart: false, auto: { enabled: false } },
  discovery: { mdns: { mode: "off" } },
  ...(isFrom(release, "2026.8")
    ? { telemetry: { enabled: false }, models: { catalogRefresh: { enabled: false } } }
    : { models: { pricing: { enabled: false } } }),
});

/** A whole environment, whose folders are created under `folder`. */
export function offlineEnv(folder) {
  const folders = {
    HOME: `${folder}/home`,
    TMPDIR: `${folder}/tmp`,
    CODEX_HOME: `${folder}/codex`,
    OPENCLAW_STATE_DIR: `${folder}/state`,
  };
  for (const each of Object.values(folders)) fs.mkdirSync(each, { recursive: true });
  return {
    ...folders,
    PATH: process.env.PATH,
    DO_NOT_TRACK: "1",
    OPENCLAW_NO_AUTO_UPDATE: "1",
    OPENCLAW_DISABLE_BONJOUR: "1",
    OPENCLAW_SKIP_CHANNELS: "1",
    OPENCLAW_SKIP_CRON: "1",
  };
}

export const MOCK_ACCOUNT = { OPENAI_API_KEY: "sk-mock", OPENCLAW_OFFLINE: "1" };

const FEATURES_OFF = [
  "api_key_model_discovery",
  "apps",
  "daemon_auto_start",
  "daemon_updates",
  "enable_request_compression",
  "in_app_updates",
  "plugins",
  "remote_plugin",
  "shell_snapshot",
];

export function codexArguments(modelUrl, extraSettings = []) {
  const settings = [
    `openai_base_url="${modelUrl}/v1"`,
    `chatgpt_base_url="${modelUrl}/chatgpt/"`,
    'web_search="disabled"',
    'otel.exporter="none"',
    'otel.metrics_exporter="none"',
    "analytics.enabled=false",
    "feedback.enabled=false",
    "check_for_update_on_startup=false",
    ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
    ...extraSettings,
  ];
  return ["app-server", "--listen", "stdio://", ...settings.flatMap((setting) => ["-c", setting])];
}
