// The Gateway's WebSocket protocol, which is the same on every release.
import { EventEmitter, on } from "node:events";

export const TOKEN = "test-token";

const ADMIN = ["operator.admin", "operator.read", "operator.write"];

export async function connectGateway(port, scopes = ADMIN) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  const frames = new EventEmitter().setMaxListeners(0);
  socket.addEventListener("message", ({ data }) => frames.emit("frame", JSON.parse(data)));
  socket.addEventListener("close", () => frames.emit("close"));

  /** The first frame from now on that `matches`. */
  async function next(matches) {
    for await (const [frame] of on(frames, "frame", { close: ["close"] })) if (matches(frame)) return frame;
    throw new Error("the Gateway closed the connection");
  }

  /** The method's final answer. */
  async function call(method, params = {}) {
    const id = crypto.randomUUID();
    const answer = next((frame) => frame.id === id && frame.payload?.status !== "accepted");
    socket.send(JSON.stringify({ type: "req", id, method, params }));
    const { ok, payload, error } = await answer;
    if (!ok) throw new Error(error.message);
    return payload;
  }

  await next((frame) => frame.event === "connect.challenge");
  const client = { id: "gateway-client", version: "1", platform: "linux", mode: "backend" };
  await call("connect", {
    minProtocol: 3,
    maxProtocol: 9,
    role: "operator",
    scopes,
    auth: { token: TOKEN },
    client,
  });
  return { call, next, close: () => socket.close() };
}
