// What the tests need inside a September Gateway: an engine, a prompt hook, and restricted turns.
import { agentCommandFromIngress } from "openclaw/plugin-sdk/agent-runtime";
import { patchSessionEntry } from "openclaw/plugin-sdk/session-store-runtime";
import { testEngine } from "./engine.mjs";

export default {
  id: "test-engine",
  register(api) {
    api.registerContextEngine("test-engine", () =>
      testEngine({ epoch: "one", systemPromptAddition: "ENGINE_ADDITION" }),
    );
    api.on("before_prompt_build", () => ({ prependContext: "HOOK_BEFORE", appendContext: "HOOK_AFTER" }));
    api.registerGatewayMethod("test.patchSession", async ({ params: { sessionKey, patch }, respond }) => {
      await patchSessionEntry({ agentId: "main", sessionKey, update: () => patch });
      respond(true, {});
    });
    api.registerGatewayMethod("test.setEnv", ({ params, respond }) => {
      Object.assign(process.env, params);
      respond(true, {});
    });
    // No built-in method takes `toolsAllow`.
    api.registerGatewayMethod("test.restrictedTurn", async ({ params, respond }) => {
      const result = await agentCommandFromIngress({
        ...params,
        senderIsOwner: true,
        allowModelOverride: false,
      });
      respond(true, { result });
    });
  },
};
