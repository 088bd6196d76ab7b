// The OpenClaw plugin: the same load hook as `register`, and the `/continuity` command.
import { attach } from "./swap/attach.mjs";
import { installHook } from "./swap/hook.mjs";
import { swapState } from "./swap/state.mjs";

interface PluginApi {
  registerCommand(command: {
    name: string;
    description: string;
    acceptsArgs: boolean;
    requiredScopes: string[];
    handler(context: { sessionId?: string }): { text: string };
  }): void;
}

function explainLastTurn(sessionId = ""): string {
  const { refusal, lastTurns } = swapState;
  return (
    refusal ??
    lastTurns.get(sessionId)?.explanation ??
    "No Codex turn has run in this conversation since OpenClaw started."
  );
}

export default {
  id: "codex-continuity",
  name: "Codex continuity",
  register(api: PluginApi): void {
    installHook(() => attach, "plugin");
    api.registerCommand({
      name: "continuity",
      description: "Show what the last turn told its Codex thread, and why.",
      // Otherwise `/continuity why` would go to the model.
      acceptsArgs: true,
      // On a chat channel, where nobody has scopes, this admits the owner alone.
      requiredScopes: ["operator.admin"],
      // The addon knows a reply by its first two words, and keeps it out of later context.
      handler: ({ sessionId }) => ({ text: `Continuity report\n\n${explainLastTurn(sessionId)}` }),
    });
  },
};
