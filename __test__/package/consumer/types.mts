import { countTokens } from "codex-continuity";
import type { CoveredBindings } from "codex-continuity/openclaw";

countTokens("text") satisfies number;
export type Read = ReturnType<CoveredBindings["read"]>;
