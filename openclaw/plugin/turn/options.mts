// The options of the turn object, from what the hooks, the wire and the records have shown.
import type { History } from "codex-continuity";
import { maskPatternsOf, timeZoneOf, type TurnOptions } from "../../adapter.mjs";
import type { Host } from "../host/host.mjs";
import type { Attempt, Run } from "../host/runs.mjs";
import type { ConversationRecord, ThreadRecord } from "../records.mjs";
import type { Params } from "../wire/rpc.mjs";
import type { WireThread } from "../wire/thread.mjs";
import { ownParts } from "./attachments.mjs";
import type { HostInput } from "./host-input.mjs";

/** A turn on the pipe, joined with its run. */
export interface Arrival {
  host: Host;
  run: Run;
  attempt: Attempt;
  thread: WireThread;
  /** How the thread came to be, if this is its first turn. */
  origin: WireThread["origin"];
  params: Params;
}

export interface Known {
  hostInput: HostInput;
  history: History;
  record: ThreadRecord;
  conversation: ConversationRecord;
}

export const isBackground = ({ trigger }: Run): boolean => trigger === "heartbeat" || trigger === "cron";

export function optionsOf({ host, run, attempt, thread, params }: Arrival, known: Known): TurnOptions {
  const { hostInput, history, record, conversation } = known;
  const { config, settings } = host;
  const { restricted, searchTool } = record;
  const turnInstructions = params.collaborationMode?.settings?.developer_instructions ?? "";
  // Some releases skip the hook that tells the window.
  const windowTokens = attempt.windowTokens ?? host.lastWindowTokens(run);
  return {
    prompt: hostInput.request,
    input: hostInput.bare,
    instructions: thread.instructions + turnInstructions + hostInput.after,
    images: ownParts(params.input ?? [], hostInput.envelope).filter(({ type }) => /image/i.test(type)).length,
    history,
    engine: attempt.engine,
    request: { idempotencyKey: attempt.requestKey, background: isBackground(run) },
    runId: attempt.requestKey ?? run.requestId,
    lastRun: conversation.lastRun,
    usage: record.usage,
    budget: {
      contextWindowTokens: windowTokens ? Math.floor(windowTokens) : undefined,
      maxContextTokens: settings.maxContextTokens,
      reservedChars: hostInput.after.length,
      maxRecallTokens: settings.maxRecallTokens,
    },
    // The setting must not open tool traffic to a sender whom policy restricts.
    toolTraffic: restricted ? undefined : settings.toolTraffic,
    timeZone: timeZoneOf(config),
    maskPatterns: maskPatternsOf(config),
    omittedHint: searchTool && `The ${searchTool} tool finds earlier messages that are not shown here.`,
    onUnavailable: settings.onUnavailable,
  };
}
