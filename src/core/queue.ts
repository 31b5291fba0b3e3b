/** Runs jobs one at a time, in the order in which they came. A job that fails holds up nothing. */
export class Queue {
  #tail: Promise<unknown> = Promise.resolve();
  #length = 0;

  get busy(): boolean {
    return this.#length > 0;
  }

  run<T>(job: () => T | Promise<T>): Promise<T> {
    this.#length++;
    const outcome = this.#tail.then(job).finally(() => this.#length--);
    this.#tail = outcome.catch(() => undefined);
    return outcome;
  }

  /** Resolves once the jobs that are waiting now have ended. */
  async drained(): Promise<void> {
    await this.#tail;
  }
}
