"use strict";
const addon = require("./lib/addon.js");
const { Caller } = require("./lib/caller.js");
const { planTurnAsync } = require("./lib/plan-async.js");

/**
 * An export of `src/node/mod.rs`, each call of which gets a `Caller` of its own.
 * @param {string} name @returns {(...parameters: unknown[]) => unknown}
 */
function exported(name) {
  const call = addon[name];
  return (...parameters) => call(new Caller(), ...parameters);
}

// Node finds the names for `import` only where each is assigned in this way.
exports.checkBinding = exported("checkBinding");
exports.continuityMessages = exported("continuityMessages");
exports.countTokens = exported("countTokens");
exports.decideThread = exported("decideThread");
exports.describeThread = exported("describeThread");
exports.findMessages = exported("findMessages");
exports.fingerprintTools = exported("fingerprintTools");
exports.mergeBinding = exported("mergeBinding");
exports.planTurn = exported("planTurn");
exports.planTurnAsync = planTurnAsync;
exports.recordCompaction = exported("recordCompaction");
exports.settleTurn = exported("settleTurn");
exports.splitBinding = exported("splitBinding");
exports.__napiBindingTarget = addon.__napiBindingTarget;

// For `codex-continuity/openclaw`, and no part of the API.
Object.defineProperty(module.exports, "internal", { value: addon });
