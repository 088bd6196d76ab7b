// Why turns run without the plugin, and what mends that.
import { loadError } from "../adapter.mjs";
import { PLUGIN_ID, type Config } from "./host/api.mjs";

export interface Problem {
  why: string;
  fix: string;
}

const ENTRY = `plugins.entries.${PLUGIN_ID}`;
const SEE_LOG = "If it happens again, report it with OpenClaw's version and its log.";

const setAndRestart = (key: string, value: string): string =>
  `Run \`openclaw config set ${key} ${value}\`, then restart the Gateway.`;

/** What keeps the plugin from every turn, as far as that shows before one has run. */
export function problemInSetup(config: Config): Problem | undefined {
  const { hooks } = config.plugins?.entries?.[PLUGIN_ID] ?? {};
  const { transport = "stdio" } = config.plugins?.entries?.codex?.config?.appServer ?? {};
  if (loadError()) {
    const why = `its binary does not load on ${process.platform} ${process.arch}`;
    return { why, fix: "Pack the tarball on this machine, and install it again." };
  }
  if (hooks?.allowConversationAccess !== true) {
    const fix = setAndRestart(`${ENTRY}.hooks.allowConversationAccess`, "true");
    return { why: "OpenClaw does not let it read conversations", fix };
  }
  if (hooks.allowPromptInjection === false) {
    const fix = setAndRestart(`${ENTRY}.hooks.allowPromptInjection`, "true");
    return { why: "OpenClaw does not let it see prompts", fix };
  }
  if (transport !== "stdio") {
    const fix = setAndRestart("plugins.entries.codex.config.appServer.transport", "stdio");
    return { why: `OpenClaw reaches Codex by the ${transport} transport, and not through a pipe`, fix };
  }
  return undefined;
}

export const MISSED_PIPE: Problem = {
  why: "a turn never reached the pipe to Codex that it watches",
  fix: "Restart the Gateway, so that Codex starts after the plugin.",
};

export const UNANNOUNCED: Problem = {
  why: "OpenClaw did not announce which thread a turn would run on",
  fix: "Look for a release of the plugin that knows this OpenClaw.",
};

export const UNKNOWN_RUN: Problem = {
  why: "OpenClaw's hooks did not say whose turn it was",
  fix: `Restart the Gateway. ${SEE_LOG}`,
};

/** The addon's errors never quote a transcript. Others may name a file, so only the log gets their words. */
export function problemOf(error: unknown): Problem {
  const { code } = error as { code?: string };
  if (code === "PROMPT_TOO_LARGE") {
    return { why: "the request is longer than Codex takes", fix: "Shorten it, or attach it as a file." };
  }
  return { why: `it could not plan a turn${code ? ` (${code})` : ""}`, fix: SEE_LOG };
}

export const inWords = ({ why, fix }: Problem): string => `${why}. ${fix}`;
