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
      code: "restricted" | "tools_unavailable";
      /** The cause, for people. */
      reason: string;
    };

/** The thread that was really opened, whatever was decided. */
export interface Thread {
  /** Codex's thread id. */
  id: string;
  /** A resume that failed is `"started"`. A `"forked"` thread is new, and the host has put the history into it. */
  opened: "resumed" | "started" | "transient" | "forked";
}

/** How much may be added to the prompt. Tokens are `o200k_base`. */
export interface Budget {
  /** The model's window. By default the whole input stays within half of what is free in it. */
  contextWindowTokens?: number;
  /** The most that is added to the prompt, envelope included. With no window the default is 8,000. */
  maxContextTokens?: number;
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
  /** Which stored message is the request. Without it, a trailing user message equal to `prompt` is. */
  request?: {
    /** That message's `idempotencyKey`. */
    idempotencyKey?: string;
  };
  /** The active context engine, if any. */
  engine?: Engine | null;
  /** How much may be added to the prompt. */
  budget?: Budget;
  /** From the `settleTurn` of the attempt that overflowed. */
  retry?: Retry;
  /** More secrets to mask in tool traffic. The whole match is masked. */
  maskPatterns?: readonly (RegExp | string)[];
}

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
  /** How many images or other attachments it has. The text shows a marker for each. */
  attachments: number;
  /** Whether `budget.tokensPerAttachment` was set aside for them, so that the host may attach them. */
  attachable: boolean;
}

/** Messages that were not sent because they would repeat something. */
export interface EchoRun extends Run {
  /** The thread has them, they are a second stored copy, or they are the current request. */
  why: "held" | "copy" | "request";
}

/** What a plan does, and why. It holds no message text, so it is safe to log. */
export interface Report {
  /** Why this plan, for people. */
  reason: string;
  /** How many messages were kept, clipped (of those kept), left out for the budget, or skipped as echoes. */
  counts: Record<"kept" | "clipped" | "omitted" | "echoes", number>;
  /** The messages in `promptText`, oldest first. */
  kept: KeptMessage[];
  /** The messages left out for the budget, oldest first. */
  omitted: Run[];
  /** The echoes, oldest first. */
  echoes: EchoRun[];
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

/** The thread lacks nothing. */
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
  /** The text of Codex's completed `userMessage` item. It counts if it contains what was planned. */
  received?: string;
  /** Codex's turn id. */
  turnId?: string;
  /** Codex's error as it came, or an `Error`. */
  error?: unknown;
  /** Whether a tool ran or output reached the user. Such a turn is never retried. */
  acted?: boolean;
  /**
   * Whether the transcript gains an answer from this turn, whose loss then means a rewind.
   * By default a turn without an error is expected to leave an answer, or if it `acted`, at least its request.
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
  /** Store this; `null` means clear it. If nothing changed it is the object that was passed in. */
  binding: (Partial<B> & Binding) | null;
  /** The turn overflowed: open a new thread and plan again with this. */
  retry?: Retry;
  /** The turn overflowed, and recovery has ended. */
  failure?: Failure;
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
