import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { HOSTS, installHosts, installPackage } from "./install.mjs";

/** A network of loopback alone, and a process tree that ends with its first process. */
const ISOLATED = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];

/** Installs what is missing, runs Node with `args` in isolation, and cleans up. */
export async function launch(args) {
  installHosts();
  const run = fs.mkdtempSync(path.join(os.tmpdir(), "codex-continuity-run-"));
  try {
    installPackage(run);
    // OpenClaw must see its own process group, hence `setsid`. The shell stays to reap orphans.
    const script = 'ip link set lo up && node "$@"; exit $?';
    const child = spawn("unshare", [...ISOLATED, "setsid", "sh", "-c", script, "sh", ...args], {
      env: {
        PATH: `${path.dirname(process.execPath)}:${process.env.PATH}`,
        CONTINUITY_HOSTS: HOSTS,
        CONTINUITY_RUN: run,
        CONTINUITY_RELEASES: process.env.CONTINUITY_RELEASES,
      },
      stdio: "inherit",
    });
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill("SIGKILL"));
    const [code] = await once(child, "exit");
    process.exitCode = code ?? 1;
  } finally {
    fs.rmSync(run, { recursive: true, force: true, maxRetries: 5 });
  }
}
