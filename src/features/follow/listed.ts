import type { Snapshot } from "../../core/snapshot.ts";
import type { Viewable } from "../../core/viewable.ts";
import { columnAt, readRows, scratchName, type StoredTable } from "../../engine/stored-table.ts";
import { computedTable } from "../../model/received.ts";
import { Refusal } from "../../model/refusal.ts";
import type { TableInfo } from "../../model/table.ts";
import type { RowListing } from "./queries/findings.ts";

/** Makes listings viewable. Each is copied into a table of its own when it is first looked at. */
export class Listings {
  readonly #snapshot: Snapshot;
  readonly #generation: number;
  readonly #opened: Promise<StoredTable>[] = [];
  #isReleased = false;

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
    this.#generation = snapshot.engine.generation;
  }

  /** `basis` is the result that the rows are part of, or lead to. */
  view(name: string, { count: rowCount, columns, sql }: RowListing, basis: TableInfo): Viewable {
    const { engine } = this.#snapshot;
    let stored: Promise<StoredTable> | undefined;
    const open = async (): Promise<StoredTable> => {
      if (this.#isReleased || engine.generation !== this.#generation) {
        throw new Refusal("result-gone", "These rows are no longer in memory. Close the panel and ask again.");
      }
      if (!stored) {
        const data = scratchName();
        const names = columns.map((_, i) => columnAt(i)).join(", ");
        stored = engine.query(`CREATE TABLE ${data}(${names}) AS ${sql}`).then(() => ({ data }));
        this.#opened.push(stored);
      }
      return stored;
    };
    return {
      name,
      info: computedTable({ columns, rowCount }, [basis]),
      open,
      read: async (offset, limit) => {
        const rows = await readRows(engine, await open(), columns.length, { offset, limit });
        return { columns, rowCount, rows };
      },
    };
  }

  async release(): Promise<void> {
    this.#isReleased = true;
    for (const stored of this.#opened.splice(0)) {
      await stored.then((table) => this.#snapshot.tables.discard(table)).catch(() => undefined);
    }
  }
}
