// Everything that the plugin registers with OpenClaw.
import type { Continuity } from "./continuity.mjs";
import type { PluginApi } from "./host/api.mjs";
import type { Host } from "./host/host.mjs";
import { verdictFromOutside } from "./status.mjs";

/** The reasons for `session_end` after which the same conversation goes on. */
const PAUSES = new Set(["compaction", "shutdown", "restart", "unknown", undefined]);

export function registerTurnHooks(api: PluginApi, host: Host, continuity: Continuity): void {
  const current = (): Continuity => Object.assign(continuity, { host });

  api.on("before_model_resolve", ({ prompt }, context) => current().runs.begin(prompt, context));
  api.on("before_prompt_build", (event, context) => current().runs.built(event, context));
  api.on("agent_end", ({ success = false }, context) => current().attemptEnded(success, context));
  api.agent.events.registerAgentEventSubscription({
    id: "threads",
    streams: ["codex_app_server.lifecycle"],
    handle: (event) => current().runs.announce(event),
  });

  api.runtime.events?.onSessionTranscriptUpdate?.(({ message }) => continuity.histories.stored(message));
  api.on("before_reset", (_, session) => current().conversationEnded(session));
  api.on("session_end", async ({ reason, nextSessionId }, session) => {
    if (reason === "compaction" && nextSessionId) await current().conversationMoved(session, nextSessionId);
    if (!PAUSES.has(reason)) await current().conversationEnded(session);
  });

  api.on("before_agent_reply", (_, context) => {
    const reply = current().refusal(context);
    return reply && { handled: true, reply };
  });
  api.on("reply_payload_sending", (event, context) => {
    const payload = current().withNotice(event.payload, event.sessionKey ?? context.sessionKey);
    return payload && { payload };
  });

  api.registerService({ id: "codex-continuity", start: () => current().status.start(host) });
  api.registerCommand({
    name: "continuity",
    description: "Show what this conversation's Codex thread holds and lacks.",
    acceptsArgs: true,
    // On a chat channel, where nobody has scopes, this admits the owner alone.
    requiredScopes: ["operator.admin"],
    handler: ({ args, ...session }) => current().command(session, args),
  });
}

export function registerCli(api: PluginApi, host: Host): void {
  const description = "Check the codex-continuity plugin";
  async function printStatus(): Promise<void> {
    const { active, text } = await verdictFromOutside(host);
    process.stdout.write(`codex-continuity is ${text}\n`);
    if (!active) process.exitCode = 1;
  }
  api.registerCli(
    ({ program }) => {
      const continuity = program.command("continuity").description(description);
      continuity
        .command("status")
        .description("Say whether it is active, and if not, why")
        .action(printStatus);
    },
    { descriptors: [{ name: "continuity", description, hasSubcommands: true }] },
  );
}
