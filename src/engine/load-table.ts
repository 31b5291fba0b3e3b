import { Refusal } from "../model/refusal.ts";
import type { TableInfo } from "../model/table.ts";
import type { Engine } from "./engine.ts";
import { columnAt, createHomeSql, type StoredTable } from "./stored-table.ts";

/** Rows as Arrow IPC streams, one for the table and one for its sidecar. */
export interface ArrowRows {
  data: Uint8Array;
  origins: Uint8Array;
}

/** Creates a source's two tables and fills them in order. The types must have passed the recipe's schema. */
export function loadTable(
  engine: Engine,
  table: Required<StoredTable>,
  { columns, rowCount }: TableInfo,
  batches: AsyncIterable<ArrowRows>,
): Promise<void> {
  return engine.withConnection(async (connection) => {
    await connection.query(`
      ${createHomeSql(table)}
      CREATE TABLE ${table.data} (${columns.map(({ type }, index) => `${columnAt(index)} ${type}`).join(", ")});
      CREATE TABLE ${table.origins} (file INTEGER, file_row INTEGER)`);
    // In one transaction, since DuckDB copies the rows of a small one a second time when it commits.
    await connection.execute("BEGIN");
    let inserting: Promise<unknown> | undefined;
    for await (const { data, origins } of batches) {
      // Each batch is sent before the last is done, so that the engine never waits for this thread.
      const earlier = inserting;
      inserting = Promise.all([
        connection.insertArrow(data, table.data, { create: false }),
        connection.insertArrow(origins, table.origins, { create: false }),
      ]);
      inserting.catch(() => undefined);
      await earlier;
    }
    await inserting;
    const [counts] = await connection.query(
      `COMMIT; SELECT (SELECT count(*) FROM ${table.data}), (SELECT count(*) FROM ${table.origins})`,
    );
    if (counts.some((loaded) => Number(loaded) !== rowCount)) {
      throw new Refusal(
        "load-incomplete",
        `The engine took ${counts[0]} of ${rowCount} rows, so none were kept. Try again.`,
      );
    }
  });
}
