// `codex-continuity/openclaw`: from OpenClaw's values to `decideThread`, `planTurn` and `settleTurn`.
export { CoveredBindings, awaitsAttachment, type HostBindings } from "./adapter/bindings.mjs";
export type { CoverageStore } from "./adapter/coverage-files.mjs";
export {
  engineOf,
  maskPatternsOf,
  threadOf,
  type EngineStamp,
  type HostConfig,
  type HostThread,
} from "./adapter/arguments.mjs";
export { watchTurn, type CodexClient, type CodexNotification } from "./adapter/outcome.mjs";
export { logRecordOf, noticeOf, textOf, type OnUnavailable } from "./adapter/plan.mjs";
