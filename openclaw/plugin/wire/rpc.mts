// The part of Codex's JSON-RPC protocol that the plugin reads.

export type RequestId = number | string;

/** A part of a turn's input: text, an image, a skill and so on. */
export interface InputPart {
  type: string;
  text?: string;
  text_elements?: unknown[];
}

export interface Item {
  type: string;
  text?: string;
  phase?: string | null;
  content?: InputPart[];
}

export interface RpcError {
  code?: number;
  message: string;
}

export interface Tool {
  name: string;
  /** The members of a namespace. */
  tools?: Tool[];
}

/** The parameters of every method at once. Each method has a few of them. */
export interface Params {
  threadId?: string;
  clientInfo?: { name?: string };
  input?: InputPart[];
  turnTrigger?: string;
  collaborationMode?: { settings?: { developer_instructions?: string | null } };
  developerInstructions?: string;
  dynamicTools?: Tool[];
  config?: Record<string, unknown>;
  ephemeral?: boolean;
  items?: { role?: string }[];
  item?: Item;
  turn?: { id: string; items?: Item[]; error?: RpcError | null };
  status?: { type?: string };
  willRetry?: boolean;
}

export interface Rpc {
  id?: RequestId;
  method?: string;
  params?: Params;
  result?: { thread?: { id: string }; turn?: { id: string } };
  error?: RpcError;
}

/** A message, and the bytes that it came as. */
export interface Line {
  bytes: Buffer;
  message: Rpc;
}

/** What is not a JSON object reads as an empty message, which concerns nobody. */
export function readLine(bytes: Buffer): Line {
  try {
    return { bytes, message: JSON.parse(bytes.toString()) ?? {} };
  } catch {
    return { bytes, message: {} };
  }
}

export const bytesOf = (message: object): Buffer => Buffer.from(`${JSON.stringify(message)}\n`);

export const lineOf = (message: object): Line => ({ bytes: bytesOf(message), message });

export const textOfInput = (input: readonly InputPart[]): string =>
  input.map((part) => (part.type === "text" ? part.text : "")).join("");

/** The line with one id in place of another, wherever it stands as a whole JSON string. */
export function withId(line: Line, from: string, to: string): Line {
  const quoted = JSON.stringify(from);
  if (from === to || !line.bytes.includes(quoted)) return line;
  return readLine(Buffer.from(line.bytes.toString().replaceAll(quoted, () => JSON.stringify(to))));
}
