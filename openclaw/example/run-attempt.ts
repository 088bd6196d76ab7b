// Runs one turn: open a thread, plan what it is told, send that, and settle what it received.
import { planTurnAsync, settleTurn, type AnyMessage, type Budget, type Retry } from "codex-continuity";
import { logRecordOf, noticeOf, textOf, watchTurn, type OnUnavailable } from "codex-continuity/openclaw";
import { startOrResumeThread, type Client, type ThreadParams } from "./thread-lifecycle.ts";

export interface AttemptParams extends ThreadParams {
  prompt: string;
  budget?: Budget;
  onUnavailable?: OnUnavailable;
  log(record: object): void;
}

export interface AttemptResult {
  answer: string;
  /** For the user, if the model had to do without the earlier conversation. */
  notice?: string;
  /** For the transcript. Their keys say which thread has them already. */
  mirrored: AnyMessage[];
}

export async function runAttempt(params: AttemptParams, retry?: Retry): Promise<AttemptResult> {
  const { client, bindings, history, prompt, engine, budget } = params;
  const thread = await startOrResumeThread(params);
  const plan = await planTurnAsync({
    thread,
    binding: bindings.read(),
    history,
    prompt,
    engine,
    budget,
    retry,
  });
  params.log(logRecordOf(plan));
  const text = textOf(plan, params.onUnavailable);

  const stopWatching = watchTurn(client, thread.id);
  const { answer, error } = await runCodexTurn(client, thread.id, text);
  const outcome = { error, ...stopWatching(), answered: answer !== undefined };

  // With no `await` between the read and the write, no other attempt can come between them.
  const settled = settleTurn({ binding: bindings.read(), plan, outcome });
  bindings.write(settled.binding);
  if (settled.retry) return runAttempt(params, settled.retry);
  if (answer === undefined) throw new Error(settled.failure?.message ?? "The turn failed.", { cause: error });

  const key = `codex-app-server:${thread.id}:${outcome.turnId}`;
  const mirrored = [
    { role: "user", content: prompt, idempotencyKey: `${key}:prompt` },
    { role: "assistant", content: [{ type: "text", text: answer }], idempotencyKey: `${key}:assistant` },
  ];
  return { answer, notice: noticeOf(plan), mirrored };
}

interface TurnEnd {
  answer?: string;
  error?: unknown;
}

interface TurnEvent {
  threadId?: string;
  item?: { type: string; text?: string };
  turn?: { error?: unknown };
}

async function runCodexTurn(client: Client, threadId: string, text: string): Promise<TurnEnd> {
  const { promise: ended, resolve: end } = Promise.withResolvers<TurnEnd>();
  let answer: string | undefined;
  const disposers = [
    client.addCloseHandler(() => end({ error: new Error("Codex exited during the turn.") })),
    client.addNotificationHandler(({ method, params }) => {
      const { item, turn, threadId: source } = (params ?? {}) as TurnEvent;
      if (source !== threadId) return;
      if (method === "item/completed" && item?.type === "agentMessage") answer = item.text;
      if (method === "turn/completed") end(turn?.error ? { error: turn.error } : { answer });
    }),
  ];
  const input = [{ type: "text", text, text_elements: [] }];
  client.request("turn/start", { threadId, input }).catch((error: unknown) => end({ error }));
  return ended.finally(() => disposers.forEach((dispose) => dispose()));
}
