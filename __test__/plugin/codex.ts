// A real child process that answers like `codex app-server`. It relays its pipes to the test, which scripts it.
import { spawn } from "node:child_process";
import { once } from "node:events";

const RELAY = `const side = new (require("net").Socket)({ fd: 3 }); process.stdin.pipe(side).pipe(process.stdout);`;

export const OVERFLOW = {
  message: "Codex ran out of room in the model's context window.",
  codexErrorInfo: "contextWindowExceeded",
};

export function spawnRelay() {
  const child = spawn(process.execPath, ["-e", RELAY], { stdio: ["pipe", "pipe", "inherit", "pipe"] });
  const side = child.stdio[3];
  for (const stream of [child.stdin, side]) stream.on("error", () => {});
  return { child, side };
}

export function onLines(stream, handle) {
  let rest = "";
  stream.setEncoding("utf8").on("data", (chunk) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    for (const line of lines) handle(JSON.parse(line));
  });
}

/** A point at which the script waits. `reached` resolves when it gets there, and `open` lets it go on. */
export function gate() {
  let open, arrive;
  const opened = new Promise((resolve) => (open = resolve));
  const reached = new Promise((resolve) => (arrive = resolve));
  return { open, reached, wait: () => (arrive(), opened) };
}

/** What Codex keeps on disk: each thread's turns. */
export type Rollouts = Map<string, { id: string; texts: string[] }[]>;

export class FakeCodex {
  readonly child;
  readonly side;
  /** Every message that came from the host's side. */
  readonly heard = [];
  /** For each accepted turn, all that the model would see. */
  readonly modelRequests: string[] = [];
  /** How the next turns go: `{ error }`, `{ reject }`, `{ text }`, `{ during(turn) }` or `{ beforeReceipt(turn) }`. */
  readonly scripts = [];
  /** Runs before a method is answered, and may give its error. */
  readonly before: Record<string, (params) => unknown> = {};
  readonly #awaited = new Map();

  constructor(readonly rollouts: Rollouts) {
    ({ child: this.child, side: this.side } = spawnRelay());
    onLines(this.side, (message) => void this.#handle(message));
  }

  requests = (method) =>
    this.heard.filter((message) => message.method === method).map(({ params }) => params);
  send = (message) => this.side.write(`${JSON.stringify(message)}\n`);

  async kill() {
    if (this.child.kill("SIGKILL")) await once(this.child, "close");
  }

  /** The next message of that method, or the reply to a request of that id. */
  next = (key) => new Promise((resolve) => this.#awaited.set(key, resolve));

  async #handle(message) {
    const { id, method, params } = message;
    this.heard.push(message);
    this.#awaited.get(method ?? id)?.(message);
    if (id === undefined || !method) return;
    const error = await this.before[method]?.(params);
    if (error) return this.send({ id, error });
    if (method === "turn/start") return this.#turn(id, params);
    const threadId = params.threadId ?? crypto.randomUUID();
    const turns = this.rollouts.get(threadId) ?? [];
    this.rollouts.set(threadId, turns);
    if (method === "thread/rollback") turns.length = 0;
    if (method === "thread/revert") {
      const index = turns.findIndex((turn) => turn.id === params.beforeTurnId);
      if (index < 0) return this.send({ id, error: { code: -32600, message: "turn not found" } });
      turns.length = index;
      this.send({ method: "thread/reverted", params: { threadId } });
    }
    this.send({ id, result: { thread: { id: threadId }, turnId: params.expectedTurnId } });
  }

  async #turn(id, { threadId, input }) {
    const { reject, error, text = "Done.", during, beforeReceipt } = this.scripts.shift() ?? {};
    if (reject) return this.send({ id, error: { code: -32603, message: reject } });
    const turnId = crypto.randomUUID();
    const notify = (method, params) => this.send({ method, params: { threadId, turnId, ...params } });
    const item = (fields) => {
      const params = { item: { id: crypto.randomUUID(), ...fields } };
      for (const method of ["item/started", "item/completed"]) notify(method, params);
    };
    const turn = { threadId, turnId, notify, item };
    this.send({ id, result: { turn: { id: turnId } } });
    notify("turn/started", { turn: { id: turnId } });
    await beforeReceipt?.(turn);

    const stored = { id: turnId, texts: [input.map((part) => part.text ?? `<${part.url}>`).join("")] };
    const turns = this.rollouts.get(threadId);
    turns.push(stored);
    this.modelRequests.push(turns.flatMap(({ texts }) => texts).join("\n"));
    item({ type: "userMessage", content: input });
    const status = (await during?.(turn)) ?? (error ? "failed" : "completed");
    if (status === "failed") {
      notify("thread/status/changed", { status: { type: "systemError" } });
      notify("error", { error, willRetry: false });
    } else if (status === "completed") {
      stored.texts.push(text);
      item({ type: "agentMessage", text });
    }
    notify("turn/completed", { turn: { id: turnId, status, error: status === "failed" ? error : null } });
  }
}
