// A top-level function is a live binding: once it is reassigned, its callers and importers all
// get the new one. So a line appended to a chunk as it loads is enough, and no file is edited.
import fs from "node:fs";
import module from "node:module";
import { BRIDGE_PACKAGES, ENTRY_CHUNK, RELEASES, type Release } from "./releases.mjs";
import { runningHost } from "./running-host.mjs";
import { swapState } from "./state.mjs";

/** Accessors for top-level names of a chunk. Those of a name that it lacks throw. */
export type Scope = Record<string, unknown>;

/** The evaluated chunks of one copy of the bridge. Several may share a name. */
export type Chunks = { name: string; scope: Scope }[];

export type Attach = (release: Release, chunks: Chunks) => void;

const OFFER = "codex-continuity.offer";
const CHUNK_URL = /^(?<folder>file:.*\/)(?<name>[a-z-]+)-[\w-]{8}\.m?js(?:\?.*)?$/;
const CHUNK_NAMES = new Set(RELEASES.flatMap((release) => Object.keys(release.seams)));

/** Says which chunk of the Codex bridge a module is, if it is one. */
function identify(url: string) {
  const { folder = "", name = "" } = CHUNK_URL.exec(url)?.groups ?? {};
  const manifestFile = CHUNK_NAMES.has(name) && module.findPackageJSON(url);
  if (!manifestFile) return undefined;
  const manifest = JSON.parse(fs.readFileSync(manifestFile, "utf8"));
  if (!BRIDGE_PACKAGES.includes(manifest.name)) return undefined;
  const id = `${manifest.name}@${manifest.version}`;
  return { folder, name, id, release: RELEASES.find((release) => release.id === id) };
}

function offerStatement(url: string, names: readonly string[]): string {
  const accessors = names.map((n) => `get ${n}() { return ${n}; }, set ${n}(value) { ${n} = value; }`);
  return `\n;globalThis[Symbol.for("${OFFER}")](${JSON.stringify(url)}, { ${accessors.join(", ")} });`;
}

function refuse(id: string, why: string): void {
  swapState.refusal = `codex-continuity is NOT ACTIVE on ${id}: ${why}. OpenClaw runs unchanged.`;
  console.error(swapState.refusal);
}

/** Attaches to each copy of the Codex bridge that this process loads from now on. */
export function installHook(loadAttach: () => Attach, way: "plugin" | "import"): void {
  if (swapState.hooked) return;
  if (!module.registerHooks) {
    // Any program that OpenClaw starts inherits `--import`, and must not be disturbed.
    const id = runningHost() ?? (way === "plugin" && "this OpenClaw");
    if (id) refuse(id, `Node ${process.version} has no module.registerHooks; use 22.15 or later`);
    return;
  }
  swapState.hooked = true;
  const chunksByFolder = new Map<string, Chunks>();
  const requested = new Set<string>();
  const offered = new Set<string>();

  function offer(url: string, scope: Scope): void {
    const { folder, name, id, release } = identify(url)!;
    const chunks = [...(chunksByFolder.get(folder) ?? []), { name, scope }];
    chunksByFolder.set(folder, chunks);
    offered.add(url);
    if (name !== ENTRY_CHUNK) return;
    if (!release) return refuse(id, `it supports ${RELEASES.map((each) => each.id).join(" and ")}`);
    try {
      loadAttach()(release, chunks);
    } catch (error) {
      refuse(id, (error as Error).message);
    }
  }

  /** A module that is already loaded is still resolved at each import, but never offers itself. */
  async function expectOffer(url: string): Promise<void> {
    const chunk = identify(url);
    if (chunk?.name !== ENTRY_CHUNK) return;
    await new Promise(setImmediate);
    await import(url);
    if (!offered.has(url)) refuse(chunk.id, "the Codex bridge was loaded first; restart OpenClaw");
  }

  Object.assign(globalThis, { [Symbol.for(OFFER)]: offer });
  module.registerHooks({
    resolve(specifier, context, next) {
      const resolved = next(specifier, context);
      if (resolved.url.includes(ENTRY_CHUNK) && !requested.has(resolved.url)) {
        requested.add(resolved.url);
        expectOffer(resolved.url).catch(() => {}); // The host's own import reports a failure.
      }
      return resolved;
    },
    load(url, context, next) {
      const loaded = next(url, context);
      const chunk = identify(url);
      if (!chunk) return loaded;
      const { source } = loaded;
      const text = typeof source === "string" ? source : new TextDecoder().decode(source);
      return { ...loaded, source: text + offerStatement(url, chunk.release?.seams[chunk.name] ?? []) };
    },
  });
}
