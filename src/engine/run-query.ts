import type { Column } from "../model/table.ts";
import { quoteName, quoteText } from "../sql/names.ts";
import type { Connection } from "./connection.ts";
import type { Engine } from "./engine.ts";
import { QueryError } from "./errors.ts";
import { withScope, type Scope } from "./scope.ts";
import { columnAt, createHomeSql, draftTable, dropTableSql, type StoredTable } from "./stored-table.ts";

export interface Built {
  table: StoredTable;
  columns: Column[];
  rowCount: number;
}

/** Stores a query's result in a new table. `query` must have passed `checkSingleQuery`. */
export function buildTable(engine: Engine, query: string, scope: Scope, signal: AbortSignal): Promise<Built> {
  const { data } = draftTable();
  // This form takes SUMMARIZE and a dynamic PIVOT, which views and prepared statements do not.
  const opening = `CREATE TABLE ${data} AS FROM (\n`;
  async function build(connection: Connection): Promise<Built> {
    const created = await connection.query(`${opening}${query}\n)`, signal).catch(async (error: unknown) => {
      await connection.execute(dropTableSql({ data })).catch(() => undefined);
      if (error instanceof QueryError && error.offset !== undefined) {
        // The fault is at the closing bracket, which the person did not write.
        const isPastEnd = error.offset > opening.length + query.length;
        if (isPastEnd) error.message = "The query ends before it is complete.";
        error.offset = Math.min(Math.max(0, error.offset - opening.length), query.length);
      }
      throw error;
    });
    // DESCRIBE gives the same, and takes half as long again.
    const listed = await connection.query(`SELECT name, type FROM pragma_table_info(${quoteText(data)})`);
    const columns = listed.map(([name, type]) => ({ name: name ?? "", type: type ?? "" }));
    await connection.execute(makePositionalSql(data, columns));
    return { table: { data }, columns, rowCount: Number(created[0]?.[0]) };
  }
  return withScope(engine, scope, build, createHomeSql({ data }));
}

/** Each renaming takes longer the wider the table is, so a wide one is copied instead. */
const WIDEST_RENAMED = 100;

export function makePositionalSql(table: string, columns: Column[]): string {
  // A column that is already called c3 would be in the way of the fourth.
  if (columns.length > WIDEST_RENAMED || columns.some(({ name }) => /^c\d+$/i.test(name))) {
    return `CREATE OR REPLACE TABLE ${table}(${columns.map((_, i) => columnAt(i)).join(", ")}) AS FROM ${table}`;
  }
  return columns.map(({ name }, i) => `ALTER TABLE ${table} RENAME ${quoteName(name)} TO ${columnAt(i)};`).join("");
}
