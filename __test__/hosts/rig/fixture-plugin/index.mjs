// What the tests need inside a Gateway: an engine, a channel, a prompt hook, and methods that OpenClaw lacks.
import fs from "node:fs";
import { testChannel } from "./channel.mjs";
import { testEngine } from "./engine.mjs";
import { startProfile } from "./profile.mjs";

// OpenClaw loads a plugin several times in a process.
const shared = (globalThis[Symbol.for("continuity.fixture")] ??= { engines: new Map(), delivered: [] });

function sessionOf(api, sessionKey) {
  const { session } = api.runtime.agent;
  const entry = session.getSessionEntry({ agentId: "main", sessionKey });
  const sessionFile = entry && session.resolveSessionFilePath?.(entry.sessionId, entry, { agentId: "main" });
  return { agentId: "main", sessionKey, sessionId: entry?.sessionId, sessionFile };
}

/** A turn with options that no built-in method takes, such as `toolsAllow`. */
async function run(api, { sessionKey, deny, ...options }) {
  const { runEmbeddedAgent, runEmbeddedPiAgent } = api.runtime.agent;
  const result = await (runEmbeddedAgent ?? runEmbeddedPiAgent)({
    ...sessionOf(api, sessionKey),
    runId: crypto.randomUUID(),
    workspaceDir: api.config.agents.defaults.workspace,
    config: deny ? { ...api.config, tools: { deny } } : api.config,
    provider: "openai",
    model: "gpt-5.5",
    timeoutMs: 300_000,
    senderIsOwner: true,
    trigger: "user",
    ...options,
  });
  return { result: { payloads: result.payloads, meta: { error: result.meta?.error } } };
}

/** Stores messages as another runtime would. */
async function append(api, { sessionKey, messages }) {
  const { sessionFile, ...session } = sessionOf(api, sessionKey);
  if (!sessionFile) {
    const sdk = await import("openclaw/plugin-sdk/session-transcript-runtime");
    await sdk.withSessionTranscriptWriteLock(session, async (transcript) => {
      for (const message of messages) await transcript.appendMessage({ message });
    });
    return;
  }
  let parentId = JSON.parse(fs.readFileSync(sessionFile, "utf8").trimEnd().split("\n").at(-1)).id;
  for (const message of messages) {
    const entry = { type: "message", id: crypto.randomUUID(), parentId, timestamp: new Date(), message };
    fs.appendFileSync(sessionFile, `${JSON.stringify(entry)}\n`);
    parentId = entry.id;
  }
}

async function patchSession(api, { sessionKey, patch }) {
  await api.runtime.agent.session.patchSessionEntry({ agentId: "main", sessionKey, update: () => patch });
}

const METHODS = {
  run,
  append,
  patchSession,
  session: (api, { sessionKey }) => sessionOf(api, sessionKey),
  delivered: (_, { to }) => ({ delivered: shared.delivered.filter((each) => each.to.endsWith(to)) }),
  startProfile: async () => void (shared.stopProfile = await startProfile()),
  stopProfile: () => shared.stopProfile(),
  setEngine: (_, { sessionKey, engine }) => void shared.engines.set(sessionKey, engine),
};

export default {
  id: "test-engine",
  register(api) {
    api.registerContextEngine("test-engine", () =>
      testEngine((sessionKey) => shared.engines.get(sessionKey)),
    );
    api.registerChannel({ plugin: testChannel(shared.delivered) });
    api.on("before_prompt_build", () => ({ prependContext: "HOOK_BEFORE", appendContext: "HOOK_AFTER" }));
    for (const [name, method] of Object.entries(METHODS)) {
      api.registerGatewayMethod(`test.${name}`, async ({ params, respond }) => {
        try {
          respond(true, (await method(api, params)) ?? {});
        } catch (error) {
          respond(false, undefined, { code: "UNAVAILABLE", message: String(error) });
        }
      });
    }
  },
};
