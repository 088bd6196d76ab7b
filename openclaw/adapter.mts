// `codex-continuity/openclaw`: one object for a turn, and the parts that it is made of.
export { ContinuityTurn, type OpenThread, type TurnEnding, type TurnQuestion } from "./adapter/turn.mjs";
export type { PlannedInput } from "./adapter/turn-input.mjs";
export { timeZoneOf, turnOptionsOf, type HostAttempt, type TurnOptions } from "./adapter/turn-options.mjs";
export { loadError, type LastRun, type Usage } from "./adapter/addon.mjs";
export { CoveredBindings, awaitsAttachment, type HostBindings } from "./adapter/bindings.mjs";
export type { CoverageStore } from "./adapter/coverage-files.mjs";
export { engineOf, threadOf, type EngineStamp, type HostThread } from "./adapter/arguments.mjs";
export { maskPatternsOf, type HostConfig } from "./adapter/mask-patterns.mjs";
export { watchTurn, type CodexClient, type CodexNotification } from "./adapter/outcome.mjs";
export { logRecordOf, noticeOf, textOf, type OnUnavailable } from "./adapter/plan.mjs";
