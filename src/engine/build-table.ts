import type { Column } from "../model/table.ts";
import { quoteName, quoteText } from "../sql/names.ts";
import type { Connection } from "./connection.ts";
import type { Engine } from "./engine.ts";
import { outOfMemory, QueryError } from "./errors.ts";
import { exactQuery } from "./exact.ts";
import { scopeSql, type Scope } from "./scope.ts";
import { columnAt, createHomeSql, draftTable, dropTableSql, isShort, type StoredTable } from "./stored-table.ts";

export interface Built {
  table: StoredTable;
  columns: Column[];
  rowCount: number;
}

/** Stores a query's result in a new table. `query` must have passed `checkSingleQuery`. */
export function buildTable(engine: Engine, query: string, scope: Scope, signal: AbortSignal): Promise<Built> {
  const table = { data: draftTable().data };
  return engine.withConnection(async (connection) => {
    try {
      // Both are sent at once. The table's home comes last, so that the query cannot run on a part of its scope.
      const [, { columns, rowCount }] = await Promise.all([
        connection.execute(scopeSql(scope) + createHomeSql(table)),
        create(connection, table.data, query, scope, signal),
      ]);
      await connection.execute(makePositionalSql(table.data, columns, rowCount));
      return { table, columns, rowCount };
    } catch (error) {
      await connection.execute(dropTableSql(table)).catch(() => undefined);
      throw error;
    }
  });
}

/** A fault's offset counts from the start of `query`. */
async function create(
  connection: Connection,
  table: string,
  query: string,
  scope: Scope,
  signal: AbortSignal,
): Promise<Omit<Built, "table">> {
  // This form takes SUMMARIZE and a dynamic PIVOT, which views and prepared statements do not.
  const opening = `CREATE TABLE ${table} AS FROM (\n`;
  // DESCRIBE gives the same columns, and takes half as long again.
  const shape = `SELECT name, type, n FROM (SELECT count(*) AS n FROM ${table}), pragma_table_info(${quoteText(table)})`;
  const exact = await exactQuery(connection, query, scope, signal);
  try {
    const listed = await connection.query(`${opening}${exact.sql}\n);\n${shape}`, signal);
    const columns = listed.map(([name, type]) => ({ name: name ?? "", type: type ?? "" }));
    return { columns, rowCount: Number(listed[0][2]) };
  } catch (error) {
    if (error instanceof QueryError && error.offset !== undefined) {
      const isPastEnd = error.offset > opening.length + exact.sql.length;
      // DuckDB-WASM goes on after a statement that fails to commit, which here only a lack of memory can cause.
      if (isPastEnd && error.missingTable !== undefined) throw outOfMemory();
      // The fault is at the closing bracket, which the person did not write.
      if (isPastEnd) error.message = "The query ends before it is complete.";
      error.offset = Math.min(exact.written(Math.max(0, error.offset - opening.length)), query.length);
    }
    throw error;
  }
}

/** Each renaming takes longer the wider the table is, so a wide one is copied instead. */
const WIDEST_RENAMED = 100;
/** A short table is copied in the time that a few renamings take. */
const WIDEST_SHORT_RENAMED = 4;

export function makePositionalSql(table: string, columns: Column[], rowCount = Infinity): string {
  const widest = isShort({ columns, rowCount }) ? WIDEST_SHORT_RENAMED : WIDEST_RENAMED;
  // A column that is already called c3 would be in the way of the fourth.
  if (columns.length > widest || columns.some(({ name }) => /^c\d+$/i.test(name))) {
    return `CREATE OR REPLACE TABLE ${table}(${columns.map((_, i) => columnAt(i)).join(", ")}) AS FROM ${table}`;
  }
  return columns.map(({ name }, i) => `ALTER TABLE ${table} RENAME ${quoteName(name)} TO ${columnAt(i)};`).join("");
}
