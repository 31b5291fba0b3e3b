import { parameterLiteral, type ParameterValue } from "../model/parameter.ts";
import type { Column } from "../model/table.ts";
import { quoteName } from "../sql/names.ts";
import type { Connection } from "./connection.ts";
import type { Engine } from "./engine.ts";
import { setClockSql } from "./setup.ts";
import { namedRowsSql, type StoredTable } from "./stored-table.ts";

/** All that a cell's query can see. */
export interface Scope {
  tables: { name: string; table: StoredTable; columns: readonly Column[] }[];
  parameters: { name: string; value: ParameterValue }[];
  clock: string;
}

/** `setupSql` runs before `work`, at no further message to the worker. */
export function withScope<T>(
  engine: Engine,
  scope: Scope,
  work: (connection: Connection) => Promise<T>,
  setupSql = "",
): Promise<T> {
  const views = scope.tables.map(
    ({ name, table, columns }) => `CREATE TEMP VIEW ${quoteName(name)} AS ${namedRowsSql(table, columns)};`,
  );
  const variables = scope.parameters.map(
    ({ name, value }) => `SET VARIABLE ${quoteName(name)} = ${parameterLiteral(value)};`,
  );
  return engine.withConnection(async (connection) => {
    await connection.execute([setClockSql(scope.clock), ...variables, ...views, setupSql].join("\n"));
    return work(connection);
  });
}
