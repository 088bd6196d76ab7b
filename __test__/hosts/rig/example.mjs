// The example bridge as a host, on the newest Codex, with the packed package.
import fs from "node:fs";
import { startBackend } from "./backend.mjs";
import { connectCodex } from "./codex-client.mjs";
import { summaryOf } from "./fixture-plugin/engine.mjs";
import { ROOT, codexBinary } from "./install.mjs";
import { offlineEnv } from "./offline.mjs";
import { NEWEST_CODEX } from "./releases.mjs";
import { deleteRollouts, scratchFolder } from "./scratch.mjs";

const TOOLS = ["read", "web_fetch"].map((name) => ({
  name,
  description: name,
  inputSchema: { type: "object" },
}));

export async function startExample() {
  const folder = scratchFolder("example");
  fs.cpSync(`${ROOT}/openclaw/example`, `${folder}/bridge`, { recursive: true });
  const { runAttempt } = await import(`${folder}/bridge/run-attempt.ts`);
  const backend = await startBackend();
  const env = offlineEnv(folder);
  const provider = `{name="mock",base_url="${backend.url}/v1",wire_api="responses",request_max_retries=0,stream_max_retries=0}`;
  const settings = ['model="gpt-5.5"', 'model_provider="mock"', `model_providers.mock=${provider}`];
  const connect = () => connectCodex(backend.appServer(codexBinary(NEWEST_CODEX), settings), env);
  let client = await connect();
  const bindings = new Map();
  const transcripts = new Map();
  const transcript = (chat) => transcripts.get(chat) ?? [];

  return {
    backend,
    transcript,
    binding: (chat) => bindings.get(chat),

    async turn(chat, prompt, { run: { toolsAllow, disableTools, deny = [] } = {}, engine }) {
      if (client.closed) client = await connect();
      const history = transcript(chat);
      const projection = engine?.epoch && { mode: "thread_bootstrap", epoch: engine.epoch };
      const assembly = [{ role: "user", content: summaryOf(chat) }, ...history];
      try {
        const { answer, mirrored } = await runAttempt({
          client,
          bindings: {
            read: () => bindings.get(chat) ?? null,
            write: (binding) => bindings.set(chat, binding),
          },
          history,
          prompt,
          dynamicTools: disableTools ? [] : TOOLS.filter((tool) => !deny.includes(tool.name)),
          nativeToolSurface: !toolsAllow,
          engine: engine && { id: "test-engine", projection, messages: engine.throws ? undefined : assembly },
          log() {},
        });
        transcripts.set(chat, [...history, ...mirrored]);
        return { reply: answer };
      } catch (error) {
        return { error };
      }
    },

    rewind(chat, marker) {
      const history = transcript(chat);
      transcripts.set(
        chat,
        history.slice(
          0,
          history.findIndex(({ content }) => content === marker),
        ),
      );
    },

    async stopCodex() {
      await backend.stopCodex();
      client = await connect();
    },

    async loseThreads() {
      await backend.stopCodex();
      deleteRollouts(folder);
      client = await connect();
    },

    async stop() {
      await backend.stopCodex();
      backend.close();
    },
  };
}
