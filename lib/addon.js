"use strict";

/** @typedef {InstanceType<typeof import("./caller.js").Caller>} Caller */
/** @typedef {{ readonly opaque: "Job" }} Job */

/**
 * The exports of `src/node/internal.rs`.
 * @typedef {object} Internal
 * @property {() => string} messageLayout
 * @property {(caller: Caller, input: unknown) => Job} prepareJob
 * @property {(job: Job) => boolean} startJob
 * @property {(caller: Caller, job: Job, batch?: import("./array-reader.js").Batch) => Promise<import("./caller.js").Wanted | null>} advanceJob
 * @property {(caller: Caller, job: Job) => unknown} finishJob
 * @property {(job: Job) => void} dropJob
 */

/** @returns {Internal & Record<string, (caller: Caller, ...parameters: unknown[]) => unknown>} */
function load() {
  try {
    return /** @type {never} */ (require("../native.js"));
  } catch (cause) {
    // The generated loader's own advice is about registry packages, which this package does not use.
    throw new Error(
      `codex-continuity has no binary that loads on ${process.platform}-${process.arch}. Install Rust, run ` +
        '"npm pack" in a checkout of codex-continuity on this platform, and install that tarball.',
      { cause },
    );
  }
}

module.exports = load();
