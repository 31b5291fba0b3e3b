import type { AssetKey } from "../../storage/keys.ts";
import { Queue } from "../queue.ts";
import type { Session } from "./session.ts";

/** Counted from the last change. */
const PAUSE_MS = 3000;

/** Adds and removes assets in one transaction. They are asked for at its turn, since the workspace may have moved on. */
export type ChangeAssets = (change: () => [added: Map<AssetKey, unknown>, removed: AssetKey[]]) => Promise<void>;

/** Runs `shedPinnedCaches` in the pauses of the work. What fails leaves the cache files where they are. */
export class Shedder {
  readonly #session: Session;
  readonly #change: ChangeAssets;
  readonly #rounds = new Queue();
  /** Versions that could not be read or rebuilt. They are not tried again until the workspace next opens. */
  readonly #failed = new Set<string>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Only of a round that has begun: aborting takes a stack trace, too slow for every change of state. */
  #pause: AbortController | undefined;

  constructor(session: Session, change: ChangeAssets) {
    this.#session = session;
    this.#change = change;
  }

  /** Ends the round that is under way, which keeps what it has finished. */
  schedule(): void {
    this.#interrupt();
    const { task, save } = this.#session.state.value;
    if (task || save.state === "failed" || !this.#hasWork()) return;
    this.#timer = setTimeout(() => {
      this.#pause = new AbortController();
      void this.#round(this.#pause.signal);
    }, PAUSE_MS);
  }

  async flush(): Promise<void> {
    if (!this.#hasWork()) return;
    this.#interrupt();
    await this.#round(new AbortController().signal);
  }

  halt(): Promise<void> {
    this.#interrupt();
    return this.#rounds.drained();
  }

  #hasWork(): boolean {
    const { readOnly, runs } = this.#session.state.value;
    return !readOnly && runs.some(({ pin }) => pin !== undefined);
  }

  #interrupt(): void {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#pause?.abort();
    this.#timer = this.#pause = undefined;
  }

  #round(signal: AbortSignal): Promise<void> {
    const shed = async (): Promise<void> => {
      const { shedPinnedCaches } = await import("./pinned-caches.ts");
      await shedPinnedCaches(this.#session, { change: this.#change, failed: this.#failed, signal });
    };
    return this.#rounds.run(shed).catch(() => undefined);
  }
}
