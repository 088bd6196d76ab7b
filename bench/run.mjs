// node bench/run.mjs BENCHMARK [arguments]: runs it beside the hosts' published packages.
import { spawnSync } from "node:child_process";
import { installHosts } from "../__test__/hosts/rig/install.mjs";
import { NEWEST } from "../__test__/hosts/rig/releases.mjs";

const [benchmark, ...rest] = process.argv.slice(2);
// The benchmarks need only the newest release.
process.env.CONTINUITY_RELEASES ??= NEWEST;
installHosts();
const options = { stdio: "inherit", cwd: process.env.INIT_CWD };
process.exit(
  spawnSync(process.execPath, [`${import.meta.dirname}/${benchmark}.mjs`, ...rest], options).status ?? 1,
);
