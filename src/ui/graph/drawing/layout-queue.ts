import { messageOf } from "../../../model/refusal.ts";
import type { GraphLayout } from "./layout.ts";
import type { GraphShape } from "./shape.ts";

type LayOut = (shape: GraphShape, previous?: GraphLayout) => Promise<GraphLayout>;

export interface LayoutListener {
  onlayout(layout: GraphLayout): void;
  onfailure(message: string): void;
}

/** Lays out one shape at a time, skips those that were overtaken while they waited, and reports only the latest. */
export class LayoutQueue {
  readonly #layOut: LayOut;
  readonly #listener: LayoutListener;
  #latest: { shape: GraphShape; key: string } | undefined;
  #shown: GraphLayout | undefined;
  #isBusy = false;

  constructor(layOut: LayOut, listener: LayoutListener) {
    this.#layOut = layOut;
    this.#listener = listener;
  }

  /** Does nothing if the shape equals the last one. */
  request(shape: GraphShape): void {
    const key = JSON.stringify(shape);
    if (key === this.#latest?.key) return;
    this.#latest = { shape, key };
    void this.#work();
  }

  /** Lays the shape out afresh, wherever its nodes stood. */
  retry(): void {
    this.#shown = undefined;
    void this.#work();
  }

  close(): void {
    this.#latest = undefined;
  }

  async #work(): Promise<void> {
    const job = this.#latest;
    if (this.#isBusy || !job) return;
    this.#isBusy = true;
    const answer = await this.#layOut(job.shape, this.#shown).catch(messageOf);
    this.#isBusy = false;
    if (job.key !== this.#latest?.key) return this.#work();
    if (typeof answer === "string") this.#listener.onfailure(answer);
    else this.#listener.onlayout((this.#shown = answer));
  }
}
