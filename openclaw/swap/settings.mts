import type { OnUnavailable } from "../adapter.mjs";

export interface Settings {
  onUnavailable?: OnUnavailable;
  maxContextTokens?: number;
}

export interface PluginsConfig {
  plugins?: { entries?: { "codex-continuity"?: { config?: Settings } } };
}

/** The plugin's entry in `openclaw.json`, which OpenClaw validates, over the environment. */
export function settingsOf(config?: PluginsConfig): Settings {
  const onUnavailable = process.env.CODEX_CONTINUITY_ON_UNAVAILABLE || "warn";
  const maxTokens = process.env.CODEX_CONTINUITY_MAX_CONTEXT_TOKENS;
  if (onUnavailable !== "warn" && onUnavailable !== "fail") {
    throw new Error('CODEX_CONTINUITY_ON_UNAVAILABLE must be "warn" or "fail".');
  }
  if (maxTokens && !/^[1-9]\d*$/.test(maxTokens)) {
    throw new Error("CODEX_CONTINUITY_MAX_CONTEXT_TOKENS must be a positive whole number.");
  }
  return {
    onUnavailable,
    maxContextTokens: maxTokens ? Number(maxTokens) : undefined,
    ...config?.plugins?.entries?.["codex-continuity"]?.config,
  };
}
