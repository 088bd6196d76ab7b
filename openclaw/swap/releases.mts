// The OpenClaw releases that the swap supports, and the top-level names that it needs in each.

/** Names, by the bundle chunk in whose scope they are reached. A chunk's file is `<name>-<hash>.js`. */
export type Seams = Readonly<Record<string, readonly string[]>>;

export interface Release {
  /** The package that holds the Codex bridge, as `name@version`. */
  id: string;
  /** The file beside this one that wraps the seams. */
  wiring: "may" | "september";
  seams: Seams;
}

/** It imports the other chunks, so it is the last to be evaluated. */
export const ENTRY_CHUNK = "run-attempt";

export const BRIDGE_PACKAGES = ["openclaw", "@openclaw/codex"];

const COMMON_ENTRY_SEAMS = [
  "runCodexAppServerAttempt",
  "startCodexAttemptThread",
  "shouldUseFreshCodexThreadAfterContextEngineOverflow",
  "buildContextEngineBinding",
  "readCodexAppServerRolloutTokenSnapshot",
];

export const RELEASES: readonly Release[] = [
  {
    id: "openclaw@2026.5.30-beta.1",
    wiring: "may",
    seams: {
      [ENTRY_CHUNK]: [
        ...COMMON_ENTRY_SEAMS,
        "emitCodexAppServerEvent",
        "prependCodexOpenClawPromptContext",
        "splitLeadingCodexDeliveryHint",
        "log",
      ],
      "thread-lifecycle": ["projectContextEngineAssemblyForCodex", "buildTurnStartParams"],
      "session-binding": [
        "readCodexAppServerBinding",
        "writeCodexAppServerBinding",
        "clearCodexAppServerBindingForThread",
      ],
      tokens: ["isSilentReplyPayloadText"],
    },
  },
  {
    id: "@openclaw/codex@2026.9.5",
    wiring: "september",
    seams: {
      [ENTRY_CHUNK]: [
        ...COMMON_ENTRY_SEAMS,
        "prepareCodexAttemptPrompt",
        "readMirroredSessionHistoryMessages",
        "isIncognitoSessionKey",
        "isSilentReplyPayloadText",
        "embeddedAgentLog",
      ],
      "thread-lifecycle": ["projectContextEngineAssemblyForCodex"],
      "run-attempt-lifecycle": ["emitCodexAppServerEvent"],
    },
  },
];
