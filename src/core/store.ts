export type ReadableStore<T extends object> = Pick<Store<T>, "value" | "subscribe">;

/** An immutable value that is replaced as a whole, and tells its listeners. */
export class Store<T extends object> {
  #value: T;
  readonly #listeners = new Set<(value: T) => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  update(changes: Partial<T>): void {
    this.#value = { ...this.#value, ...changes };
    for (const listener of [...this.#listeners]) listener(this.#value);
  }

  /** Calls the listener now and after each change, until the returned function is called. */
  subscribe(listener: (value: T) => void): () => void {
    this.#listeners.add(listener);
    listener(this.#value);
    return () => void this.#listeners.delete(listener);
  }
}
