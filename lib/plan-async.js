"use strict";
// `planTurnAsync`: the planner runs on a thread of its own, and the event loop hands it the messages that it wants.
const { availableParallelism } = require("node:os");
const addon = require("./addon.js");
const { Caller } = require("./caller.js");
const { Queue } = require("./queue.js");

/** @typedef {Pick<AbortSignal, "aborted" | "addEventListener" | "removeEventListener">} Signal */

/** Each running plan takes up to a millisecond of each turn of the event loop, so only a few run at once. */
const plans = new Queue(Math.min(Math.max(availableParallelism(), 2), 4));

/** The host may change its arrays while a plan waits or runs. */
class CopyingCaller extends Caller {
  /** @override @param {readonly unknown[]} messages @param {number} length */
  hold(messages, length) {
    return super.hold(messages.slice(), length);
  }
}

/** @param {unknown} input @param {Signal | null} [signal] */
async function planTurnAsync(input, signal) {
  const caller = new CopyingCaller();
  const job = addon.prepareJob(caller, input);
  try {
    const plan = () => plans.run(() => run(caller, job, signal));
    return await (signal === undefined || signal === null ? plan() : untilAborted(caller, signal, plan));
  } finally {
    addon.dropJob(job);
  }
}

/** @param {Caller} caller @param {import("./addon.js").Job} job @param {Signal | null} [signal] */
async function run(caller, job, signal) {
  const isAborted = () => signal?.aborted;
  if (addon.startJob(job)) {
    let wanted = await addon.advanceJob(caller, job);
    while (wanted && !isAborted()) wanted = await addon.advanceJob(caller, job, caller.read(wanted));
  }
  return isAborted() ? undefined : addon.finishJob(caller, job);
}

/**
 * Rejects as soon as the signal fires, without waiting for the work.
 * @param {Caller} caller @param {Signal} signal @param {() => Promise<unknown>} work
 */
async function untilAborted(caller, signal, work) {
  if (typeof signal.aborted !== "boolean" || typeof signal.addEventListener !== "function")
    throw caller.error("INVALID_ARGUMENT", "signal must be an AbortSignal");
  let abort = () => {};
  try {
    return await new Promise((resolve, reject) => {
      abort = () => {
        const error = caller.error("ABORT_ERR", "planning was aborted by its signal");
        reject(Object.assign(error, { name: "AbortError" }));
      };
      if (signal.aborted) return abort();
      signal.addEventListener("abort", abort);
      work().then(resolve, reject);
    });
  } finally {
    signal.removeEventListener?.("abort", abort);
  }
}

exports.planTurnAsync = planTurnAsync;
