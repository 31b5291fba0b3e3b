import type { Snapshot } from "../../core/snapshot.ts";
import { viewableTable, type Excerpt, type Viewable } from "../../core/viewable.ts";
import { columnAt, scratchName, type StoredTable } from "../../engine/stored-table.ts";
import { newId } from "../../model/ids.ts";
import { computedTable } from "../../model/received.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Column, TableInfo } from "../../model/table.ts";
import type { NodeId } from "../../model/workspace.ts";
import { buildExtract, ridAt, type Extract, type RowListing } from "./queries/show-rows.ts";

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

/** The tables that show the rows of one answer. Each is built when it is first read, and all go on closing. */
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
    const info = { version: newId(), rowCount, columns: columns.map(({ name, type }) => ({ name, type })) };
    const values = columns.map(({ sql }) => sql);
    const open = this.#lazily(async (data) =>
      buildExtract(engine, data, { ...extract, table: await table(), values }, this.signal),
    );
    const excerpt: Excerpt = {
      node,
      lastNumber,
      ownColumns: columns.map(({ own }) => own),
      marked: columns.flatMap(({ isMarked }, i) => (isMarked ? [i] : [])),
      captions: columns.map(({ caption }) => caption),
      ownRow: async (row) => ridAt(engine, (await open()).data, row),
    };
    return viewableTable(engine, { name, info, excerpt, open });
  }

  /** The rows of a query, which reads stored tables only. `basis` is the result that they are part of, or lead to. */
  listing(name: string, { count: rowCount, columns, sql }: RowListing, basis: TableInfo): Viewable {
    const { engine } = this.snapshot;
    const names = columns.map((_, i) => columnAt(i)).join(", ");
    const open = this.#lazily((data) => engine.query(`CREATE TABLE ${data}(${names}) AS ${sql}`));
    return viewableTable(engine, { name, info: computedTable({ columns, rowCount }, [basis]), open });
  }

  async close(): Promise<void> {
    this.#life.abort();
    const { engine } = this.snapshot;
    await Promise.allSettled(this.#builds.values());
    if (engine.generation !== this.#generation) return;
    for (const name of this.#builds.keys()) await engine.query(`DROP TABLE IF EXISTS ${name}`).catch(() => undefined);
  }

  #lazily(build: (data: string) => Promise<unknown>): () => Promise<StoredTable> {
    const data = scratchName();
    return async () => {
      if (this.signal.aborted || this.snapshot.engine.generation !== this.#generation) {
        throw new Refusal("result-gone", "These rows are no longer in memory. Close the panel and ask again.");
      }
      const built = this.#builds.get(data) ?? build(data);
      this.#builds.set(data, built);
      await built.catch((error: unknown) => {
        // After a cancel the table may exist, so its name stays on the list to drop.
        if (!this.signal.aborted) this.#builds.delete(data);
        throw error;
      });
      return { data };
    };
  }
}
