import { getAbortSignal, untrack } from "svelte";
import { messageOf, Refusal } from "../../model/refusal.ts";

/** The signal aborts on `cancel`, and when the answer is no longer wanted. `meanwhile` shows a part of the answer. */
type Job<Question, Value> = (
  question: Question,
  signal: AbortSignal,
  meanwhile: (value: Value) => void,
) => Promise<Value>;

interface AnswerOptions<Question, Value> {
  /** How long a question must stand before it is asked, so that typing or dragging starts no job. */
  delayMs?(question: Question, previous: Question | undefined): number;
  /** The last answer stays on show until the next one comes. */
  keepsLast?: boolean;
  /** Frees what an answer holds in the engine, once it is replaced or its component goes. */
  release?(value: Value): Promise<void>;
}

/** The answer to a question that takes time. One that comes after its question has changed is dropped. */
export interface Answer<Value> {
  readonly value: Value | undefined;
  readonly failure: string | undefined;
  readonly isPending: boolean;
  readonly isCancelled: boolean;
  cancel(): void;
  retry(): void;
}

/**
 * Call it while a component is set up. It asks again whenever `given` gives another question, and not while that is
 * undefined. Nothing that the job reads is tracked.
 */
export function answerTo<Question, Value>(
  given: () => Question | undefined,
  job: Job<Question, Value>,
  { delayMs, keepsLast = false, release }: AnswerOptions<NoInfer<Question>, NoInfer<Value>> = {},
): Answer<Value> {
  const question = $derived(given());
  let value = $state.raw<Value>();
  let failure = $state.raw<{ error: unknown }>();
  let isPending = $state(false);
  let retries = $state(0);
  let previous: Question | undefined;
  let cancelling: AbortController | undefined;

  $effect(() => {
    void retries;
    const [asked, earlier] = [question, previous];
    previous = asked;
    isPending = asked !== undefined;
    if (!keepsLast || asked === undefined) value = failure = undefined;
    if (asked === undefined) return;

    const wanted = getAbortSignal();
    cancelling = new AbortController();
    const signal = AbortSignal.any([wanted, cancelling.signal]);
    let asking: Promise<Value> | undefined;
    let isSettled = false;
    const show = (found: Value | undefined, failed: typeof failure, isFinal: boolean): void => {
      if (wanted.aborted || isSettled) return;
      [value, failure, isPending, isSettled] = [found, failed, !isFinal, isFinal];
    };
    const start = (): void => {
      asking = (async () => job(asked, signal, (part) => show(part, undefined, false)))();
      asking.then(
        (found) => show(found, undefined, true),
        (error: unknown) => show(undefined, { error }, true),
      );
    };

    const delay = untrack(() => delayMs?.(asked, earlier));
    const timer = delay ? setTimeout(start, delay) : void untrack(start);
    return () => {
      clearTimeout(timer);
      if (release) asking?.then(release).catch(() => undefined);
    };
  });

  return {
    get value(): Value | undefined {
      return value;
    },
    get failure(): string | undefined {
      return failure && messageOf(failure.error);
    },
    get isPending(): boolean {
      return isPending;
    },
    get isCancelled(): boolean {
      return failure?.error instanceof Refusal && failure.error.code === "cancelled";
    },
    cancel: () => cancelling?.abort(),
    retry: () => void retries++,
  };
}

/** For a question that stays the same for as long as the component lives. */
export function answerOf<Value>(job: (signal: AbortSignal) => Promise<Value>): Answer<Value> {
  return answerTo(
    () => true,
    (_, signal) => job(signal),
  );
}
