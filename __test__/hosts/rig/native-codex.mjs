// A thread of the user's own Codex, which OpenClaw can supervise.
import fs from "node:fs";
import { connectCodex } from "./codex-client.mjs";
import { MOCK_ACCOUNT, offlineEnv } from "./offline.mjs";
import { until } from "./scratch.mjs";

/** Runs one turn outside OpenClaw, and lets the next Gateway see such threads. */
export async function runNativeThread(host, text) {
  const env = offlineEnv(host.folder);
  fs.writeFileSync(
    `${env.CODEX_HOME}/auth.json`,
    JSON.stringify({ OPENAI_API_KEY: MOCK_ACCOUNT.OPENAI_API_KEY }),
  );
  fs.writeFileSync(`${env.CODEX_HOME}/config.toml`, 'model = "gpt-5.5"\n');
  const client = await connectCodex(host.appServer, env);
  const { thread } = await client.request("thread/start", { cwd: `${host.folder}/workspace` });
  await client.request("turn/start", { threadId: thread.id, input: [{ type: "text", text }] });
  // Codex stores a turn after announcing it.
  await until(async () => {
    const read = await client
      .request("thread/read", { threadId: thread.id, includeTurns: true })
      .catch(() => {});
    return (
      read?.thread.turns[0]?.status === "completed" &&
      fs.readFileSync(thread.path, "utf8").includes("task_complete")
    );
  });
  await host.backend.stopCodex();
  const enabled = { sessionCatalog: { enabled: true }, supervision: { enabled: true } };
  host.configure((config) => Object.assign(config.plugins.entries.codex.config, enabled));
}

/** Continues that thread as a supervised conversation, and gives the conversation's name. */
export async function supervise(host) {
  const { hostId, sessions } = await until(async () => {
    const { catalogs } = await host.call("sessions.catalog.list", { catalogId: "codex" });
    return catalogs[0].hosts.find((each) => each.sessions.length > 0);
  });
  const [{ threadId, sourceHomeId }] = sessions;
  const source = { catalogId: "codex", hostId, threadId, sourceHomeId };
  return (await host.call("sessions.catalog.continue", source)).sessionKey.replace(host.sessionKeyOf(""), "");
}
