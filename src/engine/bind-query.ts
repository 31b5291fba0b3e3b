import type { Column } from "../model/table.ts";
import { asWritten } from "../sql/decimals/exact-sql.ts";
import type { Engine } from "./engine.ts";
import { QueryError } from "./errors.ts";
import { exactQuery } from "./exact.ts";
import { withScope, type Scope } from "./scope.ts";
import { describeColumns } from "./stored-table.ts";

export type Binding = { ok: true; columns: Column[] } | { ok: false; fault: QueryError };

const OPENING = "FROM (\n";

/** A query's columns or its fault, with no row computed. `query` must have passed `checkSingleQuery`. */
export function bindQuery(engine: Engine, query: string, scope: Scope): Promise<Binding> {
  return withScope(engine, scope, async (connection): Promise<Binding> => {
    let exact = asWritten(query);
    let queryStart = 0;
    try {
      exact = await exactQuery(connection, query, scope);
      const subject = `${OPENING}${exact.sql}\n)`;
      const columns = await describeColumns((sql) => {
        queryStart = sql.indexOf(subject) + OPENING.length;
        return connection.query(sql);
      }, subject);
      // A stored table holds a bare NULL as an INTEGER.
      return {
        ok: true,
        columns: columns.map(({ name, type }) => ({ name, type: type.replaceAll('"NULL"', "INTEGER") })),
      };
    } catch (fault) {
      if (!(fault instanceof QueryError) || fault.code === "out-of-memory") throw fault;
      if (fault.offset !== undefined) fault.offset = exact.written(Math.max(0, fault.offset - queryStart));
      return { ok: false, fault };
    }
  });
}
