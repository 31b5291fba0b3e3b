import type { Workspace } from "../../model/workspace.ts";
import type { SessionState } from "./state.ts";

/** Counted from the first unsaved change, so that steady typing cannot put a save off. */
const DELAY_MS = 300;
const RETRY_MS = 3000;

/** A save takes longer the more nodes there are, and holds up a run. Results that can be computed again may wait. */
function runDelayMs(nodeCount: number): number {
  return Math.min(2000, DELAY_MS + 5 * nodeCount);
}

/** Decides when the document is saved. A save that is due can be brought forward, and never put off. */
export class SaveTimer {
  readonly #save: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #dueAt = 0;

  constructor(save: () => void) {
    this.#save = save;
  }

  afterChange({ task, workspace }: SessionState, saved: Workspace): void {
    this.#within(task?.kind === "run" && workspace === saved ? runDelayMs(workspace.nodes.length) : DELAY_MS);
  }

  afterFailure(): void {
    this.#within(RETRY_MS);
  }

  atOnce(): void {
    this.#within(0);
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #within(delayMs: number): void {
    const dueAt = performance.now() + delayMs;
    if (this.#timer && this.#dueAt <= dueAt) return;
    this.#dueAt = dueAt;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#save, delayMs);
  }
}
