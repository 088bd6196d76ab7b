// One loopback server: the mock model that Codex calls, and the controls of the relay in front of Codex.
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { codexArguments } from "./offline.mjs";

const RELAY = fileURLToPath(new URL("relay.mjs", import.meta.url));

export const MODEL_OVERFLOW = {
  code: "context_length_exceeded",
  message: "Your input exceeds the context window of this model.",
};

const COMPACTED = { type: "compaction", encrypted_content: "opaque" };

/** Prompts carry a marker such as `U2#chat7`, and the model answers that one with `A2#chat7`. */
export const markersIn = (value) => JSON.stringify(value).match(/[UA]\d+#chat\d+/g) ?? [];

export const answerTo = (marker) => `A${marker.slice(1)}`;

function respond(response, marker, { status, error, before, item, text, tokens = 905 }) {
  if (status) return response.writeHead(status).end(JSON.stringify({ error }));
  const id = crypto.randomUUID();
  const say = (text) => ({
    type: "message",
    role: "assistant",
    id: `msg_${crypto.randomUUID()}`,
    content: [{ type: "output_text", text }],
  });
  const usage = { input_tokens: tokens - 5, output_tokens: 5, total_tokens: tokens };
  const events = [
    { type: "response.created", response: { id } },
    before && { type: "response.output_item.done", item: say(before) },
    !error && { type: "response.output_item.done", item: item ?? say(text ?? answerTo(marker)) },
    error
      ? { type: "response.failed", response: { id, status: "failed", error } }
      : { type: "response.completed", response: { id, usage } },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events.filter(Boolean)) {
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function startBackend() {
  const requests = [];
  const answers = [];
  const faults = new Map();
  const relays = new Set();
  const methods = new Set();

  const server = http.createServer(async (request, response) => {
    if (request.url === "/relay") {
      const { method, pid } = await json(request);
      relays.add(pid);
      methods.add(method);
      response.end(JSON.stringify(faults.get(method) ?? {}));
      faults.delete(method);
    } else if (request.method === "POST" && request.url.endsWith("/responses")) {
      const body = await json(request);
      const marker = markersIn(body.input).findLast((each) => each.startsWith("U")) ?? "U0#chat0";
      const isCompaction = body.input.some((item) => item.type === "compaction_trigger");
      const answer = isCompaction ? { item: COMPACTED } : (answers.shift() ?? {});
      if (!isCompaction) requests.push({ marker, body });
      await answer.after?.();
      respond(response, marker, { item: answer.itemFor?.(body), ...answer });
    } else if (request.url.endsWith("/responses/compact")) {
      response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify({ output: [COMPACTED] }));
    } else {
      response.writeHead(404).end();
    }
  });
  // Closing an idle connection can race with the relay's next request on it.
  server.keepAliveTimeout = 0;
  // Refusing WebSockets makes Codex use HTTP.
  server.on("upgrade", (_, socket) =>
    socket.end("HTTP/1.1 426 Upgrade Required\r\nContent-Length: 0\r\n\r\n"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  async function stopCodex() {
    const running = [...relays].filter(isRunning);
    relays.clear();
    for (const pid of running) process.kill(pid);
    while (running.some(isRunning)) await sleep(20);
  }

  return {
    url,
    stopCodex,

    /** OpenClaw's `appServer` setting. */
    appServer: (codex, settings) => ({
      command: process.execPath,
      args: [RELAY, url, codex, ...codexArguments(url, settings)],
    }),

    /** The bodies of the model requests that were made for a prompt. */
    requestsFor: (marker) => requests.filter((each) => each.marker === marker).map((each) => each.body),

    /** The body of every model request so far. */
    allRequests: () => requests.map((each) => each.body),

    /** Whether Codex was sent such a request since the last time that this was true. */
    heard: (method) => methods.delete(method),

    /** Scripts the model's next answers: `{ error, status?, before? }`, `{ item }`, `{ itemFor(body) }`, `{ text }`, `{ tokens }` or `{ after }`. */
    answerNext: (...scripted) => answers.push(...scripted),

    /** Has the relay keep the next such request from Codex: `{ reject: message }` or `{ crash: true }`. */
    failNext: (method, fault) => faults.set(method, fault),

    /** Scripted events that never happened. A test that leaves any has not tested what it says. */
    takeUnused() {
      const unused = [...answers.splice(0), ...faults.keys()];
      faults.clear();
      return unused;
    },

    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
