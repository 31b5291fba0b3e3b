import type { Built } from "../engine/build-table.ts";
import { writeCacheFile } from "../engine/cache-file.ts";
import type { Engine } from "../engine/engine.ts";
import { cancellation, QueryError } from "../engine/errors.ts";
import { memoryUse } from "../engine/memory-use.ts";
import type { Tables } from "../engine/tables.ts";
import { valueCount, type TableInfo } from "../model/table.ts";
import type { AssetKey } from "../storage/keys.ts";
import { Queue } from "./queue.ts";

/** Shares of the engine's memory. The rest is for the next query, its result, and the file that is written of that. */
const CROWDED = 1 / 4;
const ROOMY = 1 / 16;

/** Asking about memory takes as long as a small cell, so it waits until the builds since have made or taken this much. */
const MANY_VALUES = 100_000;
const LONG_MS = 250;

export interface HeldTable {
  tables: Tables;
  info: TableInfo;
}

/** The workspace whose tables fill the engine. */
export interface MemoryOwner {
  /** Its own tables, and those of its past runs that are open. */
  held(): HeldTable[];
  /** Writes the cache files that are due. */
  catchUp(signal: AbortSignal): Promise<void>;
  readAsset(asset: AssetKey): Promise<unknown>;
}

/**
 * Keeps room in the engine by putting cache files in the place of tables. A file is written inside the engine's memory,
 * so one table and its file must fit there together.
 */
export class Memory {
  readonly #engine: Engine;
  readonly #owner: MemoryOwner;
  readonly #clearings = new Queue();
  /** Memory is asked about when this reaches 1. */
  #growth = 0;

  constructor(engine: Engine, owner: MemoryOwner) {
    this.#engine = engine;
    this.#owner = owner;
  }

  /** If `work` runs out of memory beside other tables, it is tried again without them. */
  retrying<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    return work().catch(async (error: unknown) => {
      if (!(error instanceof QueryError && error.code === "out-of-memory")) throw error;
      const before = await memoryUse(this.#engine);
      if (before.tables < ROOMY) throw error;
      await this.#clear(signal);
      if (before.tables - (await memoryUse(this.#engine)).tables < ROOMY) throw error;
      return work();
    });
  }

  /** Builds a table with room for it. */
  async withRoom(signal: AbortSignal, build: () => Promise<Built>): Promise<Built> {
    if (this.#growth >= 1) await this.#clearIfCrowded(signal);
    const start = performance.now();
    const built = await build();
    this.#growth += Math.max(valueCount(built) / MANY_VALUES, (performance.now() - start) / LONG_MS);
    return built;
  }

  /** For rows of an unknown size, which are about to be loaded or copied. */
  async makeRoom(signal: AbortSignal): Promise<void> {
    await this.#clearIfCrowded(signal);
    this.#growth = 1;
  }

  async #clearIfCrowded(signal: AbortSignal): Promise<void> {
    this.#growth = 0;
    if ((await memoryUse(this.#engine)).all > CROWDED) await this.#clear(signal);
  }

  /** Frees memory, the largest tables' first, until the engine is roomy. Every table stays readable under its name. */
  #clear(signal: AbortSignal): Promise<void> {
    const engine = this.#engine;
    return this.#clearings.run(async () => {
      const held = this.#owner.held().sort((a, b) => valueCount(b.info) - valueCount(a.info));
      const at = (place: "memory" | "file"): HeldTable[] =>
        held.filter(({ tables, info }) => tables.placeOf(info.version) === place);

      await this.#owner.catchUp(signal);
      for (const { tables, info } of at("file")) {
        const use = await memoryUse(engine);
        if (use.all - use.tables < ROOMY) break;
        if (engine.isIdle) await tables.freeBlocks(info.version);
      }
      for (const each of at("memory")) {
        if (signal.aborted) throw cancellation();
        if ((await memoryUse(engine)).tables < ROOMY) break;
        // One that cannot be moved stays in memory, where it is safe.
        await this.#moveOut(each, signal).catch(() => undefined);
      }
    });
  }

  /** Where storage has no file of the table, as with a full disk or a past run, the tab holds one outside the engine. */
  async #moveOut({ tables, info }: HeldTable, signal: AbortSignal): Promise<void> {
    const stored = await this.#owner.readAsset(`cache/${info.version}`).catch(() => undefined);
    const table = tables.find(info.version);
    if (!table) return;
    const file = stored instanceof Blob ? stored : await writeCacheFile(this.#engine, table, info, signal);
    await tables.moveToFile(info, file);
  }
}
