// Runs one turn: open a thread, plan what it is told, send that, and settle what it received.
import type { AnyMessage } from "codex-continuity";
import { ContinuityTurn, type TurnOptions } from "codex-continuity/openclaw";
import { startOrResumeThread, type Client, type ThreadParams } from "./thread-lifecycle.ts";

export interface AttemptParams
  extends ThreadParams, Pick<TurnOptions, "prompt" | "history" | "budget" | "onUnavailable"> {
  log(record: object): void;
}

export interface AttemptResult {
  answer: string;
  /** For the user, if the model had to do without the earlier conversation. */
  notice?: string;
  /** For the transcript. Their keys say which thread has them already. */
  mirrored: AnyMessage[];
}

export async function runAttempt(params: AttemptParams): Promise<AttemptResult> {
  const { client, bindings, prompt, history, engine, budget, onUnavailable } = params;
  const turn = new ContinuityTurn({ prompt, history, engine, budget, onUnavailable });
  const stopObserving = client.addNotificationHandler((notification) => void turn.observe(notification));
  try {
    for (;;) {
      const thread = await startOrResumeThread(turn, params);
      const { text, notice, record } = await turn.plan({ thread, binding: bindings.read() });
      params.log(record);
      const { answer, error } = await runCodexTurn(client, thread.id, text);

      // With no `await` between the read and the write, no other attempt can come between them.
      const { binding, failure } = turn.settle({ binding: bindings.read(), error });
      bindings.write(binding);
      if (turn.nextAttempt()) continue;

      if (answer === undefined) throw new Error(failure?.message ?? "The turn failed.", { cause: error });
      const key = `codex-app-server:${thread.id}:${turn.outcome?.turnId}`;
      return { answer, notice, mirrored: mirror(key, prompt, answer) };
    }
  } finally {
    stopObserving();
  }
}

function mirror(key: string, prompt: string, answer: string): AnyMessage[] {
  return [
    { role: "user", content: prompt, idempotencyKey: `${key}:prompt` },
    { role: "assistant", content: [{ type: "text", text: answer }], idempotencyKey: `${key}:assistant` },
  ];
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
