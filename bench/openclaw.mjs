// OpenClaw's own functions, from the published `@openclaw/codex`. Its chunks export them under short aliases.
import { globSync, readFileSync } from "node:fs";
import { codexPluginFolder } from "../__test__/hosts/rig/install.mjs";
import { NEWEST } from "../__test__/hosts/rig/releases.mjs";

async function published(chunk, name) {
  const chunks = `${codexPluginFolder(NEWEST)}/**/@openclaw/codex/dist/.setup/${chunk}-*.mjs`;
  for (const file of globSync(chunks)) {
    const found = Object.values(await import(file)).find((value) => value?.name === name);
    if (found) return found;
  }
  throw new Error(`@openclaw/codex does not export ${name}`);
}

const project = await published("thread-lifecycle", "projectContextEngineAssemblyForCodex");
const readNative = await published("session-history-read", "readCodexNativeHistory");

export async function projectWithOpenClaw(messages, prompt, maxRenderedContextChars) {
  const input = {
    assembledMessages: messages,
    originalHistoryMessages: messages,
    prompt,
    maxRenderedContextChars,
  };
  return (await project(input)).promptText;
}

/** A function that reads the file as OpenClaw does for a turn. */
export function openClawReader(sessionFile) {
  const { id } = JSON.parse(
    new TextDecoder().decode(readFileSync(sessionFile).subarray(0, 1 << 16)).split("\n")[0],
  );
  return async () => (await readNative({ kind: "file", sessionFile }, id, (messages) => [...messages])).value;
}
