// The part of OpenClaw's plugin API that the plugin uses. What only some releases have is optional.
import type { EngineProjection, Message, PlanInput } from "codex-continuity";
import type { HostConfig, OnUnavailable } from "../../adapter.mjs";

export const PLUGIN_ID = "codex-continuity";

/** The plugin's entry in `openclaw.json`. OpenClaw holds it against the schema in `openclaw.plugin.json`. */
export interface Settings {
  onUnavailable?: OnUnavailable;
  maxContextTokens?: number;
  maxRecallTokens?: number;
  toolTraffic?: PlanInput["toolTraffic"];
}

export interface Config extends HostConfig {
  agents?: { defaults?: { userTimezone?: string } };
  session?: { store?: string };
  plugins?: {
    slots?: { contextEngine?: string };
    entries?: {
      [PLUGIN_ID]?: {
        config?: Settings;
        hooks?: { allowConversationAccess?: boolean; allowPromptInjection?: boolean };
      };
      codex?: { config?: { appServer?: { transport?: string } } };
    };
  };
}

/** Names a conversation. The key lasts, and the id changes with the transcript. */
export interface Session {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
}

export interface RunContext extends Session {
  runId?: string;
  trigger?: string;
  modelProviderId?: string;
  contextTokenBudget?: number;
}

export interface PromptEvent {
  prompt: string;
  messages?: readonly Message[];
  currentUserMessage?: string;
  currentUserMessageId?: string;
}

export interface AgentEvent {
  runId: string;
  sessionKey?: string;
  data: { phase?: string; threadId?: string };
}

/** What a context engine's `assemble` returns. */
export interface Assembled {
  messages?: readonly Message[];
  contextProjection?: EngineProjection;
}

interface Hooks {
  before_agent_reply(event: unknown, context: RunContext): { handled: true; reply: Reply } | undefined;
  before_model_resolve(event: { prompt: string }, context: RunContext): void;
  before_prompt_build(event: PromptEvent, context: RunContext): void;
  agent_end(event: { success?: boolean }, context: RunContext): Promise<void>;
  before_reset(event: unknown, context: Session): Promise<void>;
  session_end(event: { reason?: string; nextSessionId?: string }, context: Session): Promise<void>;
  reply_payload_sending(
    event: { payload: Reply } & Session,
    context: Session,
  ): { payload: Reply } | undefined;
}

export interface Reply {
  text?: string;
  isError?: boolean;
}

export interface SessionEntry {
  sessionId?: string;
  modelSelectionLocked?: boolean;
  contextTokens?: number;
}

/** Commander's, which OpenClaw's command line is built on. */
export interface CliCommand {
  command(name: string): CliCommand;
  description(text: string): CliCommand;
  action(run: () => Promise<void>): CliCommand;
}

export interface PluginApi {
  config: Config;
  registrationMode?: string;
  logger: Record<"info" | "warn", (message: string) => void>;
  runtime: {
    config?: { current?(): Config };
    events?: { onSessionTranscriptUpdate?(listener: (update: { message?: Message }) => void): unknown };
    state: { resolveStateDir(): string };
    agent: {
      resolveAgentDir(config: Config, agentId: string): string;
      session: {
        getSessionEntry(session: Session): SessionEntry | undefined;
        resolveStorePath(store: string | undefined, agent: { agentId?: string }): string;
        /** Gone from the releases that keep transcripts in SQLite. */
        resolveSessionFilePath?(id: string, entry: SessionEntry | undefined, agent: Session): string;
      };
    };
  };
  agent: {
    events: {
      registerAgentEventSubscription(subscription: {
        id: string;
        streams: string[];
        handle(event: AgentEvent): void;
      }): void;
    };
  };
  on<Name extends keyof Hooks>(name: Name, handler: Hooks[Name]): void;
  registerService(service: { id: string; start(): Promise<void> }): void;
  registerCommand(command: {
    name: string;
    description: string;
    acceptsArgs: boolean;
    requiredScopes: string[];
    handler(context: Session & { args?: string }): Promise<Reply>;
  }): void;
  registerCli(
    registrar: (context: { program: CliCommand; config?: Config }) => void,
    options: { descriptors: { name: string; description: string; hasSubcommands: boolean }[] },
  ): void;
}
