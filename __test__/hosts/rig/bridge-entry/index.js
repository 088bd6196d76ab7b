// Stands in for the entry of `@openclaw/codex`, where the registry lacks that package.
// It is copied to `dist/extensions/codex`, and registers the bridge that OpenClaw's own `dist` holds.
import fs from "node:fs";

const dist = new URL("../../", import.meta.url);
const load = process.getBuiltinModule("module").createRequire(dist);

/** The bundler makes up the chunks' names and the exports' aliases, but a function keeps its own name. */
function bundled(chunk, name) {
  const defines = (file) => fs.readFileSync(new URL(file, dist), "utf8").includes(`function ${name}(`);
  const files = fs.readdirSync(dist).filter((file) => file.startsWith(`${chunk}-`) && file.endsWith(".js"));
  return Object.values(load(`./${files.find(defines)}`)).find((value) => value?.name === name);
}

/** Opened at its first use, since releases before 2026.7.1 keep bindings in files and never ask. */
function bindingStoreOf({ state }) {
  let store;
  const open = () => {
    const options = { namespace: "app-server-thread-bindings", maxEntries: 50_000 };
    const keyed = state.openSyncKeyedStore({ ...options, overflowPolicy: "reject-new" });
    return bundled("session-binding", "createCodexAppServerBindingStore")(keyed);
  };
  return new Proxy({}, { get: (_, method) => (store ??= open())[method] });
}

export default {
  id: "codex",
  name: "Codex",
  register(api) {
    const createHarness = bundled("harness", "createCodexAppServerAgentHarness");
    api.registerAgentHarness(
      createHarness({
        pluginConfig: api.pluginConfig,
        resolveConfig: () => api.config,
        runtime: api.runtime,
        bindingStore: bindingStoreOf(api.runtime),
        providerIds: ["codex", "openai", "openai-codex"],
      }),
    );
  },
};
