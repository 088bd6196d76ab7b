// The shapes that every supported release shares, as far as the swap uses them.
import type { EngineProjection, Message } from "codex-continuity";
import type { CodexClient, EngineStamp, HostConfig, HostThread } from "../adapter.mjs";
import type { PluginsConfig } from "./settings.mjs";

export interface AttemptParams {
  prompt: string;
  runId?: string;
  sessionId: string;
  sessionFile: string;
  config?: HostConfig & PluginsConfig;
  model: { contextWindow?: number };
  contextTokenBudget?: number;
  images?: readonly unknown[];
  suppressNextUserMessagePersistence?: boolean;
  userTurnTranscriptRecorder?: { message?: { idempotencyKey?: string } };
}

export interface AttemptResult {
  assistantTexts: string[];
}

/** The argument of `startCodexAttemptThread`. */
export interface Startup {
  agentDir: string;
  developerInstructions: string;
  dynamicTools: readonly unknown[];
  nativeToolSurfaceEnabled: boolean;
  contextEngineProjection?: EngineProjection;
  buildAttemptParams(): AttemptParams;
}

export interface Started {
  client: CodexClient;
  thread: HostThread;
}

export interface AgentEvent {
  stream: string;
  data: Record<string, unknown>;
}

export interface Logger {
  info(line: string): void;
  warn(line: string): void;
}

/** The last usage that Codex recorded for a thread. */
export interface RolloutUsage {
  totalTokens?: number;
  modelContextWindow?: number;
}

export interface CommonHost {
  runCodexAppServerAttempt(params: AttemptParams, options: unknown): Promise<AttemptResult>;
  startCodexAttemptThread(startup: Startup): Promise<Started>;
  emitCodexAppServerEvent(params: AttemptParams, event: AgentEvent): unknown;
  readCodexAppServerRolloutTokenSnapshot(...file: unknown[]): Promise<RolloutUsage | undefined>;
  isSilentReplyPayloadText(text: string): boolean;
  shouldUseFreshCodexThreadAfterContextEngineOverflow(): boolean;
  buildContextEngineBinding(params: AttemptParams, projection?: EngineProjection): EngineStamp | undefined;
  projectContextEngineAssemblyForCodex(input: { assembledMessages: readonly Message[] }): unknown;
}
