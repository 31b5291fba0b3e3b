import { Queue } from "../../core/queue.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { baselineOf, type Baseline } from "../../features/compare/moved/baseline.ts";
import type { Moved, RowMarks } from "../../features/compare/moved/find-moved.ts";
import { messageOf } from "../../model/refusal.ts";
import type { NodeId } from "../../model/workspace.ts";
import type { LiveSession } from "../base/live.svelte.ts";

/** Lets a run that follows at once go first, and a grid that only scrolls past cost nothing. */
const PAUSE_MS = 200;
const searches = new Queue();

export type Search =
  | { state: "looking" }
  /** It would take real work, so it waits to be asked for. */
  | { state: "offered" }
  | { state: "failed"; message: string }
  | { state: "found"; moved: Moved };

/** What moved in one version of a node's table. Its grids and the reports share it, and it is never saved. */
export class Moves {
  search = $state.raw<Search>({ state: "looking" });
  isHidden = $state(false);
  isAsked = $state(false);
  readonly #snapshot: Snapshot;
  readonly #baseline: Baseline;
  #watchers = 0;
  #controller: AbortController | undefined;

  constructor(snapshot: Snapshot, baseline: Baseline) {
    this.#snapshot = snapshot;
    this.#baseline = baseline;
  }

  get marks(): RowMarks | undefined {
    return this.search.state === "found" && !this.isHidden ? this.search.moved.marks : undefined;
  }

  /** The search goes on only while someone watches. Call it untracked. Gives the function that stops watching. */
  watch(): () => void {
    if (this.#watchers++ === 0 && this.search.state === "looking") this.#start();
    return () => {
      if (--this.#watchers === 0) this.#controller?.abort();
    };
  }

  ask(): void {
    [this.isAsked, this.search] = [true, { state: "looking" }];
    if (this.#watchers > 0) this.#start();
  }

  cancel(): void {
    this.#controller?.abort();
    [this.isAsked, this.search] = [false, { state: "offered" }];
  }

  #start(): void {
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    const look = async (): Promise<void> => {
      const { findMoved } = await import("../../features/compare/moved/find-moved.ts");
      if (signal.aborted) return;
      const moved = await findMoved(this.#snapshot.latest(), this.#baseline, { isAsked: this.isAsked, signal });
      if (!signal.aborted) this.search = moved ? { state: "found", moved } : { state: "offered" };
    };
    const fail = (error: unknown): void => {
      if (!signal.aborted) this.search = { state: "failed", message: messageOf(error) };
    };
    setTimeout(() => searches.run(look).catch(fail), this.isAsked ? 0 : PAUSE_MS);
  }
}

export interface Tracked {
  baseline: Baseline;
  moves: Moves;
}

/** Undefined where the node has had no other table in a kept run, and inside a past run. */
export function trackMoves(live: LiveSession, id: NodeId): Tracked | undefined {
  const baseline = live.past ? undefined : baselineOf(live.runs, live.analysis, id);
  if (!baseline) return undefined;
  const basis = JSON.stringify([baseline.run.id, baseline.after.version, baseline.node.grain]);
  const kept = live.keep<{ basis?: string; moves?: Moves }>(`moves of ${id}`, () => ({}));
  const moves = (kept.basis === basis && kept.moves) || new Moves(live.snapshot, baseline);
  Object.assign(kept, { basis, moves });
  return { baseline, moves };
}
