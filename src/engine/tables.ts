import type { TableInfo } from "../model/table.ts";
import { attachCacheFile, type AttachedFile } from "./cache-file.ts";
import type { Engine } from "./engine.ts";
import { dropTableSql, homeOf, type StoredTable } from "./stored-table.ts";

interface Entry {
  table: StoredTable;
  generation: number;
  /** How many `Tables` have it. It leaves the engine with the last. */
  holders: number;
  /** Absent while the table is in memory. */
  file?: AttachedFile;
  /** The file, where the table was made as one and did not come from storage. */
  madeAs?: Blob;
}

/** In place of a generation, for a table whose file can no longer be read. It is opened anew when next needed. */
const LOST = -1;

/** The tables of one workspace that the engine can read right now, by version. */
export class Tables {
  readonly #engine: Engine;
  readonly #entries = new Map<string, Entry>();
  readonly #lender: Tables | undefined;
  readonly #restoring = new Map<string, Promise<void>>();
  /** How often in a row each cache file has failed to open. It stays until its table is there to be written over it. */
  readonly failedOpenings = new Map<string, number>();
  #closed = false;

  /** A table that is found in `lender` is borrowed, and stays readable here after the lender has dropped it. */
  constructor(engine: Engine, lender?: Tables) {
    this.#engine = engine;
    this.#lender = lender;
  }

  find(version: string): StoredTable | undefined {
    return (this.#own(version) ?? this.#borrow(version))?.table;
  }

  #own(version: string): Entry | undefined {
    const entry = this.#entries.get(version);
    return entry?.generation === this.#engine.generation ? entry : undefined;
  }

  #borrow(version: string): Entry | undefined {
    const entry = this.#lender && !this.#closed ? this.#lender.#own(version) : undefined;
    if (entry) {
      entry.holders++;
      this.#entries.set(version, entry);
    }
    return entry;
  }

  /** Those who ask at the same time share one `restore`. Undefined where the table was dropped again meanwhile. */
  async findOr(version: string, restore: () => Promise<void>): Promise<StoredTable | undefined> {
    if (!this.find(version) && !this.#restoring.has(version)) {
      const restoring = restore().finally(() => this.#restoring.delete(version));
      this.#restoring.set(version, restoring);
    }
    if (!this.find(version)) await this.#restoring.get(version);
    return this.find(version);
  }

  /** Takes over a table built in memory. Where the version is here already, that one stays and the new one goes. */
  async adopt(version: string, table: StoredTable): Promise<void> {
    await this.#enter(version, table);
  }

  async discard(...tables: StoredTable[]): Promise<void> {
    await this.#engine.withConnection((connection) => connection.execute(tables.map(dropTableSql).join("")));
  }

  async attach(info: TableInfo, blob: Blob, hasOrigins: boolean): Promise<void> {
    const { version } = info;
    const file = await attachCacheFile(this.#engine, blob, info, hasOrigins).catch((error: unknown) => {
      this.failedOpenings.set(version, (this.failedOpenings.get(version) ?? 0) + 1);
      throw error;
    });
    this.failedOpenings.delete(version);
    await this.#enter(version, file.table, file);
  }

  /** Takes over a source's table that was made as a cache file. */
  async adoptFile(info: TableInfo, blob: Blob): Promise<void> {
    const file = await attachCacheFile(this.#engine, blob, info, true);
    await this.#enter(info.version, file.table, file, blob);
  }

  /** The file of `adoptFile`, which can be stored as it is. */
  madeAs(version: string): Blob | undefined {
    return this.#own(version)?.madeAs;
  }

  async #enter(version: string, table: StoredTable, file?: AttachedFile, madeAs?: Blob): Promise<void> {
    const entry = { table, file, madeAs, holders: 1, generation: this.#engine.generation };
    if (this.#closed || this.find(version)) await this.#letGo(entry);
    else this.#entries.set(version, entry);
  }

  /** Undefined where it is not here, or has yet to be borrowed. */
  placeOf(version: string): "memory" | "file" | undefined {
    const entry = this.#own(version);
    return entry && (entry.file ? "file" : "memory");
  }

  /** Puts its cache file in the place of a table in memory, under the same name. If that fails, the table stays. */
  async moveToFile(info: TableInfo, blob: Blob): Promise<void> {
    const entry = this.#own(info.version);
    if (!entry || entry.file) return;
    const { table } = entry;
    entry.holders++;
    try {
      const file = await attachCacheFile(this.#engine, blob, info, table.origins !== undefined);
      await file.reattach(homeOf(table), dropTableSql(table)).catch(async (error: unknown) => {
        await file.detach();
        throw error;
      });
      entry.file = file;
    } finally {
      await this.#letGo(entry);
    }
  }

  /** Frees the blocks that have been read from a table's file. No query may be reading it. */
  async freeBlocks(version: string): Promise<void> {
    const entry = this.#own(version);
    if (!entry?.file) return;
    const { file, table } = entry;
    await file.reattach(homeOf(table)).catch(async () => {
      entry.generation = LOST;
      await file.detach();
    });
  }

  async drop(version: string): Promise<void> {
    const entry = this.#entries.get(version);
    this.#entries.delete(version);
    if (entry) await this.#letGo(entry);
  }

  async #letGo(...entries: Entry[]): Promise<void> {
    const gone = entries.filter((entry) => entry.generation === this.#engine.generation && --entry.holders === 0);
    const inMemory = gone.flatMap(({ file, table }) => (file ? [] : table));
    if (inMemory.length > 0) await this.discard(...inMemory);
    for (const { file } of gone) await file?.detach();
  }

  async keepOnly(versions: ReadonlySet<string>): Promise<void> {
    const unused = [...this.#entries].filter(([version]) => !versions.has(version));
    for (const [version] of unused) this.#entries.delete(version);
    await this.#letGo(...unused.map(([, entry]) => entry));
  }

  /** Drops every table, and each that is still being built when it arrives. */
  close(): Promise<void> {
    this.#closed = true;
    return this.keepOnly(new Set());
  }
}
