import { Queue } from "../../core/queue.ts";
import { giveWay } from "../../model/pace.ts";
import { messageOf, Refusal } from "../../model/refusal.ts";

/** Makes calls that a script did not await take effect in the order in which it made them. */
export class CallOrder {
  readonly #changes = new Queue();
  readonly #readers = new Set<() => void>();
  #running = false;

  change<T>(call: () => T | Promise<T>): Promise<T> {
    // Hundreds of quick calls in a row would otherwise be one long task.
    return withCode(this.#changes.run(() => giveWay().then(call)));
  }

  /** A change that can take long, during which reading stays possible. */
  longChange<T>(call: () => Promise<T>): Promise<T> {
    return this.change(async () => {
      this.#running = true;
      for (const proceed of this.#readers) proceed();
      try {
        return await call();
      } finally {
        this.#running = false;
      }
    });
  }

  /** Sees the changes that were asked for before it, as far as the first run that is still going. */
  read<T>(call: () => T | Promise<T>): Promise<T> {
    return withCode(this.#turnToRead().then(call));
  }

  async #turnToRead(): Promise<void> {
    if (this.#running) return;
    let proceed = (): void => undefined;
    await new Promise<void>((resolve) => {
      this.#readers.add((proceed = resolve));
      void this.#changes.drained().then(resolve);
    });
    this.#readers.delete(proceed);
  }
}

/** A plain refusal, without the fields that some kinds carry for the screens. */
function withCode<T>(outcome: Promise<T>): Promise<T> {
  return outcome.catch((error: unknown) => {
    throw new Refusal(error instanceof Refusal ? error.code : "unexpected", messageOf(error), { cause: error });
  });
}
