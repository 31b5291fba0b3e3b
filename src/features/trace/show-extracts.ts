import type { Snapshot } from "../../core/snapshot.ts";
import type { Excerpt, Viewable } from "../../core/viewable.ts";
import { cancellation } from "../../engine/errors.ts";
import { readRows, scratchName, type StoredTable } from "../../engine/stored-table.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Column } from "../../model/table.ts";
import type { NodeId } from "../../model/workspace.ts";
import { buildExtract, ridAt, type Extract } from "./queries/show-rows.ts";

export interface ExtractColumn extends Column {
  sql: string;
  /** Its index in the node's own table. */
  own?: number;
  isMarked?: boolean;
  caption?: string;
}

export interface Showing extends Omit<Extract, "values" | "table"> {
  name: string;
  /** Absent for the rows of a CTE or subquery. */
  node?: NodeId;
  table(): Promise<StoredTable>;
  columns: ExtractColumn[];
  rowCount: number;
  lastNumber: number;
}

/** The tables that show one trace's rows. Each is built when it is first read, and all go on closing. */
export class Extracts {
  readonly snapshot: Snapshot;
  readonly #life = new AbortController();
  readonly #builds = new Map<string, Promise<unknown>>();
  readonly #generation: number;

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.#generation = snapshot.engine.generation;
  }

  get signal(): AbortSignal {
    return this.#life.signal;
  }

  viewable({ name, node, table, columns, rowCount, lastNumber, ...extract }: Showing): Viewable {
    const { engine } = this.snapshot;
    const data = scratchName();
    const info = { version: data, rowCount, columns: columns.map(({ name, type }) => ({ name, type })) };
    const build = async (): Promise<void> =>
      buildExtract(
        engine,
        data,
        { ...extract, table: await table(), values: columns.map(({ sql }) => sql) },
        this.signal,
      );
    const open = (): Promise<StoredTable> => this.#open(data, build);
    const excerpt: Excerpt = {
      node,
      lastNumber,
      ownColumns: columns.map(({ own }) => own),
      marked: columns.flatMap(({ isMarked }, i) => (isMarked ? [i] : [])),
      captions: columns.map(({ caption }) => caption),
      ownRow: async (row) => ridAt(engine, (await open()).data, row),
    };
    const read: Viewable["read"] = async (offset, limit) => {
      const rows = await readRows(engine, await open(), columns.length + 1, { offset, limit });
      return { columns: info.columns, rowCount, rows };
    };
    return { name, info, excerpt, open, read };
  }

  async close(): Promise<void> {
    this.#life.abort();
    const { engine } = this.snapshot;
    await Promise.allSettled(this.#builds.values());
    if (engine.generation !== this.#generation) return;
    for (const name of this.#builds.keys()) await engine.query(`DROP TABLE IF EXISTS ${name}`).catch(() => undefined);
  }

  async #open(data: string, build: () => Promise<void>): Promise<StoredTable> {
    if (this.signal.aborted) throw cancellation();
    if (this.snapshot.engine.generation !== this.#generation) {
      throw new Refusal(
        "trace-gone",
        "The SQL engine has been restarted since. Close this, and trace the value again.",
      );
    }
    const built = this.#builds.get(data) ?? build();
    this.#builds.set(data, built);
    await built.catch((error: unknown) => {
      // After a cancel the table may exist, so its name stays on the list to drop.
      if (!this.signal.aborted) this.#builds.delete(data);
      throw error;
    });
    return { data };
  }
}
