// `node --import codex-continuity/register`. This runs in every worker and child process
// of OpenClaw, so the addon is loaded only once the Codex bridge is.
import { createRequire } from "node:module";
import { installHook } from "./swap/hook.mjs";

installHook(() => createRequire(import.meta.url)("./swap/attach.mjs").attach, "import");
