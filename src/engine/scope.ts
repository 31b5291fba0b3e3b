import { parameterLiteral, type ParameterValue } from "../model/parameter.ts";
import type { Column } from "../model/table.ts";
import { quoteName } from "../sql/names.ts";
import type { Connection } from "./connection.ts";
import type { Engine } from "./engine.ts";
import { setClockSql } from "./setup.ts";
import { namedRowsSql, type StoredTable } from "./stored-table.ts";

export interface ScopeTable {
  table: StoredTable;
  columns: readonly Column[];
}

/** All that a cell's query can see. */
export interface Scope {
  tables: (ScopeTable & { name: string })[];
  parameters: { name: string; value: ParameterValue }[];
  clock: string;
  /** No cast is put in, so that a past run comes out as it did, with whatever it rounded. */
  asWritten?: boolean;
}

/** The statements that give a fresh connection this scope. Its TEMP views name just the inputs, so no edge can be missing. */
export function scopeSql(scope: Scope): string {
  const views = scope.tables.map(
    ({ name, table, columns }) => `CREATE TEMP VIEW ${quoteName(name)} AS ${namedRowsSql(table, columns)};`,
  );
  const variables = scope.parameters.map(
    ({ name, value }) => `SET VARIABLE ${quoteName(name)} = ${parameterLiteral(value)};`,
  );
  return [setClockSql(scope.clock), ...variables, ...views].join("\n");
}

export function withScope<T>(engine: Engine, scope: Scope, work: (connection: Connection) => Promise<T>): Promise<T> {
  return engine.withConnection(async (connection) => {
    await connection.execute(scopeSql(scope));
    return work(connection);
  });
}
