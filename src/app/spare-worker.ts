import { boundWorker } from "../core/bound-worker.ts";

/** A module worker that can be started before it is needed. Each one is handed out once. */
export class SpareWorker {
  readonly #url: string;
  #waiting: Worker | undefined;

  constructor(url: string) {
    this.#url = url;
  }

  prepare(): void {
    if (this.#waiting) return;
    const worker = (this.#waiting = boundWorker(this.#url, "module"));
    // Nobody has asked for it yet. Whoever does gets a new one, and hears if that fails too.
    worker.onerror = (event): void => {
      event.preventDefault();
      worker.terminate();
      this.#waiting = undefined;
    };
  }

  take(onError: () => void): Worker {
    const worker = this.#waiting ?? boundWorker(this.#url, "module");
    this.#waiting = undefined;
    worker.onerror = worker.onmessageerror = onError;
    return worker;
  }
}
