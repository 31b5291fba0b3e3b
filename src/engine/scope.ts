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

export function withScope<T>(engine: Engine, scope: Scope, work: (connection: Connection) => Promise<T>): Promise<T> {
  const views = scope.tables.map(
    ({ name, table, columns }) => `CREATE TEMP VIEW ${quoteName(name)} AS ${namedRowsSql(table, columns)};`,
  );
  const variables = scope.parameters.map(
    ({ name, value }) => `SET VARIABLE ${quoteName(name)} = ${parameterLiteral(value)};`,
  );
  return engine.withConnection(async (connection) => {
    await connection.execute([setClockSql(scope.clock), ...variables, ...views].join("\n"));
    return work(connection);
  });
}
