/* `index.d.ts` is generated from `src/node/types.d.ts` and the exports in `src/node/mod.rs`. */

/** An OpenClaw `AgentMessage`, as it is. Unknown roles, parts and fields never fail a turn. */
export interface Message {
  /** `user`, `assistant`, `toolResult`, `bashExecution`, `custom`, a summary, or any other. */
  readonly role: string;
}

/** A message with its other fields, so that object literals type-check too. */
export type AnyMessage = Message | (Message & { readonly [field: string]: unknown });

/** The conversation, oldest message first. Empty and unreadable are different things. */
export type History =
  | readonly AnyMessage[]
  | {
      /** The newest messages. */
      messages: readonly AnyMessage[];
      /** Whether older messages exist that the host did not read. */
      partial?: boolean;
    }
  | {
      /** Path of an OpenClaw session file, version 1 to 4. It is only read. */
      sessionFile: string;
    }
  | {
      /** Why the host could not read the conversation. */
      unavailable: string;
    };

/** What a thread has acknowledged. Opaque, versioned JSON without message text: store it as it is. */
export interface Coverage {
  /** The version of the stored format. */
  readonly version: number;
}

/** OpenClaw's record of which thread belongs to a conversation. Other fields pass through untouched. */
export interface Binding {
  /** The bound Codex thread. */
  threadId: string;
  /** The tool catalogue that the thread was started with. */
  dynamicToolsFingerprint?: string;
  /** The context engine that the thread was started with. */
  contextEngine?: {
    /** The engine's id. */
    engineId: string;
    /** The engine's policy. */
    policyFingerprint?: string;
    /** The bootstrap that the thread holds. It counts only if `coverage` has its receipt. */
    projection?: Partial<EngineProjection>;
  };
  /** Written by `settleTurn` alone. */
  coverage?: Coverage;
}

/** How an engine wants its assembly delivered. */
export interface EngineProjection {
  /** Once for each thread and epoch, or on every turn. */
  mode: "thread_bootstrap" | "per_turn";
  /** Changes when the thread must be bootstrapped again. */
  epoch?: string;
  /** A further part of the epoch's identity. */
  fingerprint?: string;
}

/** The active context engine. */
export interface Engine {
  /** The engine's id. */
  id: string;
  /** Held against `binding.contextEngine.policyFingerprint`. */
  policyFingerprint?: string;
  /** From the assembly. An assembly without it is `per_turn`. */
  projection?: EngineProjection;
  /** The assembly. Leave it out if assembling failed: `history` is used and no epoch is claimed. */
  messages?: readonly AnyMessage[];
  /** Send the assembly, and nothing that the engine left out of it. Default `false`. */
  authoritative?: boolean;
}

/** The argument of `decideThread`. */
export interface DecideInput<B extends Binding = Binding> {
  /** The conversation's binding, if any. */
  binding?: B | null;
  /** Lets the decision see a rewind or a reset. */
  history?: History;
  /** `false` for a restricted turn. Default `true`. */
  nativeToolSurface?: boolean;
  /** This turn's tool catalogue. */
  dynamicTools?: {
    /** Held against `binding.dynamicToolsFingerprint`. */
    fingerprint: string;
    /** How many tools there are. */
    count: number;
  };
  /** The active context engine, if any. */
  engine?: Engine | null;
  /** Other binding fields that pin a thread, with their current values. Compared as JSON. */
  settings?: Readonly<Record<string, unknown>>;
  /** `false` for a thread that the host must keep. What would start throws `THREAD_NOT_REPLACEABLE`. */
  replaceable?: boolean;
  /** A heartbeat or a scheduled wake. Where it would replace the bound thread, it is transient. */
  background?: boolean;
  /** The user has just attached the bound thread. It is resumed, unless the turn is restricted. */
  attached?: boolean;
}

/** Which thread a turn should run on. */
export type Decision =
  | {
      /** Resume the bound thread. */
      action: "resume";
      /** The bound thread. */
      threadId: string;
    }
  | {
      /** Start a thread and bind it. */
      action: "start";
      /** The cause, for programs. */
      code:
        "no_binding" | "tools_changed" | "engine_changed" | "epoch_changed" | "setting_changed" | "rewound";
      /** The cause, for people. It names what changed. */
      reason: string;
    }
  | {
      /** Start a thread for this turn alone, and leave the binding as it is. */
      action: "transient";
      /** The cause, for programs. */
      code: "restricted" | "tools_unavailable" | "background";
      /** The cause, for people. */
      reason: string;
    };

/** The thread that was really opened, whatever was decided. */
export interface Thread {
  /** Codex's thread id. */
  id: string;
  /** A resume that failed is `"started"`. `"forked"` says that the thread holds the history so far. */
  opened: "resumed" | "started" | "transient" | "forked";
  /** A thread that is kept for restricted turns. It gets a transient thread's budget and `toolTraffic`. */
  restricted?: boolean;
}

/** How much may be added to the prompt. Tokens are `o200k_base`. */
export interface Budget {
  /** The model's window. By default the whole input stays within half of what is free in it. */
  contextWindowTokens?: number;
  /** The most that is added to the prompt, envelope included. By default a new thread gets 40,000, or 8,000 with no window. */
  maxContextTokens?: number;
  /** The most that a request recalls of what is left out. Default 1,500; 0 turns recall off. */
  maxRecallTokens?: number;
  /** Tokens of the window that the host fills itself: instructions, hook text, this turn's images. */
  reservedTokens?: number;
  /** Characters that the host adds to the input. They count against Codex's 1,048,576. */
  reservedChars?: number;
  /** Tokens that a resumed thread already holds. Ignored for a new thread. */
  threadTokens?: number;
  /** Tokens to set aside for each attachment of a kept message, if the host attaches them. Default 0. */
  tokensPerAttachment?: number;
}

/** Opaque JSON. Pass it from `settleTurn` to the next `planTurn`. */
export interface Retry {
  /** 1 for the first retry. */
  readonly attempt: number;
  /** Whether the new thread must be transient too. */
  readonly transient: boolean;
}

/** The argument of `planTurn`. */
export interface PlanInput<B extends Binding = Binding> {
  /** The open thread. */
  thread: Thread;
  /** The conversation's binding, if any. */
  binding?: B | null;
  /** The conversation. */
  history: History;
  /** The current request. It is never cut or trimmed. */
  prompt: string;
  /** What else is known of the request. */
  request?: {
    /** The key of its stored copy. Without one, a last user message that equals `prompt` is that copy. */
    idempotencyKey?: string;
    /** A heartbeat or a scheduled wake, which gets a small budget. */
    background?: boolean;
  };
  /** The active context engine, if any. */
  engine?: Engine | null;
  /** How much may be added to the prompt. */
  budget?: Budget;
  /** From the `settleTurn` of the attempt that overflowed. */
  retry?: Retry;
  /** More secrets to mask in tool traffic. The whole match is masked. */
  maskPatterns?: readonly (RegExp | string)[];
  /** How much of tool calls and results is sent. The default is `"names"` on a transient thread, else `"local"`. */
  toolTraffic?: ToolTraffic;
  /** The IANA zone in which messages are dated. Default `"UTC"`. */
  timeZone?: string;
  /** One sentence for the model, shown when messages are left out. It can name the host's search tool. */
  omittedHint?: string;
}

/**
 * `"local"` withholds content from outside, such as web pages. `"results"` also withholds the values of arguments,
 * and `"names"` all but the names of the tools.
 */
export type ToolTraffic = "full" | "local" | "results" | "names";

/** A part of `promptText`, in UTF-16 units, as `slice` takes them. */
export interface TextRange {
  /** The first unit. */
  start: number;
  /** One past the last unit. */
  end: number;
}

/** Where a message is. Counting from the newest means the same for an array, a tail and a file. */
export interface Place {
  /** `history`, or the engine's `messages`. */
  source: "history" | "engine";
  /** How many messages are newer: the message is `messages.at(-1 - age)`. */
  age: number;
}

/** Neighbouring messages: the one at `age` and the `count - 1` after it. */
export interface Run extends Place {
  /** How many messages. */
  count: number;
}

/** A message that travels in `promptText`, with its range there. */
export interface KeptMessage extends Place, TextRange {
  /** Whether its middle, or its tool calls, were cut out. */
  clipped: boolean;
  /** Whether it had been left out, and is sent by recall or after a compaction. */
  recalled: boolean;
  /** How many images or other attachments it has. The text shows a marker for each. */
  attachments: number;
  /** Whether `budget.tokensPerAttachment` was set aside for them, so that the host may attach them. */
  attachable: boolean;
}

/** Why a message is never sent to any thread. */
export type Noise =
  | "copy"
  | "request"
  | "heartbeat"
  | "memoryFlush"
  | "silence"
  | "error"
  | "command"
  | "reasoning"
  | "delivery"
  | "repeat";

/** Messages that were not sent because they would add nothing. */
export interface EchoRun extends Run {
  /** The thread holds them, or they are noise. */
  why: "held" | Noise;
}

/** What a plan does, and why. It holds no message text, so it is safe to log. */
export interface Report {
  /** Why this plan, for people. */
  reason: string;
  /** Messages that are sent, clipped (of those sent), still left out after this turn, or listed in `echoes`. */
  counts: Record<"kept" | "clipped" | "omitted" | "echoes", number>;
  /** The messages in `promptText`, oldest first. */
  kept: KeptMessage[];
  /** The messages that are left out, oldest first, as far as this plan has read. */
  omitted: Run[];
  /** The held messages and the noise, oldest first, as far as this plan has read. */
  echoes: EchoRun[];
  /** The messages of the history that an engine's assembly stands in for. */
  replaced: Run[];
  /** How many of the kept messages had been left out. */
  recalled: number;
  /** The thread holds every `history` message of this age or older. They are not listed as echoes. */
  heldFromAge?: number;
  /** What is added to the prompt. */
  tokens: {
    /** Tokens used, with the room for attachments. */
    used: number;
    /** Tokens allowed. */
    budget: number;
    /** `false` where counting was needless: `used` is then an upper bound, and `budget` a lower one. */
    exact: boolean;
  };
  /** How many secrets were masked in the kept messages. */
  secretsMasked: number;
  /** How many parts of them were withheld, by `toolTraffic` or because a pattern could not check them. */
  withheld: number;
  /** Torn lines and broken links met in a session file. */
  damagedLines: number;
  /** Whether the thread may lack older messages that the host did not read. */
  partial: boolean;
}

/** What every plan has. A plan survives `JSON.stringify` and `structuredClone`. */
export interface PlanBase {
  /** What the plan does, and why. */
  report: Report;
  /** Opaque: what `settleTurn` may record once it has the receipt. */
  readonly claim: string;
}

/** The thread needs nothing for this request. */
export interface NativePlan extends PlanBase {
  /** The kind of plan. */
  kind: "native";
  /** The prompt, unchanged but for half surrogate pairs. */
  promptText: string;
}

/** What the thread lacks travels in `promptText`. */
export interface ProjectedPlan extends PlanBase {
  /** The kind of plan. */
  kind: "projected";
  /** The envelope, then the prompt. */
  promptText: string;
  /** The quoted messages, between the envelope's tags. */
  contextRange: TextRange;
}

/** The thread may lack history that cannot be sent. Fail the turn, or send the fallback and tell the user. */
export interface UnavailablePlan extends PlanBase {
  /** The kind of plan. */
  kind: "unavailable";
  /** The cause, for people. */
  reason: string;
  /** The prompt, after a note to the model that earlier context is missing. */
  fallbackPromptText: string;
}

/** What to send to a thread. */
export type Plan = NativePlan | ProjectedPlan | UnavailablePlan;

/** How a turn ended. */
export interface Outcome {
  /**
   * The text of Codex's completed `userMessage` item, which counts if it contains what was planned.
   * In a list, that text is followed by each message that was steered into the turn.
   */
  received?: string | readonly string[];
  /** The text of the answer, or of each answer. With it, stored messages need no mirror keys. */
  reply?: string | readonly string[];
  /** Codex compacted the thread during this turn, before or after it took the input. `true` means after. */
  compacted?: boolean | "before" | "after";
  /** Codex's turn id. */
  turnId?: string;
  /** Codex's error as it came, or an `Error`. */
  error?: unknown;
  /** Whether a tool ran or output reached the user. Such a turn is never retried. */
  acted?: boolean;
  /**
   * Whether the transcript gains an answer from this turn, whose loss then means a rewind.
   * By default a turn without an error is expected to leave an answer, or if it `acted`, at least its request.
   * It is not needed if `settleTurn` is given the `history`.
   */
  answered?: boolean;
}

/** The argument of `settleTurn`. */
export interface SettleInput<B extends Binding = Binding> {
  /** The binding, read again under the host's lock. */
  binding?: B | null;
  /** The plan that was sent. */
  plan: Plan;
  /** How the turn ended. */
  outcome: Outcome;
  /** The conversation after the host has stored the turn. Only what is in it can later count as taken back. */
  history?: History;
  /** `false` for a thread that the host must keep: it is never cleared or retried. */
  replaceable?: boolean;
}

/** Why an overflow cannot be retried. */
export interface Failure {
  /** The cause, for programs. */
  code: "CONTEXT_OVERFLOW" | "OVERFLOW_AFTER_ACTION" | "THREAD_NOT_REPLACEABLE" | "ATTEMPT_SUPERSEDED";
  /** The cause and the mend, for people. */
  message: string;
}

/** What to store, and what to do next. */
export interface Settlement<B extends Binding = Binding> {
  /**
   * Store this; `null` means clear it. If nothing changed it is the object that was passed in.
   * Bind a new thread before settling its turn: without that, the result has none of your fields.
   */
  binding: (B & Binding) | null;
  /** The turn overflowed: open a new thread and plan again with this. */
  retry?: Retry;
  /** The turn overflowed, and recovery has ended. */
  failure?: Failure;
}

/** The argument of `describeThread`. */
export interface DescribeInput<B extends Binding = Binding> {
  /** The conversation's binding. Without one, every message is owed. */
  binding?: B | null;
  /** The conversation. */
  history: History;
}

/** What a message is to a thread. `replaced` means that an engine's assembly stands in for it. */
export type Fate = "held" | "heldInPart" | "owed" | "leftOut" | "replaced" | "noise";

/** What the bound thread holds and lacks. It has no message text. */
export interface ThreadDescription {
  /** How many messages have each fate. */
  counts: Record<Fate, number>;
  /** Neighbouring messages with one fate, oldest first: the one at `age` and the `count - 1` after it. */
  runs: { age: number; count: number; fate: Fate; why?: Noise }[];
  /** The history has taken back something that the thread holds, so the next turn starts a new one. */
  rewound: boolean;
  /** Codex has compacted the thread, and its next turn will be sent the instructions and the last exchange. */
  restorationDue: boolean;
  /** Older messages exist that the host did not read. */
  partial: boolean;
}

/** A binding in two parts, for hosts that drop fields they do not know. */
export interface SplitBinding<B extends Binding = Binding> {
  /** For the host's store. */
  host: Omit<B, "coverage">;
  /** For a store of your own. */
  coverage: Coverage | null;
}

/** A broken invariant of a binding. */
export interface BindingFault {
  /** The invariant, for programs. */
  code: "coverage_unreadable" | "coverage_of_another_thread" | "epoch_without_receipt";
  /** What is wrong and what follows from it, for people. */
  message: string;
}

/** Which mirrored messages `continuityMessages` leaves out. By default, none. */
export interface FilterOptions {
  /** Leave out the answered turns of this thread. */
  excludeThread?: string;
  /** Leave out every message that was mirrored from Codex. */
  excludeMirrored?: boolean;
}

/** A visible message, as plain text. */
export interface ContinuityMessage {
  /** How many messages are newer: the original is `messages.at(-1 - age)`. */
  age: number;
  /** Its role. Unknown roles are `custom`. */
  role:
    "user" | "assistant" | "toolResult" | "bashExecution" | "custom" | "compactionSummary" | "branchSummary";
  /** The sender or the tool, if known. */
  name?: string;
  /** Its text, with tool traffic masked. It is not quoted for a prompt. */
  text: string;
}

/** What the functions throw. The message names the field and the mend, and never quotes a transcript. */
export interface ContinuityError extends Error {
  /** The kind of error. */
  code:
    | "INVALID_ARGUMENT"
    | "PROMPT_TOO_LARGE"
    | "THREAD_NOT_REPLACEABLE"
    | "HISTORY_UNAVAILABLE"
    | "ABORT_ERR"
    | "INTERNAL";
}

/** An `AbortSignal`, declared here so that these types need neither the DOM's nor Node's. */
export interface AbortSignalLike {
  /** Whether it has fired. */
  readonly aborted: boolean;
  /** Called once, and undone when the plan is made. */
  addEventListener(type: "abort", listener: () => void): void;
}

/** `planTurn`, off the event loop. Aborting `signal` stops the reading and rejects with `ABORT_ERR`. */
export declare function planTurnAsync<B extends Binding>(
  input: PlanInput<B>,
  signal?: AbortSignalLike,
): Promise<Plan>;
