import type { Chunks, Scope } from "./hook.mjs";
import { wrapMay } from "./may.mjs";
import type { Release } from "./releases.mjs";
import { wrapSeptember } from "./september.mjs";

const WIRINGS = { may: wrapMay, september: wrapSeptember };

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/** The scope that holds each seam. */
function findSeams(release: Release, chunks: Chunks): Map<string, Scope> {
  const seams = new Map<string, Scope>();
  for (const [chunk, names] of Object.entries(release.seams)) {
    for (const name of names) {
      const holder = chunks.find((each) => each.name === chunk && succeeds(() => each.scope[name]));
      if (!holder) throw new Error(`${name} is missing from ${chunk}, or that chunk was loaded first`);
      seams.set(name, holder.scope);
    }
  }
  return seams;
}

/** Wraps every seam, or throws and wraps none. */
export function attach(release: Release, chunks: Chunks): void {
  const seams = findSeams(release, chunks);
  const stock = Object.fromEntries([...seams].map(([name, scope]) => [name, scope[name]]));
  // Untyped code enters here. Each wiring declares the shapes that its release was tested with.
  const wrappers = Object.entries(WIRINGS[release.wiring](stock as never));
  const replace = (name: string, value: unknown) => (seams.get(name)![name] = value);
  for (const [name] of wrappers) {
    if (!succeeds(() => replace(name, stock[name]))) throw new Error(`${name} cannot be wrapped`);
  }
  for (const [name, wrapper] of wrappers) replace(name, wrapper);
}
