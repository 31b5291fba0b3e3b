import { packRuns, type PackedRun } from "../model/history/packing.ts";
import type { SourceRun } from "../model/history/runs.ts";
import type { WriteBatch } from "./database.ts";
import { runRecord } from "./keys.ts";

/** `packed` is absent where storage holds the run in an older format. */
type Slots = ReadonlyMap<string, { number: number; packed?: PackedRun }>;

/** What storage holds of a workspace's runs. A run keeps its number, so that the others stay put when an old one goes. */
export class StoredRuns {
  static readonly NONE = new StoredRuns(new Map());

  readonly #slots: Slots;
  readonly #runs: readonly SourceRun[] | undefined;

  private constructor(slots: Slots, runs?: readonly SourceRun[]) {
    this.#slots = slots;
    this.#runs = runs;
  }

  /** Runs of an older format are all written again, in the same transaction as the migrated document. */
  static loaded(runs: readonly SourceRun[], numbers: readonly number[], isPresentFormat: boolean): StoredRuns {
    const packed = isPresentFormat ? packRuns(runs) : [];
    return new StoredRuns(new Map(runs.map(({ id }, at) => [id, { number: numbers[at], packed: packed.at(at) }])));
  }

  /** The records to write and delete, and what storage holds once that is done. */
  changeTo(runs: readonly SourceRun[]): WriteBatch & { stored: StoredRuns } {
    if (runs === this.#runs) return { stored: this, puts: [], deletes: [] };
    const slots = new Map<string, { number: number; packed: PackedRun }>();
    const spare = new Set(Array.from(this.#slots.values(), ({ number }) => number));
    const puts: WriteBatch["puts"] = [];
    let number = -1;
    for (const packed of packRuns(runs)) {
      const slot = this.#slots.get(packed.id);
      number = Math.max(number + 1, slot?.number ?? 0);
      if (slot?.number !== number || slot.packed !== packed) puts.push([runRecord(number), packed]);
      slots.set(packed.id, { number, packed });
      spare.delete(number);
    }
    return { stored: new StoredRuns(slots, runs), puts, deletes: [...spare].map(runRecord) };
  }
}
