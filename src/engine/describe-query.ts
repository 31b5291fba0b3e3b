import type { Column } from "../model/table.ts";
import { checkSingleQuery } from "../sql/statements/single-query.ts";
import type { Engine } from "./engine.ts";
import { QueryError } from "./errors.ts";
import { exactQuery } from "./exact.ts";
import { withScope, type Scope } from "./scope.ts";
import { columnAt, describeColumns, scratchName, type StoredTable } from "./stored-table.ts";

/** An empty table with these columns, for a scope. Undefined for types that are not types, as a bundle may hold. */
export function standIn(columns: readonly Column[]): StoredTable | undefined {
  const values = columns.map(({ type }, index) => `CAST(NULL AS ${type}) AS ${columnAt(index)}`);
  const checked = checkSingleQuery(`SELECT ${values.join(", ") || "NULL"} WHERE false`);
  return checked.ok ? { data: `(\n${checked.query}\n)` } : undefined;
}

/** A query's columns, or undefined where the engine cannot bind it. `query` must have passed `checkSingleQuery`. */
export async function describeQuery(engine: Engine, query: string, scope: Scope): Promise<Column[] | undefined> {
  const empty = scratchName();
  try {
    return await withScope(engine, scope, async (connection) => {
      const { sql } = await exactQuery(connection, query, scope);
      // DESCRIBE on its own does not take a dynamic PIVOT.
      await connection.query(`CREATE TEMP TABLE ${empty} AS FROM (\n${sql}\n) LIMIT 0`);
      return describeColumns((text) => connection.query(text), empty);
    });
  } catch (error) {
    if (error instanceof QueryError && error.code !== "out-of-memory") return undefined;
    throw error;
  }
}
