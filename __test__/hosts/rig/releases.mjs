// The OpenClaw releases that the tests know, oldest first.

/**
 * Each with the Codex that it expects. The registry has `@openclaw/codex` only from 2026.9.4, so an earlier
 * release runs the bridge in its own `dist`, through the entry in `bridge-entry/`.
 */
export const RELEASES = {
  "2026.5.30-beta.1": { codex: "0.135.0" },
  "2026.6.35": { codex: "0.135.0" },
  "2026.7.35": { codex: "0.143.0" },
  "2026.8.2": { codex: "0.151.0" },
  "2026.9.4": { codex: "0.154.0", codexPlugin: "2026.9.4" },
  "2026.9.5": { codex: "0.154.0", codexPlugin: "2026.9.5" },
  "2026.9.6": { codex: "0.154.0", codexPlugin: "2026.9.5" },
};

export const OLDEST = "2026.5.30-beta.1";
export const NEWEST = "2026.9.6";
export const NEWEST_CODEX = "0.177.4";

/** Whether `release` is of the same month as `other`, or of a later one. */
export const isFrom = (release, other) => monthOf(release) >= monthOf(other);

function monthOf(release) {
  const [year, month] = release.split(".").map(Number);
  return year * 12 + month;
}

/** `CONTINUITY_RELEASES` is `all`, or numbers with commas between. By default three run. */
export function chosenReleases() {
  const chosen = process.env.CONTINUITY_RELEASES || `${OLDEST},2026.7.35,${NEWEST}`;
  const releases = chosen === "all" ? Object.keys(RELEASES) : chosen.split(",");
  const unknown = releases.find((release) => !RELEASES[release]);
  if (unknown) throw new Error(`Add ${unknown} to __test__/hosts/rig/releases.mjs first.`);
  return releases;
}
