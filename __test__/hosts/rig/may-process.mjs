// The May release ships its Codex bridge without a plugin entry, so this process calls it directly.
import { testEngine } from "./fixture-plugin/engine.mjs";

const [bridge] = process.argv.slice(2);
const { runCodexAppServerAttempt } = await import(bridge);

async function turn({ engine, pluginConfig, env, ...params }) {
  Object.assign(process.env, env);
  const events = [];
  const started = performance.now();
  const result = await runCodexAppServerAttempt(
    { ...params, contextEngine: engine && testEngine(engine), onAgentEvent: (event) => events.push(event) },
    { pluginConfig },
  ).catch((error) => ({ promptError: error }));
  for (const name in env) delete process.env[name];
  return {
    reply: result.assistantTexts?.join("\n"),
    error: result.promptError && String(result.promptError),
    events,
    milliseconds: performance.now() - started,
  };
}

process.on("message", async ({ id, params }) => process.send({ id, result: await turn(params) }));
process.on("disconnect", () => process.exit());
