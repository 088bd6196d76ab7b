// Compiled, never run. OpenClaw does not publish the type of its binding.
import { decideThread, planTurn } from "codex-continuity";
import { ContinuityTurn, engineOf, maskPatternsOf, turnOptionsOf } from "codex-continuity/openclaw";
import type { AgentMessage, EmbeddedRunAttemptParams } from "openclaw/plugin-sdk/agent-harness-runtime";
import type { OpenClawConfig } from "openclaw/plugin-sdk/plugin-entry";

declare const messages: AgentMessage[];
declare const params: EmbeddedRunAttemptParams;
declare const config: OpenClawConfig;

decideThread({ history: { messages, partial: true } });

planTurn({
  thread: { id: "thread", opened: "started" },
  history: messages,
  prompt: "hello",
  engine: engineOf({ engineId: "engine" }, messages),
  maskPatterns: maskPatternsOf(config),
});

new ContinuityTurn(turnOptionsOf(params)).settle({ history: messages });

// @ts-expect-error This would compile if the host's type had been lost to `any`.
messages.push(0);
// @ts-expect-error The same, for the configuration.
config.logging = 0;
