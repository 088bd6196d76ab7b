/** The part of `openclaw.json` that planning needs. */
export interface HostConfig {
  logging?: { redactPatterns?: readonly string[] };
}

const WITH_FLAGS = /^\/(.+)\/([gimsuy]*)$/;

/** The `maskPatterns` argument. OpenClaw takes `/source/flags`, or a bare source that ignores case. */
export function maskPatternsOf(config?: HostConfig): RegExp[] {
  return (config?.logging?.redactPatterns ?? []).flatMap((pattern) => {
    const [, written = pattern, flags = "i"] = WITH_FLAGS.exec(pattern) ?? [];
    // OpenClaw trims the source after it has looked for slashes, and skips what does not compile.
    const source = written.trim();
    try {
      return source ? [new RegExp(source, flags)] : [];
    } catch {
      return [];
    }
  });
}
